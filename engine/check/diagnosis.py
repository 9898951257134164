"""From what a function returned on its trials to the likeliest mistake."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.check.causes import Cause
from engine.check.report import DRAW, SKIPGRAM, Finding
from engine.check.suspects import suspects
from engine.check.trials import RESULT_PARTS, Results, Trial

TOLERANCE = 1e-5  # as in the assignment's gradient check; allows float32, and log(x + 1e-9)


@dataclass(frozen=True)
class Attempt:
    """A trial, and what the student's function gave for it."""

    trial: Trial
    results: Results

    def is_wrong(self, index: int) -> bool:
        return not agree(self.results[index], self.trial.expected[index])


def agree(got: np.ndarray, expected: np.ndarray) -> bool:
    return fits(got, expected) and np.allclose(
        got.ravel(), np.ravel(expected), TOLERANCE, TOLERANCE
    )


def fits(got: np.ndarray, expected: np.ndarray) -> bool:
    """A number may come in an array of one, and a vector as a column or a row."""
    if np.ndim(expected) < 2:
        return got.ndim <= 2 and got.squeeze().shape == np.squeeze(expected).shape
    return got.shape == expected.shape


def diagnose(function: str, attempts: Sequence[Attempt]) -> Finding | None:
    if not any(np.any(result) for attempt in attempts for result in attempt.results):
        return Finding(function, Cause.UNWRITTEN)  # the skeleton returns zeros
    for index in range(len(RESULT_PARTS[function])):
        failed = next((attempt for attempt in attempts if attempt.is_wrong(index)), None)
        if failed is not None:
            cause, detail = _cause(function, attempts, failed, index)
            return compared(function, cause, failed, index, detail)
    return None


def compared(
    function: str, cause: Cause, attempt: Attempt, index: int, detail: str = ""
) -> Finding:
    got = attempt.results[index]
    expected = attempt.trial.expected[index]
    shapes = np.shape(got) != np.shape(expected)
    return Finding(
        function,
        cause,
        RESULT_PARTS[function][index],
        detail,
        inputs=show_inputs(attempt.trial),
        expected=show(expected) + shapes * f"\n.shape = {np.shape(expected)}",
        got=show(got) + shapes * f"\n.shape = {got.shape}",
    )


def show(value: Any, prefix: str = "") -> str:
    if not isinstance(value, np.ndarray | np.generic):
        return prefix + repr(value)[:300]
    return prefix + np.array2string(
        np.asarray(value), 88, 6, True, separator=", ", prefix=prefix, threshold=100
    )


def show_inputs(trial: Trial) -> str:
    lines = []
    for name, value in trial.arguments.items():
        if name == "word2vecLossAndGradient":
            lines.append(f"{name} = {value}")
        elif name != "dataset":
            lines.append(show(value, f"{name} = "))
    if trial.window and trial.window.script:
        lines.append(f"dataset.sampleTokenIdx() -> {', '.join(map(str, trial.window.script))}, ...")
    return "\n".join(lines)


def _cause(
    function: str, attempts: Sequence[Attempt], failed: Attempt, index: int
) -> tuple[Cause, str]:
    got = failed.results[index]
    expected = failed.trial.expected[index]
    if function == DRAW:
        return Cause.BAD_DRAWS, ""
    if not fits(got, expected):
        if index == 1 and function != SKIPGRAM and fits(failed.results[2], expected):
            return Cause.SWAPPED, ""
        return Cause.TRANSPOSED if got.shape == np.shape(expected)[::-1] else Cause.SHAPE, ""
    wrong = [each.trial.window for each in attempts if each.is_wrong(index)]
    if all(window and window.has_ties for window in wrong):
        return Cause.TIES, ""
    for suspect in zip(*(suspects(function, each.trial) for each in attempts), strict=True):
        if all(
            agree(attempt.results[index], results[index])
            for attempt, (_, results) in zip(attempts, suspect, strict=True)
        ):
            return suspect[0][0], ""
    factor = np.vdot(got, expected) / np.vdot(expected, expected)
    if all(agree(each.results[index], factor * each.trial.expected[index]) for each in attempts):
        return (Cause.FACTOR, f"{factor:.4g}") if factor else (Cause.MISSING_TERM, "")
    return Cause.WRONG, ""
