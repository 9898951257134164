"""Text to word numbers. Python looks at each distinct piece once; NumPy handles the repeats."""

from array import array

import numpy as np

from engine.text.words import END, words_in

END_NUMBER = 0
_SLOT_BITS = 19
_KEY_BYTES = 16
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
_MIX = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ / φ, for Fibonacci hashing


class Numbering:
    """Numbers words in order of first appearance, after END.

    Each piece of text between spaces has a code. A code from 0 up is a word's number. A negative
    code ~i is a piece with several words or none, numbered `parts[bounds[i]:bounds[i + 1]]`.
    """

    def __init__(self, fold_case: bool) -> None:
        self.fold_case = fold_case
        self.numbers = {END: END_NUMBER}
        self._codes: dict[str, int] = {}  # of pieces that are not simply a word
        self._parts, self._bounds = array("i"), array("q", [0])
        # A cache of codes, keyed by a piece's bytes, which a whole block can consult at once.
        self._low, self._high = np.zeros((2, 1 << _SLOT_BITS), np.uint64)
        self._cached = np.zeros(1 << _SLOT_BITS, np.int32)

    def number(self, block: str) -> np.ndarray:
        """The numbers of the words in `block`, with END_NUMBER where a sentence ends."""
        data = b" " + block.encode(errors="replace") + b" " * _KEY_BYTES
        filled = np.frombuffer(data, np.uint8) > ord(" ")
        starts, stops = (np.flatnonzero(filled[1:] != filled[:-1]) + 1).reshape(-1, 2).T
        lengths = stops - starts
        eight_bytes_from = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
        low = eight_bytes_from[starts] & _MASKS[np.minimum(lengths, 8)]
        high = eight_bytes_from[starts + 8] & _MASKS[np.clip(lengths - 8, 0, 8)]
        slots = ((low + high * _MIX) * _MIX >> np.uint64(64 - _SLOT_BITS)).astype(np.intp)
        codes, fits = self._cached[slots], lengths <= _KEY_BYTES
        missed = np.flatnonzero((self._low[slots] != low) | (self._high[slots] != high) | ~fits)
        spans = zip(starts[missed].tolist(), stops[missed].tolist(), strict=True)
        codes[missed] = [self._piece_code(data[start:stop].decode()) for start, stop in spans]
        new = missed[fits[missed]]
        taken, first = np.unique(slots[new], return_index=True)
        new = new[first]
        self._low[taken], self._high[taken], self._cached[taken] = low[new], high[new], codes[new]
        return self.expand(codes)

    def code(self, words: list[str]) -> int:
        numbers = self.numbers
        if len(words) == 1:
            return numbers.setdefault(words[0], len(numbers))
        self._parts.extend([numbers.setdefault(word, len(numbers)) for word in words])
        self._bounds.append(len(self._parts))
        return ~(len(self._bounds) - 2)

    def expand(self, codes: np.ndarray) -> np.ndarray:
        """Replace each negative code by the numbers that it stands for."""
        grouped = codes < 0
        if not grouped.any():
            return codes
        bounds, groups = np.frombuffer(self._bounds, np.int64), ~codes[grouped]
        sizes = bounds[groups + 1] - bounds[groups]
        repeats = np.ones(len(codes), np.intp)
        repeats[grouped] = sizes
        numbers = codes.repeat(repeats)
        within = np.arange(sizes.sum()) - (sizes.cumsum() - sizes).repeat(sizes)
        parts = np.frombuffer(self._parts, np.int32)
        numbers[numbers < 0] = parts[bounds[groups].repeat(sizes) + within]
        return numbers

    def _piece_code(self, piece: str) -> int:
        if piece.isascii() and piece.isalnum():
            word = piece.lower() if self.fold_case else piece
            return self.numbers.setdefault(word, len(self.numbers))
        if piece not in self._codes:
            self._codes[piece] = self.code(words_in(piece, self.fold_case))
        return self._codes[piece]
