"""What each usual mistake would return. One is named only if it explains every trial."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from engine.check.causes import Cause
from engine.check.report import NEGATIVE, SIGMOID, SKIPGRAM, SOFTMAX
from engine.check.trials import DEFAULT_K, Case, Results, Trial
from engine.models.word2vec import lecture

Suspects = Iterator[tuple[Cause, Results]]


def suspects(function: str, trial: Trial) -> Suspects:
    """The same causes, in the same order, for every trial of a function."""
    yield Cause.SIGN, tuple(-result for result in trial.expected)
    if function == SIGMOID:
        x = np.asarray(trial.arguments["x"], float)
        for outer, inner in [(1, 1), (-1, -1), (-1, 1)]:
            yield Cause.SIGN, (1 / (1 + outer * np.exp(inner * x)),)
    elif trial.window is not None and function in _BY_FUNCTION:
        yield from _BY_FUNCTION[function](trial.window)


def _softmax(window: Case) -> Suspects:
    v = window.V[window.centre]
    U = window.U
    right = loss, _, _ = window.solve_pair()
    y_hat = np.exp(lecture.log_softmax(U @ v))
    y = np.eye(len(U))[window.outside[0]]

    def with_error(error: np.ndarray) -> Results:
        return loss, error @ U, np.outer(error, v)

    yield Cause.SIGN, with_error(y_hat + y)
    yield Cause.SIGN, with_error(-y_hat - y)
    yield Cause.SIGN, (loss + 2 * y @ U @ v, *right[1:])
    yield Cause.SIGN, with_error((y_hat - y) * (1 - 2 * y))
    yield Cause.SIGN, with_error((y_hat - y) * (2 * y - 1))
    yield Cause.MEAN, _divided(right, len(U))
    for error in y_hat, -y, (y_hat - y) * y, (y_hat - y) * (1 - y):
        yield Cause.MISSING_TERM, with_error(error)
    yield Cause.SWAPPED, (loss, (y_hat - y).sum() * v, (y_hat - y)[:, None] * U)
    yield Cause.SWAPPED, (loss, right[1], np.outer(y_hat - y, y @ U))


def _negative(window: Case) -> Suspects:
    negatives = window.negatives
    right = window.solve_pair()
    K = len(negatives)
    v = window.V[window.centre]
    U = window.U
    yield Cause.REPEATED_NEGATIVE, replace(window, script=tuple(set(negatives))).solve_pair()
    for inner_o, inner_k, outer_o, outer_k in product((1, -1), repeat=4):
        yield Cause.SIGN, _weighted(window, (inner_o, inner_k), (outer_o, outer_k))
    yield Cause.MEAN, _weighted(window, (1, 1), (1, 1 / K))
    yield Cause.MEAN, _divided(right, K)
    yield Cause.MEAN, _divided(right, K + 1)
    yield Cause.MISSING_TERM, _weighted(window, (1, 1), (1, 0))
    yield Cause.MISSING_TERM, _weighted(window, (1, 1), (0, 1))
    yield Cause.FIXED_K, replace(window, script=tuple(np.resize(negatives, DEFAULT_K))).solve_pair()
    first_draws = [window.script[:K]]
    step = lecture.skipgram(window.V, U, window.centre, window.outside, first_draws)
    yield Cause.BAD_DRAWS, (np.array(step.loss), *right[1:])
    error = right[2] @ v / (v @ v)  # each row of the gradient is its word's error times v
    yield Cause.SWAPPED, (right[0], error.sum() * v, error[:, None] * U)


def _weighted(window: Case, inner: tuple[int, int], outer: tuple[float, float]) -> Results:
    """Negative sampling with factors on the scores and on the terms: (outside word, negatives)."""
    v = window.V[window.centre]
    U = window.U
    rows = [*window.outside, *window.negatives]
    is_outside = np.arange(len(rows)) == 0
    scores = np.where(is_outside, *inner) * (U[rows] @ v)
    weights = np.where(is_outside, *outer)
    loss = -weights @ lecture.log_sigmoid(np.where(is_outside, scores, -scores))
    error = np.bincount(rows, weights * (lecture.sigmoid(scores) - is_outside), len(U))
    return loss, error @ U, np.outer(error, v)


def _skipgram(window: Case) -> Suspects:
    V = window.V
    U = window.U
    outside = window.outside
    right = loss, grad_V, grad_U = window.solve()
    grad_v = grad_V[window.centre]
    yield Cause.OVERWRITTEN, replace(window, outside=outside[-1:]).solve()
    yield Cause.FIRST_ONLY, replace(window, outside=outside[:1]).solve()
    yield Cause.MEAN, _divided(right, len(outside))
    yield Cause.MEAN, _divided(right, 2 * ((len(outside) + 1) // 2))
    yield Cause.SWAPPED, (loss, grad_U, grad_V)
    for centre_vectors, outside_vectors in (U, V), (U, U), (V, V):
        yield Cause.SWAPPED, replace(window, V=centre_vectors, U=outside_vectors).solve()
    yield Cause.REPEATED_OUTSIDE, replace(window, outside=tuple(set(outside))).solve()
    others = tuple(row for row in outside if row != window.centre)
    yield Cause.REPEATED_OUTSIDE, replace(window, outside=others).solve()
    yield Cause.FIXED_OBJECTIVE, replace(window, script=()).solve()
    yield Cause.WRONG_ROW, (loss, np.tile(grad_v, (len(V), 1)), grad_U)
    by_outside_V = np.zeros_like(V)
    by_outside_U = np.zeros_like(U)
    for row in outside:
        _, pair_v, pair_U = replace(window, outside=(row,)).solve_pair()
        by_outside_V[row] += pair_v
        by_outside_U[row] += pair_U[row]
    yield Cause.WRONG_ROW, (loss, by_outside_V, grad_U)
    yield Cause.MISSING_TERM, (loss, grad_V, by_outside_U)


def _divided(results: Results, count: int) -> Results:
    return tuple(result / count for result in results)


_BY_FUNCTION = {SOFTMAX: _softmax, NEGATIVE: _negative, SKIPGRAM: _skipgram}
