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
    ScratchSizes,
    learn,
    plan_rows,
    scratch_sizes,
    target_count,
)
from engine.models.word2vec.softmax import SoftmaxRules

_BLOCK = 16  # positions planned at a time; few, as each step scores the whole vocabulary


@scratch_sizes.register
def _scratch_sizes(output: SoftmaxRules, targets: int) -> ScratchSizes:
    return ScratchSizes(block=_BLOCK, rows=0, scores=output.words)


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
    targets = target_count(plan, step)

    highest = np.float32(-np.inf)
    for word in range(words):
        score = dot(h, load(theta, (u_first + word) * width, lines))
        scores[word] = score
        highest = score if score > highest else highest

    # The loss is Σ (log Σ exp(score) − the target's score). Each score becomes its exp, with the
    # highest taken off first so that nothing overflows.
    loss = 0.0
    total = 0.0
    for j in range(first, first + targets):
        loss += highest - scores[plan.words[j]]
    for offset in range(0, words, LANES):
        present = if_less(simd.lane_numbers(), words - offset, 1.0, 0.0)  # 0 past the last word
        shifted = load(scores, offset, ONE_LINE) - highest
        power = exp(if_less(0.0, present, shifted, 0.0))
        store(scores, offset, power)
        total += dot(power, present)
    loss += targets * math.log(total)
    if not loss < limit * targets:
        return math.nan, base

    # Each score becomes −α × its error, which is ŷ for each target less the word's y.
    for offset in range(0, words, LANES):
        store(scores, offset, load(scores, offset, ONE_LINE) * (-rate * targets / total))
    for j in range(first, first + targets):
        scores[plan.words[j]] += np.float32(rate)

    change = h * 0.0
    for word in range(words - 1, -1, -1):  # backwards: the last rows are still in the cache
        u = load(theta, (u_first + word) * width, lines)
        scaled_error = scores[np.uint64(word)]
        change = fma(scaled_error, u, change)
        store(theta, (u_first + word) * width, fma(scaled_error, h, u))
    return loss, base + change
