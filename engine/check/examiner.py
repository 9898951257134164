"""Runs a student's functions on their trials. Only the child process uses this."""

import traceback
from bdb import BdbQuit
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from engine.check.causes import Cause, Status
from engine.check.diagnosis import Attempt, compared, diagnose, show, show_inputs
from engine.check.report import DRAW, NEGATIVE, SKIPGRAM, SOFTMAX, Finding, name_in
from engine.check.trials import STAND_INS, Dataset, EndlessDraws, Results, Trial, trials

STUDENT_FILE = "<student>"  # what the student's code is called in tracebacks
# These are unset in the skeleton.
_RETURNED_NAMES = (
    "s",
    "loss",
    "gradCenterVec",
    "gradOutsideVecs",
    "grad_center_vec",
    "grad_outside_vecs",
)
_FILLED_IN = ("dataset", "word2vecLossAndGradient")
_SHAPE_WORDS = ("shape", "dimension", "aligned")


class Failed(Exception):
    """Ends the trials of one function, with the finding."""

    def __init__(self, finding: Finding) -> None:
        self.finding = finding


class Examiner:
    """Tries each of a student's functions in turn."""

    def __init__(self, namespace: dict[str, Any], source: str) -> None:
        self.namespace = namespace
        self.lines = source.split("\n")
        self._named = partial(name_in, source)
        self.odd_shapes: dict[str, Finding] = {}  # forgiven, unless skipgram trips over them

    def examine(self, function: str) -> list[Finding]:
        """The finding for `function`, after any earlier ones that it overturns."""
        finding = self._judge(function)
        if function != SKIPGRAM or finding.status is Status.PASSED or not self.odd_shapes:
            return [finding]
        culprits = []
        for name, odd_shape in self.odd_shapes.items():
            self.namespace[self._named(name)] = STAND_INS[name]
            if (retried := self._judge(function)) != finding:
                culprits.append(odd_shape)
                finding = retried
        return [*culprits, finding]

    def settle(self, function: str, status: Status) -> None:
        """Put a right version in place of a wrong one, so that its callers are not blamed."""
        if status is not Status.PASSED and function in STAND_INS:
            if status is Status.WARNING and function in (SOFTMAX, NEGATIVE):
                return  # skipgram has no extreme trial, and may rely on their shapes
            self.namespace[self._named(function)] = STAND_INS[function]

    def explain(self, function: str, error: BaseException) -> Finding:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((f.lineno for f in reversed(frames) if f.filename == STUDENT_FILE), None)
        detail = f"{type(error).__name__}: {error}".strip().removesuffix(":")[:300]
        cause = Cause.EXCEPTION
        if isinstance(error, SyntaxError) and error.filename in (STUDENT_FILE, None):
            cause = Cause.SYNTAX
            line = error.lineno
            detail = error.msg
        elif isinstance(error, NotImplementedError) or self._returns_unset_name(error, line):
            cause = Cause.UNWRITTEN
        elif isinstance(error, ValueError) and any(word in detail for word in _SHAPE_WORDS):
            cause = Cause.SHAPES_CLASH
        elif isinstance(error, ImportError):
            cause = Cause.IMPORT
        elif isinstance(error, EOFError | BdbQuit):
            cause = Cause.ASKS
        elif isinstance(error, SystemExit):
            cause = Cause.EXITS
        elif isinstance(error, EndlessDraws):
            cause = Cause.BAD_DRAWS
        return Finding(function, cause, detail=detail, line=line)

    def _returns_unset_name(self, error: BaseException, line: int | None) -> bool:
        return (
            isinstance(error, NameError)
            and any(f"'{name}'" in str(error) for name in _RETURNED_NAMES)
            and line is not None
            and self.lines[line - 1].lstrip().startswith("return")
        )

    def _judge(self, function: str) -> Finding:
        if not callable(self.namespace.get(self._named(function))):
            return Finding(function, Cause.MISSING)
        every = trials(function)
        attempts = []
        try:
            for trial in every:
                if not trial.extreme:
                    attempts.append(self._attempt(function, trial))
        except Failed as failure:
            # A wrong answer to a smaller input is the better evidence.
            return (diagnose(function, attempts) if attempts else None) or failure.finding
        if finding := diagnose(function, attempts):
            return finding
        if function in (SOFTMAX, NEGATIVE):
            self._note_odd_shape(function, attempts[0])
        warnings = (self._overflow(function, trial) for trial in every if trial.extreme)
        return next(filter(None, warnings), Finding(function, Cause.NONE))

    def _note_odd_shape(self, function: str, attempt: Attempt) -> None:
        for index, (got, right) in enumerate(
            zip(attempt.results, attempt.trial.expected, strict=True)
        ):
            if got.shape != right.shape:
                self.odd_shapes[function] = compared(function, Cause.SHAPE, attempt, index)

    def _overflow(self, function: str, trial: Trial) -> Finding | None:
        try:
            attempt = self._attempt(function, trial)
        except Failed as failure:
            return replace(failure.finding, cause=Cause.OVERFLOW, got=failure.finding.detail)
        wrong = filter(attempt.is_wrong, range(len(trial.expected)))
        return next((compared(function, Cause.OVERFLOW, attempt, index) for index in wrong), None)

    def _attempt(self, function: str, trial: Trial) -> Attempt:
        def failed(finding: Finding) -> Failed:
            unwritten = finding.status is Status.NOT_WRITTEN
            return Failed(finding if unwritten else replace(finding, inputs=show_inputs(trial)))

        arguments = deepcopy(trial.arguments)
        dataset = Dataset(trial.window.script if trial.window else ())
        if "dataset" in arguments:
            arguments["dataset"] = dataset
        if function == SKIPGRAM:
            objective = arguments["word2vecLossAndGradient"]
            arguments["word2vecLossAndGradient"] = self.namespace[self._named(objective)]
        try:
            returned = self.namespace[self._named(function)](*arguments.values())
        except BaseException as error:
            raise failed(self.explain(function, error)) from None
        if returned is None:
            raise failed(Finding(function, Cause.UNWRITTEN))
        for name, before in trial.arguments.items():
            after = arguments[name]
            if name not in _FILLED_IN and not np.array_equal(before, after):
                shown = show(before, f"{name} = "), show(after, f"{name} = ")
                finding = Finding(function, Cause.CHANGED_INPUT, detail=name)
                raise failed(replace(finding, expected=shown[0], got=shown[1]))
        results = _as_results(returned, len(trial.expected))
        if results is None:
            raise failed(Finding(function, Cause.RETURNS, got=show(returned)))
        if function == NEGATIVE and not dataset.draws and any(map(np.any, results)):
            raise failed(Finding(function, Cause.OWN_NEGATIVES))
        return Attempt(trial, (np.sort(results[0], axis=None),) if function == DRAW else results)


def _as_results(returned: Any, count: int) -> Results | None:
    values = [returned] if count == 1 else returned
    if not isinstance(values, tuple | list) or len(values) != count:
        return None
    if any(value is None for value in values):
        return None
    try:
        return tuple(np.array(value, float) for value in values)
    except (TypeError, ValueError):
        return None
