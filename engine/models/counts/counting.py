"""X, the table of how often each word stands near each other word.

Only the pairs that occur are stored, so memory never grows with N².
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from engine.base import memory
from engine.base.i18n import tr
from engine.base.progress import Progress, silent
from engine.models.settings import Settings
from engine.text.corpus import Corpus

_BLOCK = 100_000  # occurrences counted at a time, unless one word has more

Cells = tuple[np.ndarray, np.ndarray, np.ndarray]  # rows, columns and values


@dataclass(frozen=True, eq=False)
class KeptText:
    """The words of a text that are in the vocabulary. The rest go before windows form."""

    positions: np.ndarray  # in the whole text
    words: np.ndarray
    sentences: np.ndarray  # the number of each word's sentence
    _window_sizes: dict[int, np.ndarray] = field(default_factory=dict)  # by radius

    @classmethod
    def of(cls, corpus: Corpus, size: int) -> "KeptText":
        kept = corpus.tokens < size
        sentences = np.arange(len(corpus.starts) - 1, dtype=np.int32).repeat(np.diff(corpus.starts))
        return cls(np.flatnonzero(kept).astype(np.int32), corpus.tokens[kept], sentences[kept])

    @cached_property
    def centres(self) -> np.ndarray:
        """The positions of the words that have a neighbour."""
        joined = self.sentences[1:] == self.sentences[:-1]
        return self.positions[np.append(joined, False) | np.append(False, joined)]

    def totals(self, done: int, radius: int, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The sums of X's rows and of its columns, once so many words have been the centre."""
        if radius not in self._window_sizes:
            same = (self.sentences[gap:] == self.sentences[:-gap] for gap in range(1, radius + 1))
            sizes = self._window_sizes[radius] = np.zeros(len(self.words), np.uint8)
            for gap, near in enumerate(same, 1):
                sizes[gap:] += near
                sizes[:-gap] += near
        rows = np.bincount(self.words[:done], self._window_sizes[radius][:done], size).astype(float)
        # A pair counts both ways, but for those whose other word has not been the centre yet.
        centres, others = pairs_round(
            self.sentences, np.arange(max(0, done - radius), done), radius
        )
        ahead = others >= done
        columns = rows - np.bincount(self.words[centres[ahead]], minlength=size)
        return rows, columns + np.bincount(self.words[others[ahead]], minlength=size)


def pairs_round(
    sentences: np.ndarray, at: np.ndarray, radius: int
) -> tuple[np.ndarray, np.ndarray]:
    """The windows round some indices of a kept text: each pair's centre, and its other word."""
    others = at[:, None] + np.delete(np.arange(-radius, radius + 1), radius)
    inside = others.clip(0, len(sentences) - 1)
    near = (others == inside) & (sentences[inside] == sentences[at, None])
    return at.repeat(near.sum(axis=1)), others[near]


def count_pairs(
    text: KeptText, size: int, weights: np.ndarray, settings: Settings, progress: Progress = silent
) -> Cells:
    """X by row and then by column. A pair of words k apart adds weights[k − 1]."""
    counts = np.bincount(text.words, minlength=size)
    if settings.backend == "compiled":
        from engine.models.compiled.ordering import positions_by_word
        from engine.models.counts.kernels import count_block

        count = count_block
        by_word = positions_by_word(text.words, counts)
    else:
        count = _count_block
        by_word = np.argsort(text.words, kind="stable")
    ends = np.cumsum(counts)
    cuts = np.unique(ends[ends.searchsorted(np.arange(_BLOCK, ends[-1], _BLOCK))])
    blocks = np.split(by_word, cuts[cuts < ends[-1]])
    found = list[Cells]()
    advice = tr("Lower the window (--radius), or raise the minimum count (--min-count).")
    with ThreadPoolExecutor(settings.threads) as pool:
        for cells in pool.map(partial(count, text.words, text.sentences, size, weights), blocks):
            found.append(cells)
            # How many pairs occur is known only by counting. Joining the blocks doubles them.
            memory.require(2 * sum(part.nbytes for block in found for part in block), advice)
            progress(len(found) / len(blocks))
    rows, columns, values = map(np.concatenate, zip(*found, strict=True))
    return rows, columns, values


def _count_block(
    words: np.ndarray, sentences: np.ndarray, size: int, weights: np.ndarray, at: np.ndarray
) -> Cells:
    centres, others = pairs_round(sentences, at, len(weights))
    keys = words[centres].astype(np.int64) * size + words[others]
    cells, cell_of = np.unique(keys, return_inverse=True)
    return cells // size, cells % size, np.bincount(cell_of, weights[np.abs(others - centres) - 1])
