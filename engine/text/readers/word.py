"""Word documents: a document for each chapter, if it has headings."""

import io
import re
from typing import Any, NamedTuple

from engine.base.libraries import library
from engine.text.readers.markup import name_of
from engine.text.readers.reader import Contents, File, Reader

_CHARACTER_TAGS = {"tab": " ", "br": "\n", "cr": "\n", "nobreakhyphen": "-"}
# Deleted or moved text, a second copy of a text box, and the readings above Japanese words.
_NOT_THE_TEXT = frozenset(["del", "movefrom", "fallback", "rt", "ppr"])
_LONGEST_HEADING = 100  # characters


class _Paragraph(NamedTuple):
    level: int  # of a heading, or else 0
    text: str


def _read(file: File) -> Contents:
    file.refuse_much_markup()
    document = library("docx", "python-docx").Document(io.BytesIO(file.data))
    title = document.core_properties.title or file.name
    author = document.core_properties.author or ""
    contents = Contents()
    for chapter, lines in _chapters(_paragraphs(document)):
        full_title = f"{title}: {chapter}" if chapter else title
        # A paragraph is a line, so that prose pasted with its line ends is seen to be wrapped.
        contents.add("\n".join(lines), full_title, [("author", author), ("chapter", chapter)])
    return contents


def _paragraphs(document: Any) -> list[_Paragraph]:
    """The paragraphs of the text, without the table of contents."""
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    paragraphs = []
    for element in document.element.body.iter("{*}p"):
        style = styles.get(getattr(element, "style", None), "")
        if style.startswith("toc"):
            continue
        if any(name_of(ancestor) in _NOT_THE_TEXT for ancestor in element.iterancestors()):
            continue
        heading = re.fullmatch(r"heading (\d)", style)
        level = int(heading[1]) if heading else 0
        paragraphs.append(_Paragraph(level, _text_of(element)))
    return paragraphs


def _chapters(paragraphs: list[_Paragraph]) -> list[tuple[str, list[str]]]:
    """Each chapter's heading and lines. The first is whatever comes before any heading."""
    # Chapters have the highest level of heading that is used more than once.
    levels = [level for level, text in paragraphs if level and text.strip()]
    repeated = [level for level in set(levels) if levels.count(level) > 1]
    chapter_level = min(repeated, default=0)
    lines: list[str] = []
    chapters = [("", lines)]
    for level, text in paragraphs:
        if 0 < level <= chapter_level and text.strip():
            lines = []
            chapters.append((text[:_LONGEST_HEADING], lines))
        lines.append(f"\n{text}\n" if level else text)
    return chapters


def _text_of(element: Any) -> str:
    """The element's text. A paragraph inside it, as in a text box, is left for its own turn."""
    parts = []
    for child in element:
        name = name_of(child)
        if name == "t":
            parts.append(child.text or "")
        elif name != "p" and name not in _NOT_THE_TEXT:
            parts.append(_CHARACTER_TAGS.get(name) or _text_of(child))
    return "".join(parts)


def _knows(file: File) -> bool:
    return any(re.fullmatch(r"word/document\d*\.xml", name) for name in file.members)


WORD = Reader("Word", _knows, _read)
