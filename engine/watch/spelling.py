"""The pieces from which the centre word's vector is made."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from engine.models.capabilities import HasPieces
from engine.models.traits import Trait
from engine.watch.frame import Scene, part
from engine.watch.step import WINDOW


@dataclass(frozen=True, eq=False)
class WordPieces:
    """The pieces of one word, with what each adds to its vector. The word's own row comes first."""

    names: list[str]
    users: np.ndarray  # how many words have each piece
    shares: np.ndarray  # of the vector's length, along its direction; they sum to 1


@part(Trait.PIECES)
def WORD_PIECES(scene: Scene) -> WordPieces:
    pieces = cast(HasPieces, scene.model).pieces
    pinned = scene.focus.pinned
    rows = pieces.of(scene[WINDOW].centre if pinned is None else pinned)
    vectors = scene.tables["V"][rows].astype(np.float64)
    along = vectors @ vectors.sum(axis=0)
    return WordPieces(
        names=[pieces.names[row] for row in rows],
        users=pieces.users[rows],
        shares=along / (along.sum() or 1),
    )
