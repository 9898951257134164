"""The inputs that each function is tried on, smallest first, and the engine's answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.check.report import DRAW, NEGATIVE, SIGMOID, SKIPGRAM, SOFTMAX
from engine.models.word2vec import lecture

Results = tuple[np.ndarray, ...]
DEFAULT_K = 10


class EndlessDraws(BaseException):
    """The student's code keeps rejecting what the dataset draws."""


class Dataset:
    """Draws go round a script, so any K usable ones in a row are the same negatives."""

    def __init__(self, script: Sequence[int]) -> None:
        self.script = script or [0]
        self.draws = 0

    def sampleTokenIdx(self) -> int:
        self.draws += 1
        if self.draws > 100_000:
            raise EndlessDraws
        return self.script[(self.draws - 1) % len(self.script)]

    sample_token_idx = sampleTokenIdx


@dataclass(frozen=True, eq=False)
class Case:
    """A centre word and its outside words. With no script of draws, the objective is softmax."""

    V: np.ndarray
    U: np.ndarray
    centre: int
    outside: tuple[int, ...]
    script: tuple[int, ...] = ()

    @property
    def negatives(self) -> list[int]:
        return [row for row in self.script if row not in self.outside]

    @property
    def has_ties(self) -> bool:
        """Whether different words have the same score."""
        return len(np.unique((self.U @ self.V[self.centre]).round(9))) < len(self.U)

    def solve(self) -> Results:
        """The loss, and the gradients for the whole of V and U."""
        negatives = [self.negatives] * len(self.outside) if self.script else None
        step = lecture.skipgram(self.V, self.U, self.centre, self.outside, negatives)
        grad_V = np.zeros_like(self.V)
        grad_U = np.zeros_like(self.U)
        grad_V[self.centre] = step.grad_v
        grad_U[step.rows] = step.grad_u
        return np.array(step.loss), grad_V, grad_U

    def solve_pair(self) -> Results:
        loss, grad_V, grad_U = self.solve()
        return loss, grad_V[self.centre], grad_U


@dataclass(frozen=True, eq=False)
class Trial:
    """One call of a student's function, and the right result."""

    arguments: dict[str, Any]  # in order; the examiner fills in the dataset and the loss function
    expected: Results
    window: Case | None = None
    extreme: bool = False  # failing it is only a warning


RESULT_PARTS = {
    SIGMOID: ("result",),
    DRAW: ("result",),
    SOFTMAX: ("loss", "grad_v", "grad_U"),
    NEGATIVE: ("loss", "grad_v", "grad_U"),
    SKIPGRAM: ("loss", "grad_V", "grad_U"),
}


def trials(function: str) -> list[Trial]:
    if function == SIGMOID:
        grid = np.array([[-3.0, -0.5, 0.0], [0.25, 1.5, 6.0]])
        inputs = [1.0, -2.0, 0, np.array([-1.0, 2.0]), np.array([1, 2, 3]), grid]
        return [*map(_sigmoid, inputs), _sigmoid(np.array([-800.0, 800.0]), extreme=True)]
    if function == SOFTMAX:
        ordinary = [_window(3, 2, [0]), _window(3, 2, [2]), _window(5, 3, [1]), _window(4, 7, [3])]
        ordinary += _with_ties(_window(5, 3, [1]))
        return [*map(_pair, ordinary), _pair(_extreme([20.0, 19.98, 19.96], ()), extreme=True)]
    pairs = [
        _window(3, 2, [0], [1, 2]),
        _window(3, 2, [0], [2, 2]),
        _window(5, 3, [3], [4, 0, 4, 1]),
        _window(5, 3, [2], [0, 2, 4, 1]),  # the outside word is drawn, and must be drawn again
        _window(6, 8, [1], [5, 0, 2, 2, 4, 0, 3, 2, 5, 4]),
    ]
    if function == DRAW:
        return [_draw(window) for window in pairs]
    if function == NEGATIVE:
        pairs += _with_ties(_window(5, 3, [0], [1, 2, 2, 4]))
        return [*map(_pair, pairs), _pair(_extreme([-20.0, 20.0, 1.0], (1, 2)), extreme=True)]
    return [
        _skipgram(_window(3, 2, [0])),
        _skipgram(_window(3, 2, [0, 2])),
        _skipgram(_window(3, 2, [2, 2])),
        _skipgram(_window(3, 2, [1, 0])),  # the centre word is also an outside word
        _skipgram(_window(3, 2, [0], [1, 2] * 5)),
        _skipgram(_window(5, 3, [0, 1, 4, 3, 1, 2], centre=2)),
        _skipgram(_window(7, 4, [6, 0, 6], [1, 5, 2, 2, 4, 3, 3, 1, 5, 2], centre=4)),
        *map(_skipgram, _with_ties(_window(5, 3, [0, 2, 3], [4] * 10))),
    ]


def _window(
    words: int, d: int, outside: Sequence[int], script: Sequence[int] = (), centre: int = 1
) -> Case:
    """Vectors of one decimal place, none zero, so that a student can follow them by hand."""
    random = np.random.default_rng([words, d, 224])
    V, U = random.integers(1, 10, (2, words, d)) * random.choice([-1, 1], (2, words, d)) / 10
    return Case(V, U, centre, tuple(outside), tuple(script))


def _with_ties(case: Case) -> list[Case]:
    """U at zero, as training starts; two words with one vector; and two with one score only."""
    twins = case.U.copy()
    level = case.U.copy()
    V = case.V.copy()
    twins[2] = twins[1]
    V[case.centre, 0] = 0
    level[2, 1:] = level[1, 1:]
    return [replace(case, U=0 * case.U), replace(case, U=twins), replace(case, U=level, V=V)]


def _extreme(column: list[float], script: tuple[int, ...]) -> Case:
    U = np.column_stack([column, np.ones(len(column))])
    return Case(np.tile([40.0, 1.0], (len(U), 1)), U, 1, (0,), script)


def _sigmoid(x: Any, extreme: bool = False) -> Trial:
    return Trial({"x": x}, (lecture.sigmoid(np.asarray(x, float)),), extreme=extreme)


def _draw(window: Case) -> Trial:
    arguments = {"outsideWordIdx": window.outside[0], "dataset": None, "K": len(window.negatives)}
    return Trial(arguments, (np.sort(window.negatives),), window)


def _pair(window: Case, extreme: bool = False) -> Trial:
    arguments = {
        "centerWordVec": window.V[window.centre],
        "outsideWordIdx": window.outside[0],
        "outsideVectors": window.U,
        "dataset": None,
    }
    if window.script and len(window.negatives) != DEFAULT_K:
        arguments["K"] = len(window.negatives)
    return Trial(arguments, window.solve_pair(), window, extreme)


def _skipgram(window: Case) -> Trial:
    words = "abcdefg"[: len(window.V)]
    arguments = {
        "currentCenterWord": words[window.centre],
        "windowSize": (len(window.outside) + 1) // 2,
        "outsideWords": [words[row] for row in window.outside],
        "word2Ind": {word: row for row, word in enumerate(words)},
        "centerWordVectors": window.V,
        "outsideVectors": window.U,
        "dataset": None,
        "word2vecLossAndGradient": NEGATIVE if window.script else SOFTMAX,
    }
    return Trial(arguments, window.solve(), window)


# Right versions with the assignment's signatures, to stand in for a student's wrong ones.


def _right_draw(outsideWordIdx: int, dataset: Dataset, K: int) -> list[int]:
    draws = (row for row in iter(dataset.sampleTokenIdx, None) if row != outsideWordIdx)
    return [next(draws) for _ in range(K)]


def _right_softmax(
    centerWordVec: np.ndarray, outsideWordIdx: int, outsideVectors: np.ndarray, dataset: Dataset
) -> tuple[Any, ...]:
    return _right_negative(centerWordVec, outsideWordIdx, outsideVectors, dataset, K=0)


def _right_negative(
    centerWordVec: np.ndarray,
    outsideWordIdx: int,
    outsideVectors: np.ndarray,
    dataset: Dataset,
    K: int = DEFAULT_K,
) -> tuple[Any, ...]:
    script = tuple(_right_draw(outsideWordIdx, dataset, K))
    V = np.reshape(centerWordVec, (1, -1))
    loss, grad_v, grad_U = Case(V, outsideVectors, 0, (outsideWordIdx,), script).solve_pair()
    return np.float64(loss), grad_v, grad_U


STAND_INS: dict[str, Callable[..., Any]] = {
    SIGMOID: lambda x: lecture.sigmoid(np.asarray(x, float)),
    DRAW: _right_draw,
    SOFTMAX: _right_softmax,
    NEGATIVE: _right_negative,
}
