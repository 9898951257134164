"""A thread's own copies of the busiest rows of U: the first forks, or the commonest words.

Passing a row between cores at every step costs more than the step. So a thread moves its own
copy, and settles up with the shared row after a few moves. The copies lie in θ's memory, after U.
"""

from typing import Any, NamedTuple

import numpy as np

from engine.models.compiled.compiling import inlined
from engine.models.compiled.simd import LANES, load, prefetch, store
from engine.models.word2vec.kernels.parts import FIRST_ROW, Plan

UNSETTLED = 64  # moves of a row, in all the threads together, that the others may not know of


class Copies(NamedTuple):
    """The copies come first, and then the rows as they were when last settled."""

    first: int  # counted from the first row of U
    every: int  # moves
    moves: np.ndarray  # of each row since it was settled; there is none on a single thread
    due: np.ndarray  # (n, 2): a block's steps after which a row is settled, with the row


@inlined
def take(copies: Copies, plan: Plan, theta: np.ndarray, lines: Any, row: int, shared: Any) -> None:
    own = plan.u_first + copies.first + row
    store(theta, own * LANES * len(lines), shared)
    store(theta, (own + len(copies.moves)) * LANES * len(lines), shared)


@inlined
def settle(copies: Copies, plan: Plan, theta: np.ndarray, lines: Any, row: int) -> None:
    width = LANES * len(lines)
    own = plan.u_first + copies.first + row
    moved = load(theta, own * width, lines) - load(theta, (own + len(copies.moves)) * width, lines)
    shared = load(theta, (plan.u_first + row) * width, lines) + moved
    store(theta, (plan.u_first + row) * width, shared)
    take(copies, plan, theta, lines, row, shared)


@inlined
def redirect(copies: Copies, plan: Plan, steps: int) -> None:
    """Point a block's busy rows at the copies, and list when each is due to be settled."""
    count = 0
    busy = len(copies.moves)
    rows = plan.rows
    moves = copies.moves
    for step in range(steps if busy else 0):
        for at in range(
            np.uint64(plan.steps[step, FIRST_ROW]), np.uint64(plan.steps[step + 1, FIRST_ROW])
        ):
            is_busy = rows[at] < busy  # no branch, as it could not be foreseen
            row = np.uint64(rows[at] * is_busy)
            rows[at] += copies.first * is_busy
            moves[row] += is_busy
            is_due = moves[row] >= copies.every
            moves[row] *= not is_due
            copies.due[count, 0] = step
            copies.due[count, 1] = row
            count += is_due
    copies.due[count, 0] = steps


@inlined
def settle_due(
    copies: Copies, plan: Plan, theta: np.ndarray, lines: Any, step: int, at: int
) -> int:
    """Those from due[at] on that follow this step. Returns where the next step's begin."""
    while copies.due[at, 0] == step:
        coming = plan.u_first + copies.due[at + 3, 1]
        prefetch(theta, coming * LANES * len(lines), lines)
        prefetch(theta, (coming + copies.first + len(copies.moves)) * LANES * len(lines), lines)
        settle(copies, plan, theta, lines, copies.due[at, 1])
        at += 1
    return at
