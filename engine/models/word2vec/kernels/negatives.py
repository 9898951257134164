"""Negative sampling, compiled."""

import math
from typing import Any

import numpy as np

from engine.models.compiled import simd
from engine.models.compiled.compiling import inlined
from engine.models.compiled.draws import chance, draw, scaled
from engine.models.compiled.functions import exp, log1p
from engine.models.compiled.simd import LANES, dot, fma, if_less, load, prefetch, store
from engine.models.word2vec.kernels.parts import (
    AHEAD,
    FIRST_ROW,
    ONE_LINE,
    OUTSIDE,
    Plan,
    learn,
    plan_rows,
    room,
)
from engine.models.word2vec.negatives import REDRAW, NegativeRules


@room.register
def _room(output: NegativeRules, targets: int) -> tuple[int, int, int]:
    rows = targets * (1 + output.negatives)
    return max(1, min(512, 2**16 // rows)), rows, rows


@inlined
def _among(rows: np.ndarray, first: int, stop: int, word: int) -> bool:
    found = False
    while first < stop:
        found |= rows[np.uint64(first)] == word
        first += 1
    return found


@inlined
def _noise_word(output: NegativeRules, key: Any, number: int) -> Any:
    bits = draw(key, number)
    column = scaled(bits, len(output.alias))
    other = output.alias[column, 1]
    return np.uint32(column) if chance(bits) < output.alias[column, 0] else other


@plan_rows.of(NegativeRules)
def _plan_negatives(
    output: NegativeRules, rows: np.ndarray, key: Any, centre: int, first: int, stop: int
) -> int:
    """Add negatives after the outside words rows[first:stop], and return where they end."""
    whole_window = output.shared or output.outside_window
    barred_centre = centre if output.outside_window else -1
    if whole_window and len(output.alias) <= stop - first + 1:
        free = 0
        for word in range(len(output.alias)):
            free += word != barred_centre and not _among(rows, first, stop, word)
        if free == 0:
            return stop
    end = stop
    for pair in range(first, first + 1 if output.shared else stop):
        low, high = (first, stop) if whole_window else (pair, pair + 1)
        for _ in range(output.negatives):
            number = 1 + end - stop
            while True:
                drawn = _noise_word(output, key, number)
                if drawn != barred_centre and not _among(rows, low, high, drawn):
                    break
                number += REDRAW
            rows[np.uint64(end)] = drawn
            end += 1
    return end


@learn.of(NegativeRules)
def _learn(
    output: NegativeRules,
    plan: Plan,
    theta: np.ndarray,
    lines: Any,
    step: int,
    h: Any,
    base: Any,
    rate: float,
    limit: float,
) -> Any:
    width, u_first = LANES * len(lines), plan.u_first
    rows, scores, outside = plan.rows, plan.scores, plan.steps[step, OUTSIDE]
    first = np.uint64(plan.steps[step, FIRST_ROW])
    count = np.uint64(plan.steps[step + 1, FIRST_ROW]) - first
    for j in range(count):
        prefetch(theta, (u_first + rows[first + j + np.uint64(AHEAD)]) * width, lines)
        scores[j] = dot(h, load(theta, (u_first + rows[first + j]) * width, lines))

    loss, repeats = 0.0, outside if output.shared else 1
    for offset in range(0, np.int64(count), LANES):
        lane = simd.lane_numbers() + offset
        sign = if_less(lane, outside, -1.0, 1.0)
        weight = if_less(lane, outside, 1.0, if_less(lane, count, repeats, 0.0))
        # How far each score lies on the wrong side: the loss is softplus(x), its slope σ(x).
        x = if_less(lane, count, sign * load(scores, offset, ONE_LINE), 0.0)
        tail = exp(if_less(x, 0.0, x, 0.0 - x))
        loss += dot(weight, if_less(x, 0.0, 0.0, x) + log1p(tail))
        sigma = if_less(x, 0.0, tail, 1.0) / (tail + 1.0)
        store(scores, offset, sigma * (sign * weight * -rate))
    if not loss < limit * outside:
        return math.nan, base

    # h moves by the old U, so no row of U is written until all have been read.
    moved = base
    for j in range(count):
        moved = fma(scores[j], load(theta, (u_first + rows[first + j]) * width, lines), moved)
    for j in range(count):
        row = (u_first + rows[first + j]) * width
        store(theta, row, fma(scores[j], h, load(theta, row, lines)))
    return loss, moved
