"""Reading files whose rows begin with their word: word2vec text and binary, GloVe, fastText."""

import re
from pathlib import Path

import numpy as np

from engine.errors import UserError
from engine.formats import source
from engine.formats.collector import SURPLUS, Collector, refuse_past_limits
from engine.formats.layout import Layout
from engine.formats.text_rows import batches, parse_rows
from engine.i18n import tr
from engine.progress import Progress
from engine.vectors import Vectors

_CONTROL = re.compile(rb"[\x00-\x1f]")
_SECOND_WORD = re.compile(rb"[^\x00- ]+ ")


def read_text_rows(path: Path, layout: Layout, limit: int | None, progress: Progress) -> Vectors:
    rows = _collector(path, layout, limit)
    header = layout.declared is not None
    for lines in source.lines(path, progress):
        for batch in batches(lines, layout.dimensions):
            if header:
                batch, header = batch[1:], False
            if batch:
                words, block, long = parse_rows(batch, layout.dimensions)
                before = rows.rows
                rows.add(words, block)
                for row in (before + index + 1 for index in long if before + index < rows.rows):
                    rows.note(SURPLUS, row=row)
        if rows.stopped:
            break
    return rows.finish(layout.declared)


def read_binary_rows(path: Path, layout: Layout, limit: int | None, progress: Progress) -> Vectors:
    size = 4 * layout.dimensions
    if size > source.CHUNK:
        raise _misaligned(path)
    rows = _collector(path, layout, limit)
    buffer, at, previous = b"", layout.start, b""
    newlines = None  # whether each row ends with one, as the C tool's do
    for chunk in source.chunks(path, progress):
        buffer += chunk
        words, vectors = [], []
        while 0 <= (space := buffer.find(b" ", at)) < len(buffer) - size:
            word = buffer[at:space]
            if newlines is None and previous:
                newlines = word[:1] == b"\n"
            if word[:1] != b"\n" and (newlines or (not word.isascii() and _adrift(word, previous))):
                raise _misaligned(path)
            at = space + 1 + size
            previous = buffer[space + 1 : at]
            words.append(word.lstrip(b"\n"))
            vectors.append(previous)
        buffer, at = buffer[at:], 0
        if len(buffer) > 2 * source.CHUNK:
            raise _misaligned(path)
        rows.add(words, np.frombuffer(b"".join(vectors), "<f4").reshape(-1, layout.dimensions))
        if rows.stopped:
            break
    if buffer.strip():
        rows.add([None], np.zeros((1, layout.dimensions), np.float32))
    return rows.finish(layout.declared)


def _collector(path: Path, layout: Layout, limit: int | None) -> Collector:
    if layout.declared:
        count = min(layout.declared[0], limit or layout.declared[0])
        if count * layout.dimensions <= path.stat().st_size:  # else the header may well be lying
            refuse_past_limits(path.name, count, layout.dimensions)
    return Collector(path.name, layout.dimensions, limit)


def _adrift(word: bytes, previous: bytes) -> bool:
    """Whether a word is really the end of the vector before it, which was then misread too."""
    if not previous or _is_utf8(word):
        return False
    second_word = _SECOND_WORD.match(previous)
    return bool(_CONTROL.search(word) or (second_word and _is_utf8(second_word[0])))


def _is_utf8(word: bytes) -> bool:
    return word.decode(errors="ignore").encode() == word


def _misaligned(path: Path) -> UserError:
    message = tr(
        "{name} starts as word2vec binary, but its rows do not fit its header. "
        "It is damaged, its numbers are not 32-bit, or its words hold spaces. "
        "Get a fresh copy, or export it as text."
    )
    return UserError(message.format(name=path.name))
