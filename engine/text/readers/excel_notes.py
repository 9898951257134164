"""What a workbook holds outside its cells: comments, text boxes, and printed headers."""

import html
import re
from collections.abc import Iterator
from xml.etree import ElementTree

from engine.text.readers.reader import File

_COMMENTS = re.compile(r"xl/comments[^.]*\.xml")
_DRAWING = re.compile(r"xl/drawings/[^/]+\.xml")
_WORKSHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_HEADER_OR_FOOTER = re.compile(rb"<(?:odd|even|first)(?:Header|Footer)\b[^<>]*>([^<]*)")
_PRINT_CODE = re.compile(r'&(?:"[^"]*"|K\w{6}|\d+|[A-Z])')  # a font, a colour, a page number …


def notes_in(file: File) -> str:
    return "\n".join(note for name in file.members for note in _notes_in_part(file, name))


def _notes_in_part(file: File, name: str) -> Iterator[str]:
    if _COMMENTS.fullmatch(name):
        yield from _paragraphs(file.archive.read(name), "comment")
    elif _DRAWING.fullmatch(name):
        yield from _paragraphs(file.archive.read(name), "p")
    elif _WORKSHEET.fullmatch(name):
        after_cells = file.archive.read(name).rpartition(b"sheetData")[2]
        for line in _HEADER_OR_FOOTER.findall(after_cells):
            yield _PRINT_CODE.sub(" ", html.unescape(line.decode(errors="replace")))


def _paragraphs(xml: bytes, tag: str) -> Iterator[str]:
    for paragraph in ElementTree.fromstring(xml).iterfind(f".//{{*}}{tag}"):
        yield "".join(run.text or "" for run in paragraph.iterfind(".//{*}t"))
