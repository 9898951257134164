"""Text to word numbers. Python looks at each distinct piece once; NumPy handles the repeats."""

import re
from array import array
from itertools import accumulate, pairwise

import numpy as np

from engine.text.scripts import HAN, KANA, WRAP, ScriptConventions
from engine.text.tokeniser import END, Tokeniser

END_NUMBER = 0
_SLOT_BITS = 19
_KEY_BYTES = 16
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
_MIX = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ / φ, for Fibonacci hashing
# In a text that its writer has split, a whole clause on a line of its own was left unsplit.
_CLAUSE = re.compile(rf"^\S*?(?:[{HAN}]{{5}}|[{HAN}{KANA}]{{9}})\S*+$", re.MULTILINE)


class Numbering:
    """Numbers words in order of first appearance, after END.

    Each piece of text between spaces has a code. A code from 0 up is a word's number. A negative
    code ~i is any other piece: its words and sentence ends are `parts[bounds[i]:bounds[i + 1]]`,
    and `places` says where in the piece each of them is.
    """

    def __init__(self, tokeniser: Tokeniser) -> None:
        self.tokeniser = tokeniser
        self.conventions = ScriptConventions()
        self.numbers = {END: END_NUMBER}
        self.made: set[str] = set()  # the words that jieba made
        self._codes: dict[bytes, int] = {}  # of pieces that are not simply a word
        self._parts = array("i")
        self._places = array("i")
        self._bounds = array("q", [0])
        # A cache of codes, keyed by a piece's bytes, which a whole block can consult at once.
        self._low, self._high = np.zeros((2, 1 << _SLOT_BITS), np.uint64)
        self._cached = np.zeros(1 << _SLOT_BITS, np.int32)

    def adopt(self, conventions: ScriptConventions) -> None:
        """Go on with a text whose writer has these habits."""
        if conventions != self.conventions:
            self.conventions = conventions
            self._codes = {}
            self._low[:] = 0

    def number(
        self, block: bytes, breaks: np.ndarray, wrapped: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of the words in `block`, with END_NUMBER where a sentence ends.

        With them come their offsets in the block. `breaks` are further ends, between pieces.
        """
        data = b" " + block + b" " * _KEY_BYTES
        filled = np.frombuffer(data, np.uint8) > ord(" ")
        segmenting = self.tokeniser.split == "words" and not block.isascii()
        if segmenting and wrapped and not self.conventions.spaced:
            for begin, end in _byte_spans(WRAP, data):
                filled[begin:end] = True
        starts, stops = (np.flatnonzero(filled[1:] != filled[:-1]) + 1).reshape(-1, 2).T
        codes = self._look_up(data, starts, stops)
        if segmenting and self.conventions.spaced:
            for begin, end in _byte_spans(_CLAUSE, block):
                if (index := starts.searchsorted(begin + 1)) < len(starts) and stops[
                    index
                ] == end + 1:
                    codes[index] = self._code(
                        block[begin:end].decode(),
                        ScriptConventions(False, self.conventions.japanese),
                    )
        before = starts.searchsorted(breaks + 1)
        return self._expand(
            np.insert(codes, before, END_NUMBER), np.insert(starts - 1, before, breaks)
        )

    def _look_up(self, data: bytes, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        lengths = stops - starts
        eight_bytes_from = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
        low = eight_bytes_from[starts] & _MASKS[np.minimum(lengths, 8)]
        high = eight_bytes_from[starts + 8] & _MASKS[np.clip(lengths - 8, 0, 8)]
        slots = ((low + high * _MIX) * _MIX >> np.uint64(64 - _SLOT_BITS)).astype(np.intp)
        codes = self._cached[slots]
        fits = lengths <= _KEY_BYTES
        missed = np.flatnonzero((self._low[slots] != low) | (self._high[slots] != high) | ~fits)
        spans = zip(starts[missed].tolist(), stops[missed].tolist(), strict=True)
        codes[missed] = [self._piece_code(data[start:stop]) for start, stop in spans]
        new = missed[fits[missed]]
        taken, first = np.unique(slots[new], return_index=True)
        new = new[first]
        self._low[taken] = low[new]
        self._high[taken] = high[new]
        self._cached[taken] = codes[new]
        return codes

    def _expand(self, codes: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Replace each negative code by the numbers that it stands for."""
        grouped = codes < 0
        if not grouped.any():
            return codes, offsets
        bounds = np.frombuffer(self._bounds, np.int64)
        groups = ~codes[grouped]
        sizes = bounds[groups + 1] - bounds[groups]
        repeats = np.ones(len(codes), np.intp)
        repeats[grouped] = sizes
        numbers = codes.repeat(repeats)
        offsets = offsets.repeat(repeats)
        within = np.arange(sizes.sum()) - (sizes.cumsum() - sizes).repeat(sizes)
        inside = numbers < 0
        entries = bounds[groups].repeat(sizes) + within
        numbers[inside] = np.frombuffer(self._parts, np.int32)[entries]
        offsets[inside] += np.frombuffer(self._places, np.int32)[entries]
        return numbers, offsets

    def _piece_code(self, piece: bytes) -> int:
        if piece.isalnum():
            return self.numbers.setdefault(self.tokeniser.fold(piece.decode()), len(self.numbers))
        if piece not in self._codes:
            self._codes[piece] = self._code(piece.decode(), self.conventions)
        return self._codes[piece]

    def _code(self, piece: str, conventions: ScriptConventions) -> int:
        numbers = self.numbers
        found = self.tokeniser.scan(piece, conventions, self.made)
        if len(found) == 1 and found[0][0] != END:
            return numbers.setdefault(found[0][0], len(numbers))
        self._parts.extend([numbers.setdefault(word, len(numbers)) for word, _, _ in found])
        # An opening quotation mark belongs with the first word.
        starts = [
            start if index or word == END else 0 for index, (word, start, _) in enumerate(found)
        ]
        self._places.extend(_in_bytes(piece, starts))
        self._bounds.append(len(self._parts))
        return ~(len(self._bounds) - 2)


def _in_bytes(text: str, places: list[int]) -> list[int]:
    """Ascending places in a string, as offsets in its UTF-8."""
    if text.isascii():
        return places
    return list(accumulate(len(text[a:b].encode()) for a, b in pairwise([0, *places])))


def _byte_spans(pattern: re.Pattern[str], data: bytes) -> list[tuple[int, int]]:
    text = data.decode()
    edges = _in_bytes(text, [edge for found in pattern.finditer(text) for edge in found.span()])
    return list(zip(edges[::2], edges[1::2], strict=True))
