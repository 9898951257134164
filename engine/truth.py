"""How often one word really is another's neighbour, in the pairs that training samples.

The figures are expectations over subsampling and the varying radius, worked out exactly rather
than counted from draws. Nothing here is N×N.
"""

from dataclasses import dataclass

import numpy as np

from engine.corpus import Corpus
from engine.progress import Progress, silent
from engine.sampling import keep_probability
from engine.settings import Settings

_BLOCK = 8192  # occurrences handled at a time
_KEPT_ENTRIES = 2_000_000  # rows past this are of rare words, and quick to work out again
_NEGLIGIBLE = 1e-7


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """The outside words of one centre word."""

    rows: np.ndarray  # ascending
    pairs: np.ndarray  # the expected number of pairs with each, per epoch

    def distribution(self, size: int) -> np.ndarray:
        """P(o | c) for every word of the vocabulary."""
        probabilities = np.zeros(size)
        probabilities[self.rows] = self.pairs / self.pairs.sum()
        return probabilities


class PairCounter:
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.corpus, self.size = corpus, corpus.vocabulary_size(settings.min_count)
        self._keep = np.zeros(len(corpus.words))
        self._keep[: self.size] = keep_probability(corpus.counts[: self.size], settings.subsample)
        between = np.arange(settings.radius)
        # The chance that the window reaches a word with this many kept words before it.
        self._reach = 1 - between / settings.radius * settings.vary_radius

    def of_word(self, centre: int, progress: Progress = silent) -> Neighbourhood:
        keys, pairs = self.count(np.flatnonzero(self.corpus.tokens == centre), progress)
        return Neighbourhood(keys % self.size, pairs)

    def count(
        self, positions: np.ndarray, progress: Progress = silent
    ) -> tuple[np.ndarray, np.ndarray]:
        """For centres at these positions: sorted keys centre × N + outside, and expected pairs."""
        keys: np.ndarray = np.empty(0, np.int64)
        pairs: np.ndarray = np.empty(0)
        for first in range(0, len(positions), _BLOCK):
            block = positions[first : first + _BLOCK].astype(np.int32)
            found = [(keys, pairs), *self._walk(block, -1), *self._walk(block, 1)]
            keys, index = np.unique(np.concatenate([k for k, _ in found]), return_inverse=True)
            pairs = np.bincount(index, np.concatenate([p for _, p in found]), len(keys))
            progress(first / len(positions))
        return keys, pairs

    def _walk(self, at: np.ndarray, direction: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """Walk away from each centre, tracking how many of the words passed have been kept."""
        tokens, starts = self.corpus.tokens, self.corpus.starts
        sentence = starts.searchsorted(at, side="right")
        edge = starts[sentence] - 1 if direction > 0 else starts[sentence - 1]
        centres = tokens[at].astype(np.int64)
        passed = np.zeros((len(at), len(self._reach)))
        passed[:, 0] = self._keep[centres]
        found = []
        while (
            going := (at != edge) & (passed @ self._reach > _NEGLIGIBLE * self._keep[centres])
        ).any():
            at, edge, centres = at[going] + direction, edge[going], centres[going]
            passed, keep = passed[going], self._keep[tokens[at]]
            pairs = keep * (passed @ self._reach)
            found.append(((centres * self.size + tokens[at])[pairs > 0], pairs[pairs > 0]))
            moved = passed * keep[:, None]
            passed -= moved
            passed[:, 1:] += moved[:, :-1]
        return found


class Truth:
    """Every centre word's neighbourhood, and the best loss that softmax could reach on them."""

    def __init__(self, corpus: Corpus, settings: Settings, progress: Progress = silent) -> None:
        self._counter = counter = PairCounter(corpus, settings)
        self._by_word = np.argsort(corpus.tokens, kind="stable").astype(np.int32)
        self._firsts = firsts = np.append(0, np.cumsum(corpus.counts[: counter.size]))
        self._kept: list[Neighbourhood] = []
        surprise = total = entries = 0.0
        low = 0
        while low < counter.size:
            high = max(low + 1, int(firsts.searchsorted(firsts[low] + _BLOCK, side="right")) - 1)
            done = firsts[low] / firsts[-1]
            positions = self._by_word[firsts[low] : firsts[high]]
            keys, pairs = counter.count(positions, lambda _, done=done: progress(done))  # type: ignore[misc]
            centres, rows = np.divmod(keys, counter.size)
            surprise -= pairs @ np.log(pairs / np.bincount(centres - low, pairs)[centres - low])
            total += pairs.sum()
            entries += len(keys)
            if entries <= _KEPT_ENTRIES:
                cuts = centres.searchsorted(np.arange(low + 1, high))
                self._kept += map(Neighbourhood, np.split(rows, cuts), np.split(pairs, cuts))
            low = high
        self.best_loss = float(surprise / total)  # the conditional entropy H(o | c)

    def distribution(self, centre: int) -> np.ndarray:
        size = self._counter.size
        if centre < len(self._kept):
            return self._kept[centre].distribution(size)
        positions = self._by_word[self._firsts[centre] : self._firsts[centre + 1]]
        keys, pairs = self._counter.count(positions)
        return Neighbourhood(keys % size, pairs).distribution(size)
