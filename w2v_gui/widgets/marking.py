"""A user's text with some words picked out, as HTML in which it stays text."""

from collections.abc import Iterable
from html import escape

from PySide6.QtGui import QColor


def marked(text: str, places: Iterable[tuple[tuple[int, int], QColor]]) -> str:
    parts = list[str]()
    done = 0
    for (begin, end), colour in sorted(places, key=lambda place: place[0]):
        if begin >= done:
            word = f"<b style='color: {colour.name()}'>{escape(text[begin:end])}</b>"
            parts = [*parts, escape(text[done:begin]), word]
            done = end
    return "".join([*parts, escape(text[done:])])
