"""The start of a file, with what the formats of vectors need to know of it."""

import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from engine.formats.source import HEAD, line_end

_HEADER = re.compile(rb"\s*(\d{1,30})[ \t]+(\d{1,30})[ \t]*(\r?\n|\r|$)")
_NUMBER = re.compile(rb"[-+]?((\d+([.,]\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)
_FRACTION = re.compile(rb"\.\d|\b0,\d|\de-\d")
_SENTENCE = re.compile(".[，。！？；\ufffd]|.{40}")
_SAMPLE = 200  # lines
_SURELY_VECTORS = 5  # with this many numbers after one word, a line is no sentence


class BareRows(NamedTuple):
    """Rows of numbers in text, as they are understood without a header."""

    named: bool  # whether each begins with its word
    dimensions: int


class Head:
    """The first bytes of a file, unzipped."""

    def __init__(self, data: bytes, expected: bool = False) -> None:
        """Less evidence is asked for where vectors are `expected`."""
        self.data = data
        self._expected = expected
        self.declared: tuple[int, int] | None = None  # a header's rows and dimensions
        self.start = 0  # where the rows begin
        if header := _HEADER.match(data):
            after = _sample_lines(data, header.end())
            # Two numbers with a tab between them may be the first row of a table.
            if b"\t" not in header[0] or any(len(line.split()) > 2 for line in after):
                self.declared = (int(header[1]), int(header[2]))
                self.start = header.end()

    @cached_property
    def lines(self) -> list[bytes]:
        """The first whole lines after any header."""
        return _sample_lines(self.data, self.start)

    @cached_property
    def widths(self) -> list[int]:
        """How many numbers end each of `lines`."""
        return [_width(line.split()) for line in self.lines]

    @cached_property
    def bare_rows(self) -> BareRows | None:
        """NUL bytes at the start mean an archive, though rows of vectors may follow."""
        archive = not self.declared and self.data.count(b"\0", 0, 512) > 3
        return (
            None
            if archive or not self.lines
            else _bare_rows(self.lines, self.widths, self._expected)
        )

    @cached_property
    def text_width(self) -> int:
        """The dimensions of the rows under a header, if they are plainly text; or else 0."""
        dimensions = self.declared[1] if self.declared else 0
        if dimensions and 2 * self.widths.count(dimensions) >= len(self.widths):
            return dimensions
        return self.bare_rows.dimensions if self.bare_rows and self.bare_rows.named else 0

    @property
    def is_mostly_numbers(self) -> bool:
        """Whether a file in no format of vectors seems meant to be, as a CSV of vectors is."""
        rows = [
            line for line in self.lines if len(_FRACTION.findall(line)) >= max(2, len(line) / 30)
        ]
        return 2 * len(rows) > len(self.lines)


def _sample_lines(head: bytes, start: int = 0) -> list[bytes]:
    lines = head[start:].split(line_end(head), _SAMPLE)
    if len(lines) > _SAMPLE or (len(head) >= HEAD and len(lines) > 1):
        lines.pop()  # the rest, or a line that was cut
    return [line for line in lines if line.strip()]


def _width(fields: list[bytes]) -> int:
    """How many numbers end a row. Its first field is a word, even if it looks like a number."""
    numbers = map(_NUMBER.fullmatch, reversed(fields[1:]))
    return next((count for count, number in enumerate(numbers) if not number), len(fields) - 1)


def _bare_rows(lines: list[bytes], widths: list[int], expected: bool) -> BareRows | None:
    table = [line.split() for line in lines]
    width = min(Counter(widths).items(), key=lambda item: (-item[1], -item[0]))[0]
    plain = [i for i, fields in enumerate(table) if widths[i] == width == len(fields) - 1]
    fractions = any(_FRACTION.search(b" ".join(table[i][1:])) for i in plain)
    tabbed = 2 * sum(b"\t" in line.strip() for line in lines) > len(lines)
    labels = [table[i][0] for i in plain]
    numbers = [label for label in labels if _NUMBER.fullmatch(label)]
    measured = 2 * sum(bool(_FRACTION.search(number)) for number in numbers) > len(table)
    # The first column is numbers too, even if a few of its cells say n/a.
    if len(numbers) >= 0.8 * len(table) and (measured or (tabbed and numbers == labels)):
        return BareRows(False, width + 1)
    words = [label for label in labels if not _SENTENCE.search(label.decode(errors="replace"))]
    if width >= _SURELY_VECTORS:
        # A table's header names its columns, and makes the first of them a column of text.
        titled = tabbed and widths[0] < width and len(table[0]) > width
        vectors = 2 * len(plain) >= len(table) and not titled
    else:
        # With tabs it could be a table of short texts and their scores.
        scored = tabbed and not (
            len(plain) == len(table) and (expected or all(map(bytes.isalpha, labels)))
        )
        vectors = width >= 2 and fractions and not scored and 3 * len(words) >= 2 * len(table)
    return BareRows(True, width) if vectors else None
