"""A step's gradient by calculus, beside what nudging θ gives."""

from dataclasses import dataclass

import numpy as np

from engine.base.ranking import highest
from engine.models.interface import StepwiseModel, Window
from engine.models.tables import Tables

_ROWS = 6  # of each table
_COLUMNS = 4


@dataclass(frozen=True)
class Slope:
    """One entry of ∇J, found both ways."""

    table: str
    row: int
    column: int
    analytic: float
    numeric: float

    @property
    def difference(self) -> float:
        return abs(self.analytic - self.numeric)


def check_gradient(
    model: StepwiseModel, tables: Tables, window: Window, nudge: float = 1e-5
) -> list[Slope]:
    """Central differences for the first dimensions of the rows that move most."""
    tables = tables.copy(np.float64)

    def slope(vector: np.ndarray, column: int) -> float:
        original = vector[column]
        losses = []
        for vector[column] in (original + nudge, original - nudge):
            losses.append(model.explain(tables, window).loss)
        vector[column] = original
        return (losses[0] - losses[1]) / (2 * nudge)

    slopes = []
    for name, change in model.explain(tables, window).changes.items():
        for line in highest(np.abs(change.gradient).sum(axis=1), _ROWS):
            row = int(change.rows[line])
            gradient = change.gradient[line, :_COLUMNS].tolist()
            for column, analytic in enumerate(gradient):
                slopes.append(Slope(name, row, column, analytic, slope(tables[name][row], column)))
    return slopes
