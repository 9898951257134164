"""How well GloVe's vectors fit the table of counts."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from engine.models.capabilities import HasCells
from engine.models.counts.glove import weight
from engine.models.traits import Trait
from engine.watch.frame import Scene, part

_SHOWN = 160  # cells
_LOOKED_AT = 300_000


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
        cells = model.cells[:_LOOKED_AT]
        cells = cells[np.argsort(cells["log"], kind="stable")]
        if len(cells) > _SHOWN:
            at = cells["log"].searchsorted(np.linspace(cells["log"][0], cells["log"][-1], _SHOWN))
            cells = cells[np.unique((at + np.arange(_SHOWN) % 8).clip(max=len(cells) - 1))]
        scene.memory[Fit] = cells
    cells = scene.memory[Fit]
    i = cells["row"]
    j = cells["column"]
    along = np.linspace(cells["log"][0] - 0.5, cells["log"][-1] + 0.5, 40)
    fitted = (
        (tables["V"][i] * tables["U"][j]).sum(axis=1)
        + tables["bias"][i, 0]
        + tables["outside-bias"][j, 0]
    )
    return Fit(
        cells["log"],
        fitted,
        cells["weight"],
        np.array([along, weight(np.exp(along))]),
        len(model.cells),
    )
