"""This step's negatives against the distribution that they come from."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from engine.base.ranking import in_order
from engine.models.capabilities import HasNoise
from engine.models.traits import Trait
from engine.models.word2vec.outputs import times_in
from engine.watch.frame import Scene, part
from engine.watch.step import WINDOW

_COMMONEST = 24  # words that are shown beside those drawn


@dataclass(frozen=True, eq=False)
class Noise:
    """The noise distribution and this step's draws. The arrays have an entry for each of `rows`."""

    rows: np.ndarray  # those drawn, then the commonest words
    frequency: np.ndarray
    probability: np.ndarray
    times_drawn: np.ndarray
    in_window: np.ndarray  # bool: the centre or an outside word
    draws: int
    draws_in_window: int


@part(Trait.NEGATIVES)
def NOISE(scene: Scene) -> Noise:
    model = scene.model
    window = scene[WINDOW]
    output = cast(HasNoise, model).output
    lists = np.empty((1, 0), np.intp) if window.negatives is None else window.negatives
    drawn = lists[0] if model.settings.shared_negatives else lists.ravel()
    distinct = np.unique(drawn)
    counts = output.counts
    rows = in_order(distinct, np.arange(min(model.size, _COMMONEST)))
    times = times_in(rows, drawn)
    inside = (times_in(rows, window.outside) > 0) | (rows == window.centre)
    chances = output.noise
    if model.settings.negatives_outside:
        chances = chances.copy()
        chances[[window.centre, *window.outside]] = 0
        chances /= chances.sum() or 1
    return Noise(
        rows=rows,
        frequency=counts[rows] / counts.sum(),
        probability=chances[rows],
        times_drawn=times,
        in_window=inside,
        draws=len(drawn),
        draws_in_window=int(times[inside].sum()),
    )
