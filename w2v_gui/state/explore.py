"""What has been asked of some vectors in the Explore tab. A saved run keeps it."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from engine.vectors.table import MATRICES

PCA = "pca"
TSNE = "tsne"
AXES = "axes"
LIST = 0  # in place of a number of words on the map
MAP_SIZES = (200, 1000, 10_000, 50_000)


@dataclass
class ExploreState:
    """Plain data only, so that it can be saved."""

    query: str = ""
    history: list[str] = field(default_factory=list)
    matrix: str = "V"
    keep_inputs: bool = False
    page: str = "near"  # the card beside the map
    pair: list[str] = field(default_factory=list)  # for Why; empty follows the query
    reasons: str = "pulled"  # what Why lists
    named: dict[str, str] = field(default_factory=dict)  # lists of words, by name
    listed: str = ""  # the word list, as typed
    ends: list[str] = field(default_factory=lambda: [""] * 4)  # left, right, bottom and top
    placed: str = ""  # the words on the axis
    weat: list[str] = field(default_factory=lambda: [""] * 4)  # X, Y, A and B
    groups: int = 0  # 0 leaves their number open
    scored_on: str = ""  # the path of an evaluation set
    layout: str = PCA
    mapped: int = 200
    zoomed: list[float] = field(default_factory=list)  # the map's edges; empty shows it whole

    @classmethod
    def restored(cls, saved: Any) -> "ExploreState":
        """Whatever in it does not fit stays as it is at first."""
        state = cls()
        for name, value in saved.items() if isinstance(saved, Mapping) else ():
            with suppress(TypeError, OverflowError):
                if (
                    name in vars(state)
                    and type(value) is type(vars(state)[name])
                    and _fits(name, value)
                ):
                    setattr(state, name, value)
        return state


def _fits(name: str, value: Any) -> bool:
    choices = {
        "matrix": MATRICES,
        "layout": (PCA, TSNE, AXES),
        "mapped": (*MAP_SIZES, LIST),
        "groups": range(201),
    }
    lengths = {"pair": (0, 2), "ends": (4,), "weat": (4,), "zoomed": (0, 4)}
    if name in choices:
        return value in choices[name]
    if name in lengths and len(value) not in lengths[name]:
        return False
    if name == "zoomed":
        return all(map(math.isfinite, value))
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return all(isinstance(item, str) for item in items)
