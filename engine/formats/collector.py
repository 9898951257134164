"""Gathering the rows of a vector file, with a count of all that is left out or repaired."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from engine.base import limits
from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.formats.format import ReadRequest
from engine.vectors.table import WordVectors

UNREADABLE = mark("Rows left out as incomplete or unreadable: {count:,}. The first is row {row:,}.")
SURPLUS = mark(
    "Words that end in a number, perhaps from a row that is too long: {count:,}. "
    "The first is in row {row:,}."
)
ESCAPED = mark(
    "Words that are not UTF-8, shown with their bad bytes escaped: {count:,}. The first is "
    "“{word}”. If the file has another encoding, save it as UTF-8."
)
_NAMELESS = mark("Rows left out for having no word: {count:,}. The first is row {row:,}.")
_REPEATED = mark("Repeated words, kept only the first time: {count:,}. The first is “{word}”.")
_NOT_FINITE = mark("Rows left out for holding NaN or infinity: {count:,}. The first is “{word}”.")
_ZERO = mark("Words whose vector is all zeros, with no cosine: {count:,}. The first is “{word}”.")


class Collector:
    """Grows with the rows that really arrive, so that a lying header allocates nothing."""

    def __init__(self, name: str, dimensions: int, limit: int | None) -> None:
        self.name = name
        self.dimensions = dimensions
        self.limit = limit
        self.rows = 0  # met so far, kept or not
        self.stopped = False  # at the limit, with rows to spare
        self.problems: Counter[str] = Counter()
        self._examples: dict[str, tuple[int, str]] = {}
        self._words: dict[str, None] = {}
        self._matrix = np.empty((0, dimensions), np.float32)

    @classmethod
    def for_order(cls, request: ReadRequest) -> "Collector":
        """Refuses at once a file whose header puts it past the limits."""
        path = request.path
        layout = request.layout
        if layout.declared:
            count = min(layout.declared[0], request.limit or layout.declared[0])
            if count * layout.dimensions <= path.stat().st_size:  # else the header may be lying
                refuse_past_limits(path.name, count, layout.dimensions)
        return cls(path.name, layout.dimensions, request.limit)

    def add(self, words: Sequence[bytes | str | None], block: np.ndarray) -> None:
        """Take a row of `block` for each word. None stands for a row that could not be read."""
        not_finite = set(np.flatnonzero(~np.isfinite(block).all(axis=1)).tolist())
        zero = set(np.flatnonzero(~block.any(axis=1)).tolist())
        known = self._words
        start = len(self._words)
        kept = []
        for index, word in enumerate(words):
            if len(known) == self.limit:
                self.stopped = True
                break
            self.rows += 1
            if isinstance(word, bytes):
                try:
                    word = word.decode()
                except UnicodeDecodeError as error:
                    word = error.object.decode(errors="backslashreplace")
                    self.note(ESCAPED, word)
            if not word:
                self.note(UNREADABLE if word is None else _NAMELESS)
            elif word in known:
                self.note(_REPEATED, word)
            elif index in not_finite:
                self.note(_NOT_FINITE, word)
            else:
                known[word] = None
                kept.append(index)
                if index in zero:
                    self.note(_ZERO, word)
        refuse_past_limits(self.name, len(known), self.dimensions)
        if len(known) > len(self._matrix):
            self._matrix.resize((len(known) * 5 // 4, self.dimensions), refcheck=False)
        self._matrix[start : len(known)] = block if len(kept) == len(block) else block[kept]

    def note(self, problem: str, word: str = "", row: int | None = None) -> None:
        self.problems[problem] += 1
        self._examples.setdefault(problem, (row or self.rows, word[:60]))

    def finish(self, declared: tuple[int, int] | None, notices: Sequence[str] = ()) -> WordVectors:
        notices = list(notices)
        if self.stopped:
            notices.append(first_words_notice(len(self._words)))
        elif declared and declared[0] != self.rows:
            message = tr("Rows that the header promises: {declared:,}. Rows found: {count:,}.")
            notices.append(message.format(declared=declared[0], count=self.rows))
        if declared and declared[1] != self.dimensions:
            message = tr("Dimensions in the header: {declared:,}. In the rows, as used: {count:,}.")
            notices.append(message.format(declared=declared[1], count=self.dimensions))
        for problem, (row, word) in self._examples.items():
            notices.append(tr(problem).format(count=self.problems[problem], row=row, word=word))
        if not self._words:
            message = tr("{name} holds no usable vectors. Get a fresh copy.")
            raise UserError(" ".join([message.format(name=self.name), *notices]))
        self._matrix.resize((len(self._words), self.dimensions), refcheck=False)
        return WordVectors(tuple(self._words), self._matrix, notices=notices)


def first_words_notice(count: int) -> str:
    return tr("Only the first words were read, as asked: {count:,}.").format(count=count)


def refuse_past_limits(name: str, rows: int, dimensions: int) -> None:
    most = min(limits.VOCABULARY, limits.PARAMETERS // max(dimensions, 1))
    if rows > most:
        message = tr("{name} is too large to open whole. Read its first {most:,} words, or fewer.")
        raise UserError(message.format(name=name, most=most))
