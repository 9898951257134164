"""word2vec's binary format: a header, then each word, a space and its float32 numbers."""

import re
from pathlib import Path

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.formats import source
from engine.formats.collector import Collector
from engine.formats.format import Format, Layout, ReadRequest
from engine.formats.head import Head
from engine.vectors.table import WordVectors

_NOT_IN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_CONTROL = re.compile(rb"[\x00-\x1f]")
_SECOND_WORD = re.compile(rb"[^\x00- ]+ ")
_WRITTEN_NUMBERS = re.compile(rb"[-+\d.,;|eE\s\"\[\]]*")


def _knows(head: Head) -> Layout | None:
    if not head.declared or not head.declared[1] or head.text_width:
        return None
    body = head.data[head.start :]
    binary = _NOT_IN_TEXT.search(body) or _fits(body, *head.declared)
    return Layout(head.declared[1], head.declared, head.start) if binary else None


def _fits(body: bytes, count: int, dimensions: int) -> bool:
    """Whether the rows end where the file does. A few floats can all look like letters."""
    end = 0
    written = True
    for _ in range(count):
        space = body.find(b" ", end)
        end = space + 1 + 4 * dimensions
        if space < 0 or end > len(body):
            return False
        written = written and bool(_WRITTEN_NUMBERS.fullmatch(body, space, end))
    return body[end:] in (b"", b"\n") and not written


def _read(request: ReadRequest) -> WordVectors:
    path = request.path
    layout = request.layout
    progress = request.progress
    size = 4 * layout.dimensions
    if size > source.CHUNK:
        raise _misaligned(path)
    rows = Collector.for_order(request)
    buffer = b""
    at = layout.start
    previous = b""
    newlines = None  # whether each row ends with one, as the C tool's do
    for chunk in source.chunks(path, progress):
        buffer += chunk
        words = []
        vectors = []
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
        buffer = buffer[at:]
        at = 0
        if len(buffer) > 2 * source.CHUNK:
            raise _misaligned(path)
        rows.add(words, np.frombuffer(b"".join(vectors), "<f4").reshape(-1, layout.dimensions))
        if rows.stopped:
            break
    if buffer.strip():
        rows.add([None], np.zeros((1, layout.dimensions), np.float32))
    return rows.finish(layout.declared)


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


WORD2VEC_BINARY = Format("word2vec-binary", _knows, _read)
