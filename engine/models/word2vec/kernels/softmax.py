"""The softmax, compiled."""

import math
from typing import Any

import numpy as np

from engine.models.compiled import simd
from engine.models.compiled.functions import exp
from engine.models.compiled.simd import LANES, dot, fma, if_less, load, store
from engine.models.word2vec.kernels.parts import (
    FIRST_TARGET,
    ONE_LINE,
    Plan,
    learn,
    plan_rows,
    room,
    targets_of,
)
from engine.models.word2vec.softmax import SoftmaxRules


@room.register
def _room(output: SoftmaxRules, targets: int) -> tuple[int, int, int, int]:
    return 16, 0, output.words, 0


@plan_rows.of(SoftmaxRules)
def _plan_nothing(
    output: SoftmaxRules, plan: Plan, key: Any, window: int, first: int, stop: int, at: int
) -> int:
    return at


@learn.of(SoftmaxRules)
def _learn(
    output: SoftmaxRules,
    plan: Plan,
    theta: np.ndarray,
    lines: Any,
    step: int,
    h: Any,
    base: Any,
    rate: float,
    limit: float,
) -> Any:
    width = LANES * len(lines)
    words = output.words
    u_first = plan.u_first
    scores = plan.scores
    first = plan.steps[step, FIRST_TARGET]
    outside = targets_of(plan, step)
    highest = np.float32(-np.inf)
    for word in range(words):
        score = dot(h, load(theta, (u_first + word) * width, lines))
        scores[word] = score
        highest = score if score > highest else highest

    loss = total = 0.0
    for j in range(first, first + outside):
        loss += highest - scores[plan.words[j]]
    for offset in range(0, words, LANES):
        present = if_less(simd.lane_numbers(), words - offset, 1.0, 0.0)
        power = exp(if_less(0.0, present, load(scores, offset, ONE_LINE) - highest, 0.0))
        store(scores, offset, power)
        total += dot(power, present)
    loss += outside * math.log(total)
    if not loss < limit * outside:
        return math.nan, base

    for offset in range(0, words, LANES):
        store(scores, offset, load(scores, offset, ONE_LINE) * (-rate * outside / total))
    for j in range(first, first + outside):
        scores[plan.words[j]] += np.float32(rate)
    change = h * 0.0
    for word in range(words - 1, -1, -1):  # backwards: the last rows are still in the cache
        u = load(theta, (u_first + word) * width, lines)
        change = fma(scores[np.uint64(word)], u, change)
        store(theta, (u_first + word) * width, fma(scores[np.uint64(word)], h, u))
    return loss, base + change
