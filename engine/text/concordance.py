"""Where a word or a phrase stands in the text, with what is round it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.text.corpus import Corpus
from engine.text.scripts import RUN
from engine.text.tokeniser import Tokeniser

STRIP_BINS = 400


@dataclass(frozen=True)
class Aligned:
    """A passage on one line, parted at one occurrence."""

    before: str
    found: str
    after: str


@dataclass(frozen=True, eq=False)
class Concordance:
    """Every occurrence of some consecutive words. Its lines are made as they are asked for."""

    corpus: Corpus
    words: tuple[str, ...]
    positions: np.ndarray  # in the tokens, ascending

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def passages(self) -> np.ndarray:
        """The passage of each occurrence."""
        return self.corpus.passages.at(self.positions)

    @cached_property
    def distinct_passages(self) -> np.ndarray:
        return self.passages[np.diff(self.passages, prepend=-1) > 0]

    @cached_property
    def strip(self) -> np.ndarray:
        """How many occurrences there are in each of some equal parts of the text."""
        bins = min(STRIP_BINS, len(self.corpus))
        return np.bincount(self.positions * bins // len(self.corpus), minlength=bins)

    def aligned(self, index: int) -> Aligned:
        """The passage of an occurrence, parted where that occurrence stands."""
        passage = int(self.passages[index])
        line = self.corpus.line(passage)
        places = places_in(self.corpus.tokeniser, line, self.words)
        if not places:
            return Aligned("", "", line)
        earlier_in_passage = index - int(self.passages.searchsorted(passage))
        begin, end = places[min(earlier_in_passage, len(places) - 1)]
        return Aligned(line[:begin], line[begin:end], line[end:])


def concordance(corpus: Corpus, typed: str) -> Concordance:
    """Every occurrence of a word or a phrase. Rare words and stop words are found too."""
    tokeniser = corpus.tokeniser
    typed = typed.strip()
    as_split = tokeniser.words(typed)
    if not as_split and typed not in corpus.words:
        raise UserError(tr("Type a word."))

    # Try it as typed, then folded, then split into words, and last in another case.
    for words in [typed], [tokeniser.fold(typed)], as_split:
        if all(word in corpus.words for word in words):
            positions = _occurrences(corpus, words)
            if len(positions):
                return Concordance(corpus, tuple(words), positions)
    for word in corpus.words:
        if word.lower() == typed.lower() and word != typed:
            return concordance(corpus, word)
    raise UserError(tr("“{word}” {reason}.").format(word=typed, reason=tr("is not in the text")))


def _occurrences(corpus: Corpus, words: list[str]) -> np.ndarray:
    """The positions at which these words begin, one after another within a sentence."""
    rows = [corpus.words.index(word) for word in words]
    possible_starts = corpus.tokens[: max(0, len(corpus) - len(rows) + 1)]
    positions = np.flatnonzero(possible_starts == rows[0])
    for step, row in enumerate(rows[1:], 1):
        positions = positions[corpus.tokens[positions + step] == row]
    if len(rows) > 1:
        positions = positions[within_sentences(corpus, positions, len(rows))]
    return positions


def within_sentences(corpus: Corpus, positions: np.ndarray, length: int) -> np.ndarray:
    """Whether so many words from each position stay in one sentence."""
    next_sentences = corpus.starts.searchsorted(positions.astype(np.int32), side="right")
    return positions + length <= corpus.starts[next_sentences]


def places_in(tokeniser: Tokeniser, line: str, words: Sequence[str]) -> list[tuple[int, int]]:
    """Where consecutive words stand in the line of a passage."""
    spans = tokeniser.spans(line)
    line_words = [word for word, _, _ in spans]
    wanted = list(words)
    places = []
    for first in range(len(spans) - len(wanted) + 1):
        stop = first + len(wanted)
        if line_words[first:stop] == wanted:
            _, begin, _ = spans[first]
            _, _, end = spans[stop - 1]
            places.append((begin, end))

    # Out of context, a line without spaces may be cut another way, so look for the letters.
    letters = "".join(words)
    if not places and RUN.search(letters):
        begin = line.find(letters)
        while begin >= 0:
            places.append((begin, begin + len(letters)))
            begin = line.find(letters, begin + 1)
    return places
