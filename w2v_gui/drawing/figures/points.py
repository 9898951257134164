"""A figure with a point for each document, against a number or among categories."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QLineF
from PySide6.QtGui import QColor

from w2v_gui.drawing.brush import FINE_SIZE, LEFT, MIDDLE, NOTE_SIZE, RIGHT, Brush
from w2v_gui.drawing.figures.figure import Figure
from w2v_gui.drawing.scale import ticks

MOST_KINDS = 4
_MOST_WITH_INTERVALS = 300  # points


class Point(NamedTuple):
    """A document."""

    row: int  # of the table
    x: float
    y: float
    low: float | None
    high: float | None
    kind: int  # its marker


@dataclass(frozen=True, kw_only=True)
class PointsFigure(Figure):
    """`axis_labels` are those of x and y. Categories stand at x = 0, 1, 2 …"""

    points: Sequence[Point]
    categories: Sequence[str]
    kinds: Sequence[str]  # the key to the markers
    ends: tuple[str, str]  # what down and up mean
    level: tuple[float, str]  # a line across, and its name

    @property
    def most_rows(self) -> int:
        return len(self.points)

    def draw(self, brush: Brush, width: float, height: float, chosen: int | None = None) -> None:
        em = brush.em
        colours = brush.colours
        points = self.points[: self.rows]
        with_intervals = len(points) <= _MOST_WITH_INTERVALS
        heights = [y for each in points for y in (each[2:5] if with_intervals else [each.y])]
        across = _padded([each.x for each in points], 0.03)
        if self.categories:
            across = -0.5, len(self.categories) - 0.5
        up = _padded([self.level[0], *(y for y in heights if y is not None)], 0.1)
        left, right = 5 * em, width - em
        top, bottom = 1.6 * em, height - 2.8 * em

        def x(value: float) -> float:
            return left + (right - left) * (value - across[0]) / (across[1] - across[0])

        def y(value: float) -> float:
            return bottom + (top - bottom) * (value - up[0]) / (up[1] - up[0])

        # The axes.
        for value, text in ticks(*up, int((bottom - top) / (2.5 * em))):
            brush.line(left, y(value), right, y(value), colours.line)
            brush.text(left - 0.4 * em, y(value), text, colours.muted, FINE_SIZE, RIGHT)
        brush.line(left, bottom, right, bottom, colours.muted)
        marks, room = self._marks(across, right - left, em)
        for value, text in marks:
            brush.line(x(value), bottom, x(value), bottom + 0.25 * em, colours.muted)
            brush.text(
                x(value), bottom + 0.85 * em, text, colours.muted, FINE_SIZE, MIDDLE, room=room
            )
        x_label, y_label = self.axis_labels
        middle = (left + right) / 2
        brush.text(
            middle, height - 0.7 * em, x_label, colours.text, NOTE_SIZE, MIDDLE, room=right - left
        )
        length = min(bottom - top, brush.width(y_label, NOTE_SIZE) + 1)
        brush.text_upwards(
            0.7 * em, (top + bottom + length) / 2, y_label, colours.text, NOTE_SIZE, length
        )
        for text, at in (
            (f"↑ {self.ends[1]}", top + 0.6 * em),
            (f"↓ {self.ends[0]}", bottom - 0.7 * em),
        ):
            brush.text(left + 0.3 * em, at, text, colours.text, NOTE_SIZE, bold=True, room=middle)
        brush.stroke(colours.muted, dashed=True)
        brush.painter.drawLine(QLineF(left, y(self.level[0]), right, y(self.level[0])))
        self._draw_key(brush, left, right)

        # The points.
        radius = (0.25 if with_intervals else 0.12) * em
        for point in points:
            ink = _ink(brush, point.kind)
            at = x(point.x)
            if point.row == chosen:
                brush.dot(at, y(point.y), 0.75 * em, colours.lit, colours.text)
            if with_intervals and point.low is not None and point.high is not None:
                brush.line(at, y(point.low), at, y(point.high), colours.faint)
            brush.marker(at, y(point.y), radius, ink, point.kind)
            brush.region(at - em / 2, y(point.y) - em / 2, em, em, point.row, f"{point.y:.3f}")

    def _marks(
        self, across: tuple[float, float], width: float, em: float
    ) -> tuple[Sequence[tuple[float, str]], float | None]:
        """The ticks of x, and the room for the text of each."""
        if not self.categories:
            marks = ticks(*across, int(width / (5 * em)))
            return [(value, text.replace(",", "")) for value, text in marks], None
        every = math.ceil(len(self.categories) * 3 * em / width)
        return list(enumerate(self.categories))[::every], every * width / len(self.categories) - 4

    def _draw_key(self, brush: Brush, left: float, right: float) -> None:
        em = brush.em
        colours = brush.colours
        y = 0.7 * em
        room = (right - left) / (len(self.kinds) + 1) - 2.2 * em
        brush.stroke(colours.muted, dashed=True)
        brush.painter.drawLine(QLineF(left, y, left + 1.4 * em, y))
        x = left + 1.8 * em
        x += brush.text(x, y, self.level[1], colours.muted, NOTE_SIZE, LEFT, room=room) + 1.2 * em
        for kind, name in enumerate(self.kinds):
            brush.marker(x, y, 0.25 * em, _ink(brush, kind), kind)
            x += brush.text(x + 0.6 * em, y, name, colours.muted, NOTE_SIZE, room=room) + 1.8 * em


def _padded(values: Sequence[float], share: float) -> tuple[float, float]:
    margin = share * (max(values) - min(values)) or 0.5
    return min(values) - margin, max(values) + margin


def _ink(brush: Brush, kind: int) -> QColor:
    colours = brush.colours
    return (colours.outside, colours.centre, colours.negative, colours.text)[kind]
