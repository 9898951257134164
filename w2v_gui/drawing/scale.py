"""Words along one scale, a line for each, with any intervals."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF

from engine.watch.numbers import number
from w2v_gui.drawing.brush import MIDDLE, RIGHT, Brush, tick_step
from w2v_gui.drawing.canvas import Canvas
from w2v_gui.drawing.theme import group_colour


class ScalePoint(NamedTuple):
    """A word's place on the scale."""

    word: str
    value: float
    margin: float = 0.0
    group: int | None = None


def ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    step = tick_step(max(high - low, 1e-9), max(2, most))
    places = max(0, -math.floor(math.log10(step)))
    values = (n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1))
    return [(value, number(value, places) if value else "0") for value in values]


class Scale(Canvas):
    """If the lines do not all fit, those in the middle are left out."""

    def __init__(self, name: str, hint: str) -> None:
        super().__init__(name)
        self.points: Sequence[ScalePoint] = ()
        self._ends = ("", "")
        self._hint = hint

    def show_points(self, points: Sequence[ScalePoint], ends: tuple[str, str] = ("", "")) -> None:
        self.points = points
        self._ends = ends
        self.update()

    def word_at(self, point: QPointF) -> str | None:
        word = self.meaning_at(point)
        return word if isinstance(word, str) else None

    def draw(self, brush: Brush) -> None:
        em = brush.em
        c = brush.colours
        width = self.width()
        height = self.height()
        shown = self.points
        if not shown:
            brush.message(width, height, self._hint)
            return
        top = 1.6 * em
        room = max(3, int((height - 3 * em) / (1.05 * em)))
        if len(shown) > room:
            half = (room - 1) // 2
            shown = [
                *shown[:half],
                ScalePoint(f"+{len(shown) - 2 * half}", math.nan),
                *shown[-half:],
            ]
        pitch = min(2 * em, (height - 3 * em) / len(shown))
        left = min(0.35 * width, max(brush.width(each.word) for each in shown)) + 0.8 * em
        right = width - 3.6 * em
        bottom = top + pitch * len(shown)
        reach = 1.05 * max(abs(each.value) + each.margin for each in self.points) or 1

        def x_of(value: float) -> float:
            return left + (right - left) * (value + reach) / (2 * reach)

        for value, text in ticks(-reach, reach, int((right - left) / (4 * em))):
            brush.fill(x_of(value), top, 1, bottom - top, c.line if value else c.muted)
            brush.text(x_of(value), bottom + 0.7 * em, text, c.muted, 0.85, MIDDLE)
        half_width = (right - left) / 2 - em
        brush.text(left, 0.7 * em, f"← {self._ends[0]}", c.text, bold=True, room=half_width)
        brush.text(right, 0.7 * em, f"{self._ends[1]} →", c.text, 1, RIGHT, True, half_width)
        for line, (word, value, margin, group) in enumerate(shown):
            y = top + (line + 0.5) * pitch
            colour = c.outside if group is None else group_colour(group)
            if math.isnan(value):
                brush.text(left - 0.8 * em, y, word, c.muted, align=RIGHT)
                continue
            ink = c.muted if abs(value) <= margin else c.text
            brush.text(left - 0.8 * em, y, word, ink, 1, RIGHT, room=left - 0.8 * em + 1)
            brush.rule(x_of(value - margin), y, x_of(margin) - x_of(-margin), colour, 2)
            brush.marker(x_of(value), y, 0.3 * em, colour, group or 0)
            brush.text(width, y, number(value, 2), ink, 0.92, RIGHT)
            brush.region(0, y - pitch / 2, width, pitch, word)
