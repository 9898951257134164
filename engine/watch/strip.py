"""The text around the centre word."""

from dataclasses import dataclass

import numpy as np

from engine.models.traits import Trait
from engine.watch.frame import Pace, Scene, part
from engine.watch.step import WINDOW

_REACH = 30  # words on each side of the centre: more than a screen holds


@dataclass(frozen=True, eq=False)
class Strip:
    """A run of the text's words, by their rows."""

    first: int  # the position of rows[0] in the text
    rows: list[int]
    dropped: list[bool]  # too rare, or subsampled away in this epoch
    sentence_starts: frozenset[int]  # positions
    centre: int  # position
    whole_text: bool
    pairs: int  # that have been trained so far


@part(Trait.WINDOWS, Pace.LIVELY)
def STRIP(scene: Scene) -> Strip:
    corpus = scene.run.corpus
    window = scene[WINDOW]
    first = max(0, window.position - _REACH)
    stop = min(len(corpus), window.position + _REACH + 1)
    dropped = scene.run.schedule.model(window.cursor).dropped(window, first, stop)
    # The sentences that begin after the first word of the strip.
    low, high = corpus.starts.searchsorted(np.array([first + 1, stop], np.int32))
    pairs_by_bin = scene.run.now.log.bins[:, 1]
    return Strip(
        first=first,
        rows=corpus.tokens[first:stop].tolist(),
        dropped=dropped.tolist(),
        sentence_starts=frozenset(corpus.starts[low:high].tolist()),
        centre=window.position,
        whole_text=stop - first == len(corpus),
        pairs=round(pairs_by_bin.sum()),
    )
