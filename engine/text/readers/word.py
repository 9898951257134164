"""Word documents: a document for each chapter, if it has headings."""

import io
import re
from typing import Any

from engine.base.libraries import library
from engine.text.readers.markup import name_of
from engine.text.readers.reader import Contents, File, Reader

_SIGNS = {"tab": " ", "br": "\n", "cr": "\n", "nobreakhyphen": "-"}
# Deleted or moved text, a second copy of a text box, and the readings above Japanese words.
_NOT_THE_TEXT = frozenset(["del", "movefrom", "fallback", "rt", "ppr"])


def _read(file: File) -> Contents:
    file.refuse_much_markup()
    document = library("docx", "python-docx").Document(io.BytesIO(file.data))
    title = document.core_properties.title or file.name
    author = document.core_properties.author
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    paragraphs = []
    for paragraph in document.element.body.iter("{*}p"):
        style = styles.get(getattr(paragraph, "style", None), "")
        if not style.startswith("toc") and not any(
            name_of(a) in _NOT_THE_TEXT for a in paragraph.iterancestors()
        ):
            heading = re.fullmatch(r"heading (\d)", style)
            paragraphs.append((int(heading[1]) if heading else 0, _text_of(paragraph)))
    levels = [level for level, text in paragraphs if level and text.strip()]
    top = min((level for level in set(levels) if levels.count(level) > 1), default=0)
    chapters: list[tuple[str, list[str]]] = [("", [])]
    for level, text in paragraphs:
        if 0 < level <= top and text.strip():
            chapters.append((text[:100], []))
        chapters[-1][1].append(f"\n{text}\n" if level else text)
    contents = Contents()
    for chapter, lines in chapters:
        # A paragraph is a line, so that prose pasted with its line ends is seen to be wrapped.
        place = f"{title}: {chapter}" if chapter else title
        contents.add("\n".join(lines), place, [("author", author or ""), ("chapter", chapter)])
    return contents


def _text_of(element: Any) -> str:
    """A paragraph inside it, as in a text box, is left for its own turn."""
    parts = []
    for child in element:
        name = name_of(child)
        if name == "t":
            parts.append(child.text or "")
        elif name != "p" and name not in _NOT_THE_TEXT:
            parts.append(_SIGNS.get(name) or _text_of(child))
    return "".join(parts)


def _knows(file: File) -> bool:
    return any(re.fullmatch(r"word/document\d*\.xml", name) for name in file.members)


WORD = Reader("Word", _knows, _read)
