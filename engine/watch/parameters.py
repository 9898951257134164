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
    count = scene.focus.parameter_rows
    size = scene.model.size
    first = {name: step.changes[name].rows for name in "VU"}
    if isinstance(step, WorkedStep):
        first["U"] = step.rows
    alike = len(scene.tables["V"]) == len(scene.tables["U"]) == size
    excerpts = []
    for name, table in ((name, scene.tables[name]) for name in "VU"):
        rows = in_order(*first.values()) if alike else first[name]
        whole = len(table) <= max(6, min(count, ALL_ROWS_UP_TO))
        excerpts.append(
            _excerpt(
                name, table, step.changes[name], np.arange(len(table)) if whole else rows[:count]
            )
        )
    touched = sum(change.gradient.size for change in step.changes.values())
    return Parameters(
        tuple(excerpts), alike, touched, sum(scene.tables[name].size for name in step.changes)
    )


def _excerpt(name: str, table: np.ndarray, change: Change, rows: np.ndarray) -> Excerpt:
    lines = change.rows.searchsorted(rows).clip(0, len(change.rows) - 1)
    changing = change.rows[lines] == rows
    theta = table[rows].astype(np.float64)
    gradient = change.gradient[lines] * changing[:, None]
    updated = theta - np.broadcast_to(change.rate, change.gradient.shape)[lines] * gradient
    return Excerpt(name, rows, theta, gradient, updated, changing, change.rows, len(table))
