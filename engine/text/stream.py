"""A text's words as numbers, in the order of the text, while it is being read."""

from array import array
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from engine.text.corpus import cuts_between
from engine.text.pieces import END_NUMBER

CHUNK = 1 << 18  # tokens handled at once


class Stream:
    """It grows a block at a time. A *mark* is a place between tokens where a passage may end."""

    def __init__(self) -> None:
        self._tokens = array("i")
        self._marks = array("i")
        self._offsets = array("I")
        self._are_ends = array("b")
        self._passage_begin = 0
        self._mark(np.zeros(1), np.zeros(1), np.ones(1))

    def __len__(self) -> int:
        return len(self._tokens)

    @property
    def tokens(self) -> np.ndarray:
        return np.frombuffer(self._tokens, np.int32)

    def chunks(self) -> Iterator[np.ndarray]:
        return (self.tokens[start : start + CHUNK] for start in range(0, len(self), CHUNK))

    def add(self, numbers: np.ndarray, offsets: np.ndarray) -> None:
        """Words and sentence ends, with where each is in the text."""
        is_word = numbers != END_NUMBER
        before = len(self)
        ends = np.flatnonzero(~is_word)
        marks = before + ends - np.arange(len(ends))
        places = offsets[ends]
        self._tokens.frombytes(numbers[is_word].astype(np.int32, copy=False).tobytes())
        cuts = cuts_between(np.concatenate([[self._passage_begin], marks, [len(self)]]))
        are_ends = np.ones(len(marks), bool)
        if len(cuts):
            at = marks.searchsorted(cuts)
            places = np.insert(places, at, offsets[is_word][cuts - before])
            marks = np.insert(marks, at, cuts)
            are_ends = np.insert(are_ends, at, False)
        self._mark(marks, places, are_ends)

    def end_sentence(self, offset: int) -> None:
        self._mark(np.array([len(self)]), np.array([offset]), np.ones(1))

    def _mark(self, marks: np.ndarray, offsets: np.ndarray, are_ends: np.ndarray) -> None:
        self._marks.frombytes(marks.astype(np.int32).tobytes())
        self._offsets.frombytes(offsets.astype(np.uint32).tobytes())
        self._are_ends.frombytes(are_ends.astype(np.int8).tobytes())
        self._passage_begin = self._marks[-1]

    def sentence_starts(self) -> np.ndarray:
        """With the number of tokens last."""
        ends = np.frombuffer(self._marks, np.int32)[np.frombuffer(self._are_ends, bool)]
        return ends[np.diff(ends, prepend=np.int32(-1)) > 0]

    def passages(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each passage begins in the tokens, then their number; and each one's bytes.

        Marks with no word between them leave out what they enclose, such as a row of stars.
        """
        marks = np.frombuffer(self._marks, np.int32)
        offsets = np.frombuffer(self._offsets, np.uint32)
        filled = marks[1:] > marks[:-1]
        spans = np.column_stack([offsets[:-1][filled], offsets[1:][filled]])
        return np.append(marks[:-1][filled], marks[-1:]), spans

    def split(self, parts: Mapping[int, Sequence[int]]) -> None:
        """Replace every token of some words by several."""
        positions = np.flatnonzero(np.isin(self.tokens, list(parts)))
        replacements = [parts[word] for word in self.tokens[positions].tolist()]
        self.tokens[positions] = [each[0] for each in replacements]
        added = np.repeat(positions, [len(each) - 1 for each in replacements]) + 1
        rest = [word for each in replacements for word in each[1:]]
        self._take(np.insert(self.tokens, added, rest), added, 1)

    def join(self, positions: np.ndarray, lengths: np.ndarray, words: np.ndarray) -> None:
        """Replace runs of tokens, which do not overlap, by one word each."""
        self.tokens[positions] = words
        longest = int(lengths.max(initial=1))
        gone = [positions[lengths > step] + step for step in range(1, longest)]
        removed = np.sort(np.concatenate([positions[:0], *gone]))
        self._take(np.delete(self.tokens, removed), removed + 1, -1)

    def _take(self, tokens: np.ndarray, changes: np.ndarray, shift: int) -> None:
        """Marks move by `shift` for each of `changes` that is not after them."""
        marks = np.frombuffer(self._marks, np.int32)
        marks += shift * changes.searchsorted(marks, side="right").astype(np.int32)
        self._tokens = array("i", tokens.tobytes())
