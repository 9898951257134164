"""Negative sampling, compiled."""

import math
from typing import Any

import numpy as np

from engine.models.compiled import simd
from engine.models.compiled.compiling import inlined
from engine.models.compiled.draws import chance, draw, scaled
from engine.models.compiled.functions import exp, log1p
from engine.models.compiled.simd import LANES, dot, if_less, load, store
from engine.models.word2vec.kernels.judging import move, score
from engine.models.word2vec.kernels.parts import (
    FIRST_ROW,
    ONE_LINE,
    Plan,
    learn,
    plan_rows,
    room,
    targets_of,
)
from engine.models.word2vec.negatives import REDRAW, NegativeRules


@room.register
def _room(output: NegativeRules, targets: int) -> tuple[int, int, int, int]:
    rows = targets * (1 + output.negatives)
    return max(1, min(512, 2**16 // rows)), rows, rows, 0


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
    # All ones if chance < the column's own share. A comparison would become a coin-toss branch.
    kept = np.uint32((chance(bits) - np.uint64(output.alias[column, 0])) >> np.uint64(32))
    return np.uint32(other ^ ((np.uint32(column) ^ other) & kept))


@inlined
def _redrawn(
    output: NegativeRules, key: Any, number: int, words: np.ndarray, first: int, stop: int
) -> Any:
    """The first of a negative's further draws that is not among words[first:stop]."""
    while True:
        number += REDRAW
        drawn = _noise_word(output, key, number)
        if not _among(words, first, stop, drawn):
            return drawn


@plan_rows.of(NegativeRules)
def _plan_negatives(
    output: NegativeRules, plan: Plan, key: Any, window: int, first: int, stop: int, at: int
) -> int:
    """The targets, and then their negatives."""
    words = plan.words
    rows = plan.rows
    whole_window = output.shared or output.outside_window
    barred = window if output.outside_window else first
    for target in range(first, stop):
        rows[np.uint64(at + target - first)] = words[np.uint64(target)]
    end = at = at + stop - first
    if whole_window and len(output.alias) <= stop - barred:
        free = 0
        for word in range(len(output.alias)):
            free += not _among(words, barred, stop, word)
        if free == 0:
            return end
    # All are drawn first, in a loop without branches. The few that are barred are drawn again.
    stop_drawn = at + output.negatives * (1 if output.shared else stop - first)
    for line in range(at, stop_drawn):
        rows[np.uint64(line)] = _noise_word(output, key, 1 + line - at)
    if whole_window:
        for line in range(at, stop_drawn):
            if _among(words, barred, stop, rows[np.uint64(line)]):
                rows[np.uint64(line)] = _redrawn(output, key, 1 + line - at, words, barred, stop)
        return stop_drawn
    for pair in range(first, stop):
        target = words[np.uint64(pair)]
        for _ in range(output.negatives):
            if rows[np.uint64(end)] == target:
                rows[np.uint64(end)] = _redrawn(output, key, 1 + end - at, words, pair, pair + 1)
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
    scores = plan.scores
    outside = targets_of(plan, step)
    first = np.uint64(plan.steps[step, FIRST_ROW])
    count = np.uint64(plan.steps[step + 1, FIRST_ROW]) - first
    score(plan, theta, lines, h, first, count)
    loss = 0.0
    repeats = outside if output.shared else 1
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
    return loss, move(plan, theta, lines, h, base, first, count)
