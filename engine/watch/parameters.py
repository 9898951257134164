"""Some rows of θ, with what this step does to them."""

from dataclasses import dataclass

import numpy as np

from engine.base.ranking import in_order
from engine.models.interface import Change
from engine.models.traits import Trait
from engine.models.word2vec.outputs import WorkedStep
from engine.models.word2vec.softmax import ALL_ROWS_UP_TO
from engine.watch.frame import Scene, part
from engine.watch.step import STEP


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Rows of one table. The three layers have the shape (rows, width)."""

    name: str
    rows: np.ndarray
    theta: np.ndarray
    gradient: np.ndarray
    updated: np.ndarray
    changing: np.ndarray  # (rows,) bool
    touched: np.ndarray  # every row of the table that the step changes
    size: int  # how many rows the table has


@dataclass(frozen=True, eq=False)
class Parameters:
    """Rows of V and of U."""

    excerpts: tuple[Excerpt, ...]
    alike: bool  # whether both have the same words' rows
    touched: int  # how many numbers the step changes
    total: int


@part(Trait.WORKSHEET)
def PARAMETERS(scene: Scene) -> Parameters:
    step = scene[STEP]
    tables = scene.tables
    most_rows = scene.focus.parameter_rows
    alike = len(tables["V"]) == len(tables["U"]) == scene.model.size

    # The rows that the step uses. Tables of the same words show the same rows.
    v_rows = step.changes["V"].rows
    u_rows = step.rows if isinstance(step, WorkedStep) else step.changes["U"].rows
    if alike:
        v_rows = in_order(v_rows, u_rows)
        u_rows = v_rows

    whole_up_to = max(6, min(most_rows, ALL_ROWS_UP_TO))
    excerpts = []
    for name, used_rows in (("V", v_rows), ("U", u_rows)):
        table = tables[name]
        rows = np.arange(len(table)) if len(table) <= whole_up_to else used_rows[:most_rows]
        excerpts.append(_excerpt(name, table, step.changes[name], rows))
    touched = sum(change.gradient.size for change in step.changes.values())
    total = sum(tables[name].size for name in step.changes)
    return Parameters(tuple(excerpts), alike, touched, total)


def _excerpt(name: str, table: np.ndarray, change: Change, rows: np.ndarray) -> Excerpt:
    # Where each row is in the change. One that does not change gets another's place, and is masked.
    indices = change.rows.searchsorted(rows).clip(0, len(change.rows) - 1)
    changing = change.rows[indices] == rows
    theta = table[rows].astype(np.float64)
    gradient = change.gradient[indices] * changing[:, None]
    rates = np.broadcast_to(change.rate, change.gradient.shape)[indices]
    return Excerpt(
        name=name,
        rows=rows,
        theta=theta,
        gradient=gradient,
        updated=theta - rates * gradient,
        changing=changing,
        touched=change.rows,
        size=len(table),
    )
