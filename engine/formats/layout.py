"""Telling the vector formats from each other, and from text, by the start of a file."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum

from engine.formats.source import HEAD, line_end

CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")  # bytes that text does not hold
_HEADER = re.compile(rb"\s*(\d{1,30})[ \t]+(\d{1,30})[ \t]*(\r?\n|\r|$)")
_NUMBER = re.compile(rb"[-+]?((\d+([.,]\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)
_FRACTION = re.compile(rb"\.\d|\b0,\d|\de-\d")
_SENTENCE = re.compile(".[，。！？；\ufffd]|.{40}")
_SAMPLE = 200  # lines
_SURELY_VECTORS = 5  # with this many numbers after one word, a line is no sentence


class Kind(Enum):
    TEXT = "text"
    RUN = "run"
    WORD2VEC_TEXT = "word2vec-text"  # also fastText's .vec
    WORD2VEC_BINARY = "word2vec-binary"
    GLOVE = "glove"
    PROJECTOR = "projector"  # either half of the pair
    CS224N = "cs224n"

    @property
    def is_vectors(self) -> bool:
        return self not in (Kind.TEXT, Kind.RUN)


@dataclass(frozen=True)
class Layout:
    kind: Kind
    dimensions: int = 0
    declared: tuple[int, int] | None = None  # the header's rows and dimensions
    start: int = 0  # the offset of the first row


def vector_layout(head: bytes) -> Layout | None:
    """How vectors are laid out in a file that starts so, or None if it holds none."""
    header = _HEADER.match(head)
    if header is None:
        # NUL bytes at the start mean an archive, though rows of vectors may follow.
        return None if head.count(b"\0", 0, 512) > 3 else _headerless(sample_lines(head))
    count, dimensions, start = int(header[1]), int(header[2]), header.end()
    lines = sample_lines(head, start)
    if b"\t" in header[0] and all(len(line.split()) <= 2 for line in lines):
        return _headerless(sample_lines(head))  # no header, but the first row of a table
    widths = [_width(line.split()) for line in lines]
    if dimensions and 2 * widths.count(dimensions) >= len(widths):
        return Layout(Kind.WORD2VEC_TEXT, dimensions, (count, dimensions), start)
    if (rows := _headerless(lines)) and rows.kind is Kind.GLOVE:
        return Layout(Kind.WORD2VEC_TEXT, rows.dimensions, (count, dimensions), start)
    body = head[start:]
    if dimensions and (CONTROL.search(body) or _fits_binary(body, count, dimensions)):
        return Layout(Kind.WORD2VEC_BINARY, dimensions, (count, dimensions), start)
    if len(lines) == count and 0 < dimensions <= min(widths):  # most words are phrases
        return Layout(Kind.WORD2VEC_TEXT, dimensions, (count, dimensions), start)
    return None


def sample_lines(head: bytes, start: int = 0) -> list[bytes]:
    lines = head[start:].split(line_end(head), _SAMPLE)
    if len(lines) > _SAMPLE or (len(head) >= HEAD and len(lines) > 1):
        lines.pop()  # the rest, or a line that was cut
    return [line for line in lines if line.strip()]


def is_mostly_numbers(head: bytes) -> bool:
    """Whether a file that is in no vector format seems meant to be, as a CSV of vectors is."""
    lines = sample_lines(head)
    rows = [line for line in lines if len(_FRACTION.findall(line)) >= max(2, len(line) / 30)]
    return 2 * len(rows) > len(lines)


def _width(fields: list[bytes]) -> int:
    """How many numbers end a row. Its first field is a word, even if it looks like a number."""
    numbers = map(_NUMBER.fullmatch, reversed(fields[1:]))
    return next((count for count, number in enumerate(numbers) if not number), len(fields) - 1)


def _headerless(lines: list[bytes]) -> Layout | None:
    table = [line.split() for line in lines]
    widths = [_width(fields) for fields in table]
    if not table:
        return None
    width = min(Counter(widths).items(), key=lambda item: (-item[1], -item[0]))[0]
    plain = [i for i, fields in enumerate(table) if widths[i] == width == len(fields) - 1]
    fractions = any(_FRACTION.search(b" ".join(table[i][1:])) for i in plain)
    tabbed = 2 * sum(b"\t" in line.strip() for line in lines) > len(lines)
    labels = [table[i][0] for i in plain]
    numbers = [label for label in labels if _NUMBER.fullmatch(label)]
    measured = 2 * sum(bool(_FRACTION.search(number)) for number in numbers) > len(table)
    # A stray cell such as n/a does not make words of a column of measurements.
    if len(numbers) >= 0.8 * len(table) and (measured or (tabbed and numbers == labels)):
        return Layout(Kind.PROJECTOR, width + 1)
    words = [label for label in labels if not _SENTENCE.search(label.decode(errors="replace"))]
    if width >= _SURELY_VECTORS:
        # A table's header names its columns, and makes the first of them a column of text.
        titled = tabbed and widths[0] < width and len(table[0]) > width
        vectors = 2 * len(plain) >= len(table) and not titled
    else:
        vectors = width >= 2 and fractions and not tabbed and 3 * len(words) >= 2 * len(table)
    return Layout(Kind.GLOVE, width) if vectors else None


def _fits_binary(body: bytes, count: int, dimensions: int) -> bool:
    """Whether the rows end where the file does: a few floats can all look like letters."""
    end = 0
    for _ in range(count):
        space = body.find(b" ", end)
        end = space + 1 + 4 * dimensions
        if space < 0 or end > len(body):
            return False
    return body[end:] in (b"", b"\n")
