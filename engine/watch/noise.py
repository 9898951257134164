"""This step's negatives against the distribution that they come from."""

from dataclasses import dataclass

import numpy as np

from engine.base.ranking import in_order
from engine.models.traits import Trait
from engine.models.word2vec.model import Word2Vec
from engine.models.word2vec.negatives import NegativeSampling
from engine.models.word2vec.outputs import times_in
from engine.watch.frame import Scene, part
from engine.watch.step import WINDOW


@dataclass(frozen=True, eq=False)
class Noise:
    """The arrays have an entry for each of `rows`."""

    rows: np.ndarray  # those drawn, then the commonest words
    frequency: np.ndarray
    probability: np.ndarray
    times_drawn: np.ndarray
    in_window: np.ndarray  # bool: the centre or an outside word
    draws: int
    repeats: int
    draws_in_window: int


@part(Trait.NEGATIVES)
def NOISE(scene: Scene) -> Noise:
    model = scene.model
    window = scene[WINDOW]
    assert isinstance(model, Word2Vec)
    assert isinstance(model.output, NegativeSampling)
    lists = np.empty((1, 0), np.intp) if window.negatives is None else window.negatives
    drawn = lists[0] if model.settings.shared_negatives else lists.ravel()
    distinct = np.unique(drawn)
    counts = model.output.counts
    rows = in_order(distinct, np.arange(min(model.size, 24)))
    times = times_in(rows, drawn)
    inside = (times_in(rows, window.outside) > 0) | (rows == window.centre)
    totals = len(drawn), len(drawn) - len(distinct), int(times[inside].sum())
    return Noise(
        rows, counts[rows] / counts.sum(), model.output.noise[rows], times, inside, *totals
    )
