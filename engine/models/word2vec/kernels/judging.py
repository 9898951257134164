"""What negatives and the tree share: some rows of U are each judged alone, by σ(u·h)."""

from typing import Any

import numpy as np

from engine.models.compiled.compiling import inlined
from engine.models.compiled.simd import LANES, dot, fma, load, prefetch, store
from engine.models.word2vec.kernels.parts import AHEAD, Plan


@inlined
def score(plan: Plan, theta: np.ndarray, lines: Any, h: Any, first: Any, count: Any) -> None:
    width = LANES * len(lines)
    u_first = plan.u_first
    rows = plan.rows
    for j in range(count):
        prefetch(theta, (u_first + rows[first + j + np.uint64(AHEAD)]) * width, lines)
        plan.scores[j] = dot(h, load(theta, (u_first + rows[first + j]) * width, lines))


@inlined
def move(
    plan: Plan, theta: np.ndarray, lines: Any, h: Any, base: Any, first: Any, count: Any
) -> Any:
    """The scores have become −α × the errors. Moves U, and gives `base` with h's move."""
    width = LANES * len(lines)
    u_first = plan.u_first
    rows = plan.rows
    scores = plan.scores
    # h moves by the old U, so no row of U is written until all have been read.
    for j in range(count):
        base = fma(scores[j], load(theta, (u_first + rows[first + j]) * width, lines), base)
    for j in range(count):
        row = (u_first + rows[first + j]) * width
        store(theta, row, fma(scores[j], h, load(theta, row, lines)))
    return base
