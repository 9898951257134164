"""The pieces from which the centre word's vector is made."""

from dataclasses import dataclass

import numpy as np

from engine.models.traits import Trait
from engine.models.word2vec.model import Word2Vec
from engine.watch.frame import Scene, part
from engine.watch.step import WINDOW


@dataclass(frozen=True, eq=False)
class WordPieces:
    """The word's own row comes first."""

    names: list[str]
    users: np.ndarray  # how many words have each piece
    shares: np.ndarray  # of the vector's length, along its direction; they sum to 1


@part(Trait.PIECES)
def WORD_PIECES(scene: Scene) -> WordPieces:
    model = scene.model
    pinned = scene.focus.pinned
    assert isinstance(model, Word2Vec)
    assert model.pieces
    rows = model.pieces.of(scene[WINDOW].centre if pinned is None else pinned)
    vectors = scene.tables["V"][rows].astype(np.float64)
    along = vectors @ vectors.sum(axis=0)
    return WordPieces(
        [model.pieces.names[row] for row in rows],
        model.pieces.users[rows],
        along / (along.sum() or 1),
    )
