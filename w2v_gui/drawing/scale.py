"""Words along one scale, a line for each, with any intervals."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF

from engine.watch.numbers import number
from w2v_gui.drawing.brush import DOT, MIDDLE, NOTE_SIZE, RIGHT, WORD_SIZE, Brush, tick_step
from w2v_gui.drawing.canvas import Canvas
from w2v_gui.drawing.theme import group_colour


class ScalePoint(NamedTuple):
    """A word's place on the scale."""

    word: str
    value: float
    bounds: tuple[float, float] | None = None  # of its interval
    group: int | None = None


def bounds_of(row: Mapping[str, Any]) -> tuple[float, float] | None:
    """The interval in a row of an answer, if it has one."""
    return (row["low"], row["high"]) if "low" in row else None


def ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    """Round values between `low` and `high`, each with its text."""
    step = tick_step(max(high - low, 1e-9), max(2, most))
    places = max(0, -math.floor(math.log10(step)))
    first = math.ceil(low / step)
    last = math.floor(high / step)
    values = [multiple * step for multiple in range(first, last + 1)]
    return [(value, f"{value:,.{places}f}".replace("-", "−") if value else "0") for value in values]


class _Axis(NamedTuple):
    """The ends of the scale in pixels, which stand for −reach and reach."""

    left: float
    right: float
    reach: float

    def x(self, value: float) -> float:
        return self.left + (self.right - self.left) * (value + self.reach) / (2 * self.reach)


class Scale(Canvas):
    """A dot plot with a line for each word. If they do not all fit, the middle is left out."""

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
        width = self.width()
        if not self.points:
            brush.message(width, self.height(), self._hint)
            return
        top = 1.6 * em
        height = self.height() - 3 * em
        shown = self._points_that_fit(max(3, int(height / (1.05 * em))))
        pitch = min(2 * em, height / len(shown))
        widest_word = max(brush.width(point.word) for point in shown)
        furthest = max(abs(at) for point in self.points for at in point.bounds or [point.value])
        axis = _Axis(
            left=min(0.35 * width, widest_word) + 0.8 * em,
            right=width - 3.6 * em,
            reach=1.05 * furthest or 1,
        )
        self._draw_ticks(brush, axis, top, bottom=top + pitch * len(shown))
        self._name_ends(brush, axis)
        for line, point in enumerate(shown):
            self._draw_point(brush, axis, point, top + (line + 0.5) * pitch, pitch)

    def _points_that_fit(self, lines: int) -> Sequence[ScalePoint]:
        """A point whose value is NaN stands for those that are left out."""
        if len(self.points) <= lines:
            return self.points
        half = (lines - 1) // 2
        left_out = ScalePoint(f"+{len(self.points) - 2 * half}", math.nan)
        return [*self.points[:half], left_out, *self.points[-half:]]

    def _draw_ticks(self, brush: Brush, axis: _Axis, top: float, bottom: float) -> None:
        colours = brush.colours
        most = int((axis.right - axis.left) / (4 * brush.em))
        for value, text in ticks(-axis.reach, axis.reach, most):
            x = axis.x(value)
            brush.fill(x, top, 1, bottom - top, colours.line if value else colours.muted)
            brush.text(x, bottom + 0.7 * brush.em, text, colours.muted, NOTE_SIZE, MIDDLE)

    def _name_ends(self, brush: Brush, axis: _Axis) -> None:
        low_end, high_end = self._ends
        ink = brush.colours.text
        y = 0.7 * brush.em
        room = (axis.right - axis.left) / 2 - brush.em
        brush.text(axis.left, y, f"← {low_end}", ink, bold=True, room=room)
        brush.text(axis.right, y, f"{high_end} →", ink, align=RIGHT, bold=True, room=room)

    def _draw_point(
        self, brush: Brush, axis: _Axis, point: ScalePoint, y: float, pitch: float
    ) -> None:
        colours = brush.colours
        word, value, bounds, group = point
        low, high = bounds or (value, value)
        word_end = axis.left - 0.8 * brush.em
        if math.isnan(value):
            brush.text(word_end, y, word, colours.muted, align=RIGHT)
            return
        colour = colours.outside if group is None else group_colour(group)
        includes_zero = low <= 0 <= high
        ink = colours.muted if includes_zero else colours.text
        brush.text(word_end, y, word, ink, align=RIGHT, room=word_end + 1)
        brush.rule(axis.x(low), y, axis.x(high) - axis.x(low), colour, weight=2)
        brush.marker(axis.x(value), y, 0.3 * brush.em, colour, group or DOT)
        brush.text(self.width(), y, number(value, 2), ink, WORD_SIZE, RIGHT)
        brush.region(0, y - pitch / 2, self.width(), pitch, word)
