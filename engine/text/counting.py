"""Text to numbers. Python looks at each distinct piece once; NumPy handles the occurrences."""

from array import array
from collections.abc import Iterator

import numpy as np

from engine import limits
from engine.corpus import Corpus
from engine.errors import UserError
from engine.i18n import tr
from engine.progress import Progress
from engine.text import chinese, layout
from engine.text.options import Reading
from engine.text.stop_words import stop_set
from engine.text.words import END, normalise, words_in

CHUNK = 1 << 18  # tokens renumbered at once
END_CODE = 0


class Codes(dict[str, int]):
    """The code of each piece of text between spaces, worked out when the piece is first met.

    A code from 0 up is a word's number, in order of first appearance; 0 is END. A negative code
    ~i is a piece with several words or none, whose numbers are `parts[bounds[i]:bounds[i + 1]]`.
    """

    def __init__(self, fold_case: bool) -> None:
        self.fold_case = fold_case
        self.numbers = {END: END_CODE}
        self.parts, self.bounds = array("i"), array("q", [0])

    def __missing__(self, piece: str) -> int:
        code = self[piece] = self.code(words_in(piece, self.fold_case))
        return code

    def code(self, words: list[str]) -> int:
        numbers = self.numbers
        if len(words) == 1:
            return numbers.setdefault(words[0], len(numbers))
        self.parts.extend([numbers.setdefault(word, len(numbers)) for word in words])
        self.bounds.append(len(self.parts))
        return ~(len(self.bounds) - 2)

    def expand(self, codes: np.ndarray) -> np.ndarray:
        """Replace each negative code by the numbers that it stands for."""
        grouped = codes < 0
        if not grouped.any():
            return codes
        bounds, groups = np.frombuffer(self.bounds, np.int64), ~codes[grouped]
        sizes = bounds[groups + 1] - bounds[groups]
        repeats = np.ones(len(codes), np.intp)
        repeats[grouped] = sizes
        numbers = codes.repeat(repeats)
        within = np.arange(sizes.sum()) - (sizes.cumsum() - sizes).repeat(sizes)
        parts = np.frombuffer(self.parts, np.int32)
        numbers[numbers < 0] = parts[bounds[groups].repeat(sizes) + within]
        return numbers


class CorpusBuilder:
    """Takes texts one after another, and makes one corpus of them."""

    def __init__(self, name: str, reading: Reading) -> None:
        self.name, self.reading = name, reading
        self.codes = Codes(reading.fold_case)
        self.segmenter = chinese.Segmenter()
        self.stream = array("i")  # word numbers, with END_CODE after each sentence
        self.tokens = 0

    def add(self, text: str, progress: Progress) -> bool:
        """Returns whether lines were taken to end sentences."""
        sample = layout.sample(text)
        lines_end = self.reading.lines_end_sentences
        if lines_end is None:
            lines_end = not layout.is_wrapped(sample)
        spaced = chinese.is_spaced(sample)
        for block, done in layout.blocks(text):
            block = self.segmenter.space(block, spaced, wrapped=not lines_end)
            pieces = layout.mark_breaks(block, lines_end).split()
            codes = np.fromiter(map(self.codes.__getitem__, pieces), np.int32, len(pieces))
            self._append(self.codes.expand(codes))
            progress(done)
        self.stream.append(END_CODE)
        return lines_end

    def finish(self) -> Corpus:
        if not self.tokens:
            message = tr("There are no words in {name}. Type or open a text that has some.")
            raise UserError(message.format(name=self.name))
        self.codes.clear()
        if self.segmenter.made:
            self._unglue_names()
        counts = self._counts()
        words = list(self.codes.numbers)
        stopped = self._stopped(words)
        order = np.lexsort((-counts, stopped))  # stable, so ties stay in order of appearance
        order = order[order != END_CODE]
        tokens, starts = self._renumber(order)
        ordered = tuple(np.array(words, object)[order])
        return Corpus(self.name, ordered, counts[order], tokens, starts, int(stopped[order].sum()))

    def _append(self, numbers: np.ndarray) -> None:
        self.tokens += int(np.count_nonzero(numbers))
        if self.tokens > limits.TOKENS:
            message = tr("{name} has more than {limit:,} words. Open a part of it.")
            raise UserError(message.format(name=self.name, limit=limits.TOKENS))
        if len(self.codes.numbers) - 1 > limits.VOCABULARY:
            message = tr("{name} has more than {limit:,} different words. Open a part of it.")
            raise UserError(message.format(name=self.name, limit=limits.VOCABULARY))
        self.stream.frombytes(numbers.tobytes())

    def _chunks(self) -> Iterator[np.ndarray]:
        stream = np.frombuffer(self.stream, np.int32)
        return (stream[start : start + CHUNK] for start in range(0, len(stream), CHUNK))

    def _counts(self) -> np.ndarray:
        counts = np.zeros(len(self.codes.numbers), np.int64)
        for chunk in self._chunks():
            np.add.at(counts, chunk, 1)
        return counts

    def _unglue_names(self) -> None:
        """Rewrite the stream, numbering the words afresh to keep them in order of appearance."""
        words = list(self.codes.numbers)
        glued = self.segmenter.glued_names(dict(zip(words, self._counts().tolist(), strict=True)))
        self.codes, stream = Codes(self.reading.fold_case), array("i")
        codes = np.array([self.codes.code(glued.get(word, [word])) for word in words], np.int32)
        for chunk in self._chunks():
            stream.frombytes(self.codes.expand(codes[chunk]).tobytes())
        self.stream = stream

    def _stopped(self, words: list[str]) -> np.ndarray:
        stops = stop_set(self.reading.stop_words)
        if not stops:
            return np.zeros(len(words), bool)
        return np.array([normalise(word) in stops for word in words])

    def _renumber(self, order: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tokens and sentence starts. The tokens are written over the stream, as it is read."""
        rank = np.zeros(len(self.codes.numbers), np.int32)
        rank[order] = np.arange(len(order))
        tokens = np.frombuffer(self.stream, np.int32)
        starts, length = [np.zeros(1, np.int32)], 0
        for chunk in self._chunks():
            ends = np.flatnonzero(chunk == END_CODE)
            starts.append((length + ends - np.arange(len(ends))).astype(np.int32))
            ranked = rank[chunk[chunk != END_CODE]]
            tokens[length : length + len(ranked)] = ranked
            length += len(ranked)
        every = np.concatenate(starts)
        return tokens[:length], every[np.diff(every, prepend=np.int32(-1)) > 0]
