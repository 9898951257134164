"""The tree, compiled. A fork that several paths of a window share is scored once."""

import math
from typing import Any

import numpy as np

from engine.models.compiled import simd
from engine.models.compiled.functions import exp, log1p
from engine.models.compiled.simd import LANES, dot, fma, if_less, load, store
from engine.models.word2vec.kernels.judging import score
from engine.models.word2vec.kernels.parts import (
    FIRST_ROW,
    ONE_LINE,
    Plan,
    learn,
    plan_rows,
    room,
    targets_of,
)
from engine.models.word2vec.tree import TreeRules


@room.register
def _room(output: TreeRules, targets: int) -> tuple[int, int, int, int]:
    rows = targets * output.depth
    return max(1, min(512, 2**16 // rows)), rows, rows, len(output.starts)


@plan_rows.of(TreeRules)
def _plan_forks(
    output: TreeRules, plan: Plan, key: Any, window: int, first: int, stop: int, own: int
) -> int:
    rows = plan.rows
    turns = plan.turns
    entry_of = plan.entry_of
    end = np.uint64(own)
    for target in range(first, stop):
        word = plan.words[np.uint64(target)]
        at = np.uint64(output.starts[word])
        last = np.uint64(output.starts[word + np.uint32(1)])
        while at < last:  # the forks that an earlier path has passed
            turn = output.turns[at]
            entry = entry_of[turn >> np.uint32(1)]
            if not (own <= entry < end and rows[entry] == turn >> np.uint32(1)):
                break
            turns[turn & np.uint32(1), entry] += 1
            at += np.uint64(1)
        while at < last:
            turn = output.turns[at]
            right = np.float32(turn & np.uint32(1))
            rows[end] = turn >> np.uint32(1)
            entry_of[turn >> np.uint32(1)] = end
            turns[0, end] = 1 - right
            turns[1, end] = right
            at = at + np.uint64(1)
            end = end + np.uint64(1)
    return np.int64(end)  # type: ignore[return-value]


@learn.of(TreeRules)
def _learn(
    output: TreeRules,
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
    first = plan.steps[step, FIRST_ROW]
    count = plan.steps[step + 1, FIRST_ROW] - first
    loss = 0.0
    score(plan, theta, lines, h, np.uint64(first), np.uint64(count))
    for offset in range(0, count, LANES):
        present = if_less(simd.lane_numbers(), count - offset, 1.0, 0.0)
        left = present * load(plan.turns, first + offset, ONE_LINE)
        both = fma(present, load(plan.turns, len(plan.rows) + first + offset, ONE_LINE), left)
        z = if_less(0.0, present, load(scores, offset, ONE_LINE), 0.0)
        tail = exp(if_less(z, 0.0, z, 0.0 - z))
        # A right turn costs softplus(z), and a left one that less z.
        loss += dot(present, both * (if_less(z, 0.0, 0.0, z) + log1p(tail)) - left * z)
        store(scores, offset, (left - both * if_less(z, 0.0, tail, 1.0) / (tail + 1.0)) * rate)
    if not loss < limit * targets_of(plan, step):
        return math.nan, base
    for j in range(count):  # no fork occurs twice, so one pass can both read and write
        row = (plan.u_first + plan.rows[np.uint64(first + j)]) * LANES * len(lines)
        u = load(theta, row, lines)
        by = scores[np.uint64(j)]
        base = fma(by, u, base)
        store(theta, row, fma(by, h, u))
    return loss, base
