"""Counting the words of texts, and putting them in order."""

from array import array
from collections.abc import Iterator

import numpy as np

from engine.base import limits
from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress
from engine.text import chinese, layout
from engine.text.corpus import Corpus
from engine.text.options import Reading
from engine.text.pieces import END_NUMBER, Numbering
from engine.text.stop_words import stop_set
from engine.text.words import normalise

CHUNK = 1 << 18  # tokens renumbered at once


class CorpusBuilder:
    """Takes texts one after another, and makes one corpus of them."""

    def __init__(self, name: str, reading: Reading) -> None:
        self.name, self.reading = name, reading
        self.numbering = Numbering(reading.fold_case)
        self.segmenter = chinese.Segmenter()
        self.stream = array("i")  # word numbers, with END_NUMBER after each sentence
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
            self._append(self.numbering.number(layout.mark_breaks(block, lines_end)))
            progress(done)
        self.stream.append(END_NUMBER)
        return lines_end

    def finish(self) -> Corpus:
        if not self.tokens:
            message = tr("There are no words in {name}. Type or open a text that has some.")
            raise UserError(message.format(name=self.name))
        if self.segmenter.made:
            self._unglue()
        counts = self._counts()
        words = list(self.numbering.numbers)
        stopped = self._stopped(words)
        order = np.lexsort((-counts, stopped))  # stable, so ties stay in order of appearance
        order = order[order != END_NUMBER]
        tokens, starts = self._renumber(order)
        ordered = tuple(np.array(words, object)[order])
        return Corpus(
            self.name,
            ordered,
            counts[order],
            tokens,
            starts,
            int(stopped[order].sum()),
            self.reading,
        )

    def _append(self, numbers: np.ndarray) -> None:
        self.tokens += int(np.count_nonzero(numbers))
        if self.tokens > limits.TOKENS:
            message = tr("{name} has more than {limit:,} words. Open a part of it.")
            raise UserError(message.format(name=self.name, limit=limits.TOKENS))
        if len(self.numbering.numbers) - 1 > limits.VOCABULARY:
            message = tr("{name} has more than {limit:,} different words. Open a part of it.")
            raise UserError(message.format(name=self.name, limit=limits.VOCABULARY))
        self.stream.frombytes(numbers.tobytes())

    def _chunks(self) -> Iterator[np.ndarray]:
        stream = np.frombuffer(self.stream, np.int32)
        return (stream[start : start + CHUNK] for start in range(0, len(stream), CHUNK))

    def _counts(self) -> np.ndarray:
        counts = np.zeros(len(self.numbering.numbers), np.int64)
        for chunk in self._chunks():
            np.add.at(counts, chunk, 1)
        return counts

    def _unglue(self) -> None:
        """Rewrite the stream, numbering the words afresh to keep them in order of appearance."""
        words = list(self.numbering.numbers)
        glued = self.segmenter.glued(dict(zip(words, self._counts().tolist(), strict=True)))
        self.numbering, stream = Numbering(self.reading.fold_case), array("i")
        codes = np.array([self.numbering.code(glued.get(word, [word])) for word in words], np.int32)
        for chunk in self._chunks():
            stream.frombytes(self.numbering.expand(codes[chunk]).tobytes())
        self.stream = stream

    def _stopped(self, words: list[str]) -> np.ndarray:
        stops = stop_set(self.reading.stop_words)
        if not stops:
            return np.zeros(len(words), bool)
        return np.array([normalise(word) in stops for word in words])

    def _renumber(self, order: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tokens and sentence starts. The tokens are written over the stream, as it is read."""
        rank = np.zeros(len(self.numbering.numbers), np.int32)
        rank[order] = np.arange(len(order))
        tokens = np.frombuffer(self.stream, np.int32)
        starts, length = [np.zeros(1, np.int32)], 0
        for chunk in self._chunks():
            ends = np.flatnonzero(chunk == END_NUMBER)
            starts.append((length + ends - np.arange(len(ends))).astype(np.int32))
            ranked = rank[chunk[chunk != END_NUMBER]]
            tokens[length : length + len(ranked)] = ranked
            length += len(ranked)
        every = np.concatenate(starts)
        return tokens[:length], every[np.diff(every, prepend=np.int32(-1)) > 0]
