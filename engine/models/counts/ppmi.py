"""PPMI-SVD: count the pairs, keep those that beat chance, and factorise the table.

PPMI(w, c) = max(0, log(P(w, c) / (P(w) P′(c)))), with P′ ∝ count^0.75.
With PPMI ≈ U Σ Vᵀ cut to d singular values, the word vectors are U √Σ.
"""

from functools import cached_property

import numpy as np

from engine.base.libraries import library
from engine.base.progress import Progress, part
from engine.models.counts.counting import KeptText, count_pairs, pairs_round
from engine.models.counts.svd import leading
from engine.models.interface import Model, Steps, Stretch, Window
from engine.models.settings import Settings
from engine.models.tables import Shapes, Tables
from engine.models.traits import Trait

_LEFT_OUT = 10  # singular values past d that are kept to be shown


def pmi(
    pairs: np.ndarray, of_row: np.ndarray, totals: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """For cells that hold `pairs`, in rows that hold `of_row`. `totals` has every column's."""
    smoothed = totals**0.75
    return np.log(pairs / (of_row * (smoothed / smoothed.sum()).astype(pairs.dtype)[columns]))


class Windows(Steps):
    """Every kept word that has a neighbour is a step, whose window is counted."""

    def __init__(self, text: KeptText, radius: int, begin: int, end: int) -> None:
        self._text = text
        self._radius = radius
        first, stop = text.centres.searchsorted(np.array([begin, end], np.int32))
        self.cursors = text.centres[first:stop]

    @cached_property
    def centres(self) -> np.ndarray:  # type: ignore[override]
        return self._text.words[self._text.positions.searchsorted(self.cursors)]

    def window(self, number: int) -> Window:
        text = self._text
        position = int(self.cursors[number])
        at = text.positions.searchsorted(self.cursors[number : number + 1])
        _, others = pairs_round(text.sentences, at, self._radius)
        outside = text.words[others].astype(np.intp), text.positions[others]
        return Window(position, int(text.words[at[0]]), position, *outside, None, 0.0)


class PpmiSvd(Model):
    """The counts follow from the place in the text, so only the result is stored."""

    key = "ppmi-svd"
    title = "PPMI-SVD"
    fixed = ("radius",)

    @classmethod
    def traits(cls, settings: Settings) -> frozenset[str]:
        return frozenset([Trait.NEIGHBOURS, Trait.WINDOWS, Trait.COUNTING])

    def shapes(self) -> Shapes:
        """The last is the sum of all the squared singular values."""
        d = self.settings.dim
        return {
            "V": (self.size, d),
            "singular": (1, min(self.size, d + _LEFT_OUT)),
            "total": (1, 1),
        }

    @property
    def dtype(self) -> type:
        return np.float32 if self.settings.backend == "compiled" else np.float64

    @cached_property
    def text(self) -> KeptText:
        return KeptText.of(self.corpus, self.size)

    @property
    def epoch_length(self) -> int:
        return len(self.corpus)

    def steps(self, stretch: Stretch, begin: int, end: int) -> Windows:
        return Windows(self.text, self.settings.radius, begin, end)

    def fit(self, tables: Tables, progress: Progress) -> None:
        csr_array = library("scipy.sparse").csr_array
        chosen = self.settings
        size = self.size
        wanted = tables["singular"].size
        weights = np.ones(chosen.radius)
        rows, columns, pairs = count_pairs(self.text, size, weights, chosen, part(progress, 0, 4))
        totals = np.bincount(rows, pairs, size)  # X is symmetric
        values = pmi(pairs, totals.astype(pairs.dtype)[rows], totals, columns)
        kept = values > 0
        firsts = np.append(0, np.cumsum(np.bincount(rows[kept], minlength=size))).astype(
            columns.dtype
        )
        ppmi = csr_array((values[kept], columns[kept], firsts), (size, size))
        del rows, columns, pairs, values
        left, singular = leading(
            ppmi, wanted, chosen.threads, lambda done: progress((1 + 3 * done) / 4)
        )
        # A singular vector's sign is arbitrary, so its largest entry is made positive.
        largest = np.round(np.abs(left), 4).argmax(axis=0)
        vectors = (left * np.sign(left[largest, np.arange(wanted)]) * np.sqrt(singular))[
            :, : chosen.dim
        ]
        tables["V"][:, : vectors.shape[1]] = vectors * (np.diff(firsts) > 0)[:, None]
        tables["singular"][:] = singular
        tables["total"][:] = np.square(ppmi.data, dtype=float).sum()
