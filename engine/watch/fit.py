"""How well GloVe's vectors fit the table of counts."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from engine.models.capabilities import HasCells
from engine.models.counts.glove import weight
from engine.models.traits import Trait
from engine.watch.frame import Scene, part

_SHOWN = 160  # cells
_LOOKED_AT = 300_000  # cells, from which those are chosen
_CURVE_POINTS = 40


@dataclass(frozen=True, eq=False)
class Fit:
    """Cells that are spread evenly over log X, or in a small table all of them."""

    log_counts: np.ndarray  # ascending
    fitted: np.ndarray  # v·u + b + b′
    weights: np.ndarray
    curve: np.ndarray  # (2, points): log X, and f
    cells: int  # in the whole table


@part(Trait.CELLS)
def FIT(scene: Scene) -> Fit:
    model = cast(HasCells, scene.model)
    tables = scene.tables
    if Fit not in scene.memory:
        scene.memory[Fit] = _shown_cells(model.cells)
    cells = scene.memory[Fit]
    i = cells["row"]
    j = cells["column"]
    scores = (tables["V"][i] * tables["U"][j]).sum(axis=1)
    along = np.linspace(cells["log"][0] - 0.5, cells["log"][-1] + 0.5, _CURVE_POINTS)
    return Fit(
        log_counts=cells["log"],
        fitted=scores + tables["bias"][i, 0] + tables["outside-bias"][j, 0],
        weights=cells["weight"],
        curve=np.array([along, weight(np.exp(along), scene.run.settings["x_max"])]),
        cells=len(model.cells),
    )


def _shown_cells(cells: np.ndarray) -> np.ndarray:
    cells = cells[:_LOOKED_AT]
    cells = cells[np.argsort(cells["log"], kind="stable")]
    if len(cells) <= _SHOWN:
        return cells
    logs = cells["log"]
    places = logs.searchsorted(np.linspace(logs[0], logs[-1], _SHOWN))
    # Small counts lie far apart in log X, so many places coincide unless they are staggered.
    staggered = places + np.arange(_SHOWN) % 8
    return cells[np.unique(staggered.clip(max=len(cells) - 1))]
