"""What an input and an output must each do in a kernel.

θ is flat float32, V above U, and each row is padded with zeros to len(lines) cache lines.
"""

from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np

from engine.models.compiled.compiling import by_kind

AHEAD = 12  # how many rows before its use a row is fetched
ONE_LINE = (0,)
CURSOR, CENTRE, OUTSIDE, FIRST_ROW = range(4)  # the columns of Plan.steps


class Plan(NamedTuple):
    """One thread's scratch space, which holds the steps of a block of the text."""

    block: int  # positions planned at a time
    u_first: int  # the row of θ at which U begins
    kept: np.ndarray  # the positions of a sentence that survive
    steps: np.ndarray  # a line per step, and one more that closes the last step's rows
    rows: np.ndarray  # each step's predicted words, then its negatives
    scores: np.ndarray  # one step's scores, then its errors


@singledispatch
def room(output: Any, targets: int) -> tuple[int, int, int]:
    """For steps with so many targets: the positions to a block, and a step's rows and scores."""
    raise NotImplementedError


@by_kind
def read(source: Any, plan: Plan, theta: np.ndarray, lines: Any, step: int) -> Any:
    """An input gives h, and the vector to which `learn` is to add h's move."""


@by_kind
def write(source: Any, plan: Plan, theta: np.ndarray, lines: Any, step: int, moved: Any) -> None:
    """An input puts what `learn` gave into V."""


@by_kind
def plan_rows(output: Any, rows: np.ndarray, key: Any, centre: int, first: int, stop: int) -> Any:
    """An output adds any rows that it needs after the targets, and says where they end."""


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
