"""Subwords: a word's vector is the mean of its own row of V and the rows of its pieces."""

import re
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from engine.text.scripts import HAN

_HAN = re.compile(f"[{HAN}]")
_SHORTEST = 3  # characters
_LONGEST = 6


def pieces_of(word: str) -> list[str]:
    """`cat` has <ca, cat, at>, <cat, cat> and <cat>. One Han character is a piece too."""
    marked = f"<{word}>"
    shortest = 1 if _HAN.search(word) else _SHORTEST
    sizes = range(shortest, _LONGEST + 1)
    pieces = [marked[at : at + size] for size in sizes for at in range(len(marked) - size + 1)]
    return pieces if shortest > 1 else [piece for piece in pieces if piece not in "<>"]


class Pieces:
    """V has a row for each word, and then one for each piece that any word has."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self.row_of: dict[str, int] = {}
        row_of = self.row_of
        lists = []
        for row, word in enumerate(words):
            lists.append(
                [row, *(row_of.setdefault(p, len(words) + len(row_of)) for p in pieces_of(word))]
            )
        self.names = (*words, *row_of)
        self.starts = np.cumsum([0, *map(len, lists)])  # where each word's rows begin in `rows`
        self.rows = np.fromiter(chain.from_iterable(lists), np.uint32, self.starts[-1])

    def of(self, word: int) -> np.ndarray:
        return self.rows[self.starts[word] : self.starts[word + 1]].astype(np.intp)

    @cached_property
    def users(self) -> np.ndarray:
        """How often each row of V is among the words' pieces."""
        return np.bincount(self.rows, minlength=len(self.names))

    def known_in(self, word: str) -> list[int]:
        """The rows of an unseen word's pieces, as far as other words have them."""
        return [self.row_of[piece] for piece in pieces_of(word) if piece in self.row_of]

    def overlap(self, word: int) -> np.ndarray:
        """How far this word's vector moves when another's rows each get their share of 1."""
        own = np.bincount(self.of(word), minlength=len(self.names)) / len(self.of(word))
        return np.add.reduceat(own[self.rows], self.starts[:-1]) / np.diff(self.starts)


@lru_cache(2)
def pieces_for(words: tuple[str, ...]) -> Pieces:
    return Pieces(words)
