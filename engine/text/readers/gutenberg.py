"""A Project Gutenberg book, in any format, is what lies between its two marker lines."""

import re
from dataclasses import replace

from engine.text.documents import as_utf8
from engine.text.readers.reader import Contents

_MARKER = rb"\*\*\* ?%s OF (?:THE |THIS )?PROJECT GUTENBERG E-?(?:BOOK|TEXT),?([^*]{0,400})\*\*\*"
_START = re.compile(_MARKER % b"START", re.IGNORECASE)
_END = re.compile(_MARKER % b"END", re.IGNORECASE)
_TITLE = re.compile(rb"^\s*Title\s*:[ \t]*(\S[^\r\n]*)", re.MULTILINE)
# The book begins within so many documents, and so many bytes of one.
_HEADER_DOCUMENTS = 5
_HEADER_BYTES = 1 << 16


def without_licence(contents: Contents, name: str) -> Contents:
    """The book alone, under its own title. Any other text is returned as it is."""
    found = _find_start(contents)
    if found is None:
        return contents
    first, start = found
    book_title = _title(start) or name
    book = replace(contents, texts=[], titles=[], fields={})
    for number in range(first, len(contents.texts)):
        text = as_utf8(contents.texts[number])
        end = _END.search(text)
        begin = start.end() if number == first else 0
        stop = end.start() if end else len(text)
        title = contents.titles[number]
        if title == name:
            title = book_title
        book.add(text[begin:stop], title, _fields_of(contents, number))
        if end:
            break
    return book


def _find_start(contents: Contents) -> tuple[int, re.Match[bytes]] | None:
    """The number of the document that has the opening marker, and the marker."""
    for number, text in enumerate(contents.texts[:_HEADER_DOCUMENTS]):
        if start := _START.search(as_utf8(text), 0, _HEADER_BYTES):
            return number, start
    return None


def _title(start: re.Match[bytes]) -> str:
    """The title on the "Title:" line above the opening marker, or else in the marker."""
    line = _TITLE.search(start.string, 0, start.start())
    title = line[1] if line else start[1]
    return title.decode(errors="replace").strip()


def _fields_of(contents: Contents, number: int) -> list[tuple[str, str]]:
    columns = contents.fields.items()
    return [(name, values[number]) for name, values in columns if number < len(values)]
