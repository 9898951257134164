"""What an input and an output must each do in a kernel.

θ is flat float32, V above U, and each row is padded with zeros to len(lines) cache lines.
"""

from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np

from engine.models.compiled.compiling import by_kind, inlined

AHEAD = 12  # how many rows before its use a row is fetched
ONE_LINE = (0,)
CURSOR, FIRST_WORD, FIRST_TARGET, FIRST_ROW = range(4)  # the columns of Plan.steps


class Plan(NamedTuple):
    """One thread's scratch space, which holds the steps of a block of the text."""

    block: int  # positions planned at a time
    u_first: int  # the row of θ at which U begins
    kept: np.ndarray  # the positions of a sentence that survive
    steps: np.ndarray  # a line per step, and one more that closes the last step's words and rows
    words: np.ndarray  # for each step, those that make h and then its targets
    rows: np.ndarray  # each step's rows of U
    turns: np.ndarray  # (2, rows): how often a tree's paths go left and right at each
    entry_of: np.ndarray  # where each fork last stood in `rows`
    scores: np.ndarray  # one step's scores, then its errors


@inlined
def targets_of(plan: Plan, step: int) -> int:
    return plan.steps[step + 1, FIRST_WORD] - plan.steps[step, FIRST_TARGET]


@singledispatch
def room(output: Any, targets: int) -> tuple[int, int, int, int]:
    """For so many targets: the positions to a block, a step's rows and scores, and the forks."""
    raise NotImplementedError


@by_kind
def read(source: Any, plan: Plan, theta: np.ndarray, lines: Any, step: int) -> Any:
    """An input gives h, and the vector to which `learn` is to add h's move."""


@by_kind
def write(source: Any, plan: Plan, theta: np.ndarray, lines: Any, step: int, moved: Any) -> None:
    """An input puts what `learn` gave into V."""


@by_kind
def plan_rows(
    output: Any, plan: Plan, key: Any, window: int, first: int, stop: int, at: int
) -> Any:
    """An output lists the rows of U that it needs, from rows[at] on, and says where they end.

    The targets are words[first:stop], and the whole window is words[window:stop].
    """


@by_kind
def learn(
    output: Any,
    plan: Plan,
    theta: np.ndarray,
    lines: Any,
    step: int,
    h: Any,
    base: Any,
    rate: float,
    limit: float,
) -> Any:
    """An output moves U, and gives the loss and base − α ∂J/∂h.

    If the loss per pair is past `limit`, it moves nothing and gives NaN.
    """
