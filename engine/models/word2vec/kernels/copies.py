"""A thread's own copies of the busiest rows of U: the first forks, or the commonest words.

Passing a row between cores at every step costs more than the step. So a thread moves its own
copy, and merges it into the shared row after a few moves. The copies lie in θ's memory, after U.
"""

from typing import Any, NamedTuple

import numpy as np

from engine.models.compiled.compiling import inlined
from engine.models.compiled.simd import LANES, load, prefetch, store
from engine.models.word2vec.kernels.parts import FIRST_ROW, Plan

UNMERGED = 64  # moves of a row, in all the threads together, that the others may not know of
_MERGES_AHEAD = 3  # how early the rows of a merge are fetched


class Copies(NamedTuple):
    """Where one thread's copies are, and when each is next to be merged.

    The copies come first in memory, and then the rows as they were when last merged.
    """

    first: int  # counted from the first row of U
    every: int  # moves of a row between its merges
    moves: np.ndarray  # of each row since it was merged; there is none on a single thread
    due: np.ndarray  # (n, 2): a block's steps after which a row is merged, with the row


@inlined
def _reset(
    copies: Copies, plan: Plan, theta: np.ndarray, lines: Any, row: int, shared: Any
) -> None:
    """Set both a row's copy and the record of its last merge to the shared vector."""
    width = LANES * len(lines)
    own = plan.u_first + copies.first + row
    last_merged = own + len(copies.moves)
    store(theta, own * width, shared)
    store(theta, last_merged * width, shared)


@inlined
def _merge(copies: Copies, plan: Plan, theta: np.ndarray, lines: Any, row: int) -> None:
    """Add to a shared row how far this thread's copy has moved since its last merge."""
    width = LANES * len(lines)
    own = plan.u_first + copies.first + row
    last_merged = own + len(copies.moves)
    moved = load(theta, own * width, lines) - load(theta, last_merged * width, lines)
    shared = load(theta, (plan.u_first + row) * width, lines) + moved
    store(theta, (plan.u_first + row) * width, shared)
    _reset(copies, plan, theta, lines, row, shared)


@inlined
def copy_all(copies: Copies, plan: Plan, theta: np.ndarray, lines: Any) -> None:
    width = LANES * len(lines)
    for row in range(len(copies.moves)):
        shared = load(theta, (plan.u_first + row) * width, lines)
        _reset(copies, plan, theta, lines, row, shared)


@inlined
def merge_all(copies: Copies, plan: Plan, theta: np.ndarray, lines: Any) -> None:
    for row in range(len(copies.moves)):
        _merge(copies, plan, theta, lines, row)


@inlined
def redirect(copies: Copies, plan: Plan, steps: int) -> None:
    """Point a block's busy rows at the copies, and list when each is due to be merged."""
    count = 0
    busy = len(copies.moves)
    rows = plan.rows
    moves = copies.moves
    for step in range(steps if busy else 0):
        first = np.uint64(plan.steps[step, FIRST_ROW])
        stop = np.uint64(plan.steps[step + 1, FIRST_ROW])
        for at in range(first, stop):
            # Booleans act as 0 and 1 here, since the processor could not predict these branches.
            # A row that is not busy adds no move to row 0, and an entry that is not due is
            # overwritten by the next.
            is_busy = rows[at] < busy
            row = np.uint64(rows[at] * is_busy)
            rows[at] += copies.first * is_busy
            moves[row] += is_busy
            is_due = moves[row] >= copies.every
            moves[row] *= not is_due
            copies.due[count, 0] = step
            copies.due[count, 1] = row
            count += is_due
    copies.due[count, 0] = steps  # no step has this number, so it ends the list


@inlined
def merge_due(copies: Copies, plan: Plan, theta: np.ndarray, lines: Any, step: int, at: int) -> int:
    """Merge the rows from due[at] on that follow this step. Returns where the next step's begin."""
    width = LANES * len(lines)
    while copies.due[at, 0] == step:
        coming = plan.u_first + copies.due[at + _MERGES_AHEAD, 1]
        coming_last_merged = coming + copies.first + len(copies.moves)
        prefetch(theta, coming * width, lines)
        prefetch(theta, coming_last_merged * width, lines)
        _merge(copies, plan, theta, lines, copies.due[at, 1])
        at += 1
    return at
