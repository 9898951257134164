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
    theta: np.ndarray
    gradient: np.ndarray
    updated: np.ndarray
    changing: np.ndarray  # (rows,) bool
    touched: np.ndarray  # every row of the table that the step changes
    size: int  # how many rows the table has


@dataclass(frozen=True, eq=False)
class Parameters:
    """The same words' rows in each table."""

    rows: np.ndarray
    excerpts: tuple[Excerpt, ...]
    touched: int  # how many numbers the step changes
    total: int


@part(Trait.PREDICTION)
def PARAMETERS(scene: Scene) -> Parameters:
    step, count, size = scene[STEP], scene.focus.parameter_rows, scene.model.size
    assert isinstance(step, WorkedStep)
    if size <= max(6, min(count, ALL_ROWS_UP_TO)):
        rows = np.arange(size)
    else:
        rows = in_order(np.array([step.centre]), step.rows)[:count]
    changes = step.changes.items()
    excerpts = tuple(_excerpt(name, scene.tables[name], change, rows) for name, change in changes)
    touched = sum(change.gradient.size for _, change in changes)
    return Parameters(rows, excerpts, touched, scene.tables.size)


def _excerpt(name: str, table: np.ndarray, change: Change, rows: np.ndarray) -> Excerpt:
    lines = change.rows.searchsorted(rows).clip(0, len(change.rows) - 1)
    changing, theta = change.rows[lines] == rows, table[rows].astype(np.float64)
    gradient = change.gradient[lines] * changing[:, None]
    updated = theta - np.broadcast_to(change.rate, change.gradient.shape)[lines] * gradient
    return Excerpt(name, theta, gradient, updated, changing, change.rows, len(table))
