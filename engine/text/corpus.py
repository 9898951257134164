"""A text as numbers."""

from dataclasses import dataclass

import numpy as np

from engine.text.options import Reading


@dataclass(frozen=True, eq=False)
class Corpus:
    """Every word of a text, in order, including those that training will drop.

    Words are numbered by falling count, ties by first appearance, with stop words last.
    The vocabulary for any minimum count is therefore a prefix of `words`.
    """

    name: str
    words: tuple[str, ...]
    counts: np.ndarray  # int64, one per word
    tokens: np.ndarray  # int32, the text as word numbers
    starts: np.ndarray  # int32, where each sentence begins in `tokens`, then len(tokens)
    stop_words: int = 0  # how many words at the end of `words` are never trained
    reading: Reading | None = None  # how it was read, if that is known

    def __len__(self) -> int:
        return len(self.tokens)

    def vocabulary_size(self, min_count: int) -> int:
        trainable = self.counts[: len(self.words) - self.stop_words]
        return int(np.count_nonzero(trainable >= min_count))

    def sentence_at(self, position: int) -> tuple[int, int]:
        """The first position of the sentence that holds `position`, and the one after its last."""
        index = int(self.starts.searchsorted(np.int32(position), side="right"))
        return int(self.starts[index - 1]), int(self.starts[index])
