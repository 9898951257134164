"""Every centre word's true neighbours, and the best loss that an output could reach on them."""

from bisect import bisect_right

import numpy as np

from engine.base.progress import Progress, silent
from engine.models.settings import Settings
from engine.models.word2vec.outputs import Output
from engine.models.word2vec.pairs import PairBlock, PairCounter
from engine.text.corpus import Corpus

_BLOCK = 8192  # occurrences handled at a time, unless one word has more
_KEPT_PAIRS = 1_500_000  # the rest are those of rare words, and quick to work out again


class Truth:
    """Made in one pass over the text."""

    def __init__(
        self, corpus: Corpus, settings: Settings, output: Output, progress: Progress = silent
    ) -> None:
        self._counter = counter = _counter_for(corpus, settings)
        self._by_word = counter.positions_by_word()
        self._firsts = firsts = np.append(0, np.cumsum(corpus.counts[: counter.size]))
        self._kept: list[PairBlock] = []
        self._kept_until: list[int] = []  # the word after each block's last
        loss = total = 0.0
        low = entries = 0
        while low < counter.size:
            progress(firsts[low] / firsts[-1])
            high = max(low + 1, int(firsts.searchsorted(firsts[low] + _BLOCK, side="right")) - 1)
            block = counter.count(self._by_word[firsts[low] : firsts[high]])
            loss += output.best_loss(block)
            total += block.pairs.sum()
            entries += len(block.pairs)
            if entries <= _KEPT_PAIRS:
                self._kept.append(PairBlock(block.centres, block.rows, block.pairs, block.windows))
                self._kept_until.append(high)
            low = high
        self.best_loss = float(loss / total)

    def of(self, centre: int) -> PairBlock:
        number = bisect_right(self._kept_until, centre)
        if number < len(self._kept):
            return self._kept[number].of(centre)
        return self._counter.count(self._by_word[self._firsts[centre] : self._firsts[centre + 1]])

    def distribution(self, centre: int) -> np.ndarray:
        """P(o | c) for every word of the vocabulary."""
        block = self.of(centre)
        return block.spread(block.shares)


def _counter_for(corpus: Corpus, settings: Settings) -> PairCounter:
    if settings.backend == "numpy":
        return PairCounter(corpus, settings)
    from engine.models.word2vec.kernels.pairs import CompiledPairCounter

    return CompiledPairCounter(corpus, settings)
