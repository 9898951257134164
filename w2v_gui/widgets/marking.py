"""A user's text with some words picked out, as HTML in which it stays text."""

from collections.abc import Iterable
from html import escape

from PySide6.QtGui import QColor


def marked(text: str, places: Iterable[tuple[tuple[int, int], QColor]]) -> str:
    """The text as HTML, with each span in bold and in its colour."""
    parts = []
    written_to = 0
    for (begin, end), colour in sorted(places, key=lambda place: place[0]):
        if begin < written_to:
            continue  # it overlaps the span before
        parts.append(escape(text[written_to:begin]))
        parts.append(f"<b style='color: {colour.name()}'>{escape(text[begin:end])}</b>")
        written_to = end
    parts.append(escape(text[written_to:]))
    return "".join(parts)
