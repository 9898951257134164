"""Where a word or a phrase stands in the text, with what is round it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.ranking import how_many
from engine.text.corpus import Corpus
from engine.text.scripts import RUN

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
        passage = int(self.passages[index])
        line = self.corpus.line(passage)
        places = places_in(self.corpus, line, self.words)
        if not places:
            return Aligned("", "", line)
        begin, end = places[min(len(places) - 1, index - int(self.passages.searchsorted(passage)))]
        return Aligned(line[:begin], line[begin:end], line[end:])


def concordance(corpus: Corpus, typed: str) -> Concordance:
    """Rare words and stop words are found too, and several words where they stand together."""
    tokeniser = corpus.tokeniser
    typed = typed.strip()
    readings = [typed], [tokeniser.fold(typed)], tokeniser.words(typed)
    if not readings[-1] and typed not in corpus.words:
        raise UserError(tr("Type a word."))
    for words in readings:
        if all(word in corpus.words for word in words):
            rows = [corpus.words.index(word) for word in words]
            positions = np.flatnonzero(corpus.tokens[: len(corpus) - len(rows) + 1] == rows[0])
            for step, row in enumerate(rows[1:], 1):
                positions = positions[corpus.tokens[positions + step] == row]
            if len(rows) > 1:
                positions = positions[within_sentences(corpus, positions, len(rows))]
            if len(positions):
                return Concordance(corpus, tuple(words), positions)
    if other := next((w for w in corpus.words if w.lower() == typed.lower() and w != typed), None):
        return concordance(corpus, other)
    raise UserError(tr("“{word}” {reason}.").format(word=typed, reason=tr("is not in the text")))


def passages_with(corpus: Corpus, typed: str, top: int) -> tuple[list[tuple[str, str]], int]:
    """The document and text of the first `top` passages with a word, and how many it has."""
    found = concordance(corpus, typed).distinct_passages
    shown = found[: how_many(top, len(found))].tolist()
    return [(corpus.title_at(passage), corpus.line(passage)) for passage in shown], len(found)


def within_sentences(corpus: Corpus, positions: np.ndarray, length: int) -> np.ndarray:
    """Whether so many words from each position stay in one sentence."""
    ends = corpus.starts[corpus.starts.searchsorted(positions.astype(np.int32), side="right")]
    return positions + length <= ends


def places_in(corpus: Corpus, line: str, words: Sequence[str]) -> list[tuple[int, int]]:
    """Where consecutive words stand in the line of a passage."""
    tokeniser = corpus.tokeniser
    count = len(words)
    sought = "".join(words)
    spans = tokeniser.spans(line)
    places = [
        (spans[at][1], spans[at + count - 1][2])
        for at in range(len(spans) - count + 1)
        if all(spans[at + step][0] == word for step, word in enumerate(words))
    ]
    if not places and RUN.search(sought):  # out of context, such a line may be cut another way
        at = -1
        while (at := line.find(sought, at + 1)) >= 0:
            places.append((at, at + len(sought)))
    return places
