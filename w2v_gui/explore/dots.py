"""Drawing up to tens of thousands of words as dots, with names on as many as fit."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage

from engine.analysis.projection import Chart
from engine.base.i18n import tr
from engine.vectors.query import Answer
from w2v_gui.drawing.brush import MIDDLE, RIGHT, Brush
from w2v_gui.drawing.canvas import Canvas
from w2v_gui.drawing.labels import Labels
from w2v_gui.drawing.theme import blend

_ROUND_DOTS_UP_TO = 500
_MOST_LABEL_TRIES = 260
_LINES = 10  # to the nearest words


class Dots(Canvas):
    """It only draws. pyqtgraph's own scatter item pans 50,000 points too slowly."""

    def __init__(self, edges: Callable[[], list[list[float]]]) -> None:
        """`edges` gives the ranges of x and y that are in view."""
        super().__init__(tr("Map"))
        self.chart: Chart | None = None
        self.words: tuple[str, ...] = ()
        self.answer: Answer | None = None
        self.hovered: int | None = None
        self.band: QRectF | None = None  # being dragged out, to select words
        self._edges = edges
        self._points = np.zeros((0, 2), np.float32)
        self._index: dict[int, int] = {}
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def show_chart(self, chart: Chart | None, words: tuple[str, ...]) -> None:
        self.chart, self.words, self.hovered, self._index = chart, words, None, {}
        if chart:
            self._points = np.asfortranarray(chart.points, np.float32)
            self._index = dict(zip(chart.rows.tolist(), range(len(chart.rows)), strict=True))
        self.update()

    def has(self, row: int) -> bool:
        return row in self._index

    def point_of(self, row: int) -> np.ndarray:
        return self._points[self._index[row]]

    def _scale(self) -> np.ndarray:
        """Pixels to a unit of the chart."""
        (left, right), (bottom, top) = self._edges()
        return np.array([self.width() / (right - left), self.height() / (bottom - top)], np.float32)

    def on_screen(self) -> tuple[np.ndarray, np.ndarray]:
        ((left, _), (_, top)), scale = self._edges(), self._scale()
        x, y = self._points.T
        return (x - np.float32(left)) * scale[0], (y - np.float32(top)) * scale[1]

    def meaning_at(self, point: QPointF) -> object:
        named = super().meaning_at(point)
        if named is not None or self.chart is None:
            return named
        x, y = self.on_screen()
        distances = (x - point.x()) ** 2 + (y - point.y()) ** 2
        nearest = int(distances.argmin())
        return int(self.chart.rows[nearest]) if distances[nearest] < (0.7 * self.em) ** 2 else None

    def word_at(self, point: QPointF) -> str | None:
        row = self.meaning_at(point)
        return self.words[row] if isinstance(row, int) else None

    def draw(self, brush: Brush) -> None:
        if self.chart is None:
            return
        em, c, width, height = brush.em, brush.colours, self.width(), self.height()
        x, y = self.on_screen()
        visible = np.flatnonzero((x >= 1) & (x < width - 2) & (y >= 1) & (y < height - 2))
        self._draw_dots(brush, x[visible], y[visible])
        labels = Labels(brush, width, height)
        self._draw_axes(brush, labels)

        def place(row: int) -> tuple[float, float]:
            return float(x[self._index[row]]), float(y[self._index[row]])

        inputs = list(filter(self.has, self.answer.inputs)) if self.answer else []
        nearest = list(filter(self.has, self.answer.rows[:_LINES].tolist())) if self.answer else []
        if inputs and self.answer and len(self.answer.inputs) == 1:
            for row in nearest:
                brush.line(*place(inputs[0]), *place(row), blend(c.outside, 0.55))
        marked = dict.fromkeys(inputs, c.centre) | {
            r: c.outside for r in nearest if r not in inputs
        }
        for row, colour in reversed(marked.items()):
            brush.dot(*place(row), 0.3 * em, colour)
            labels.avoid(*place(row), 0.25 * em)
        for row, colour in marked.items():
            labels.place(*place(row), self.words[row], colour, row, bold=True, insist=row in inputs)
        for row in self.chart.rows[self._candidates(visible)].tolist():
            if row not in marked:
                labels.place(*place(row), self.words[row], c.text, row)
        if self.hovered is not None and self.has(self.hovered):
            brush.dot(*place(self.hovered), 0.4 * em, None, c.text)
            word, (at_x, at_y) = self.words[self.hovered], place(self.hovered)
            half = brush.width(word, bold=True) / 2 + 0.4 * em
            at_x, at_y = min(max(at_x, half), width - half), max(at_y - 1.4 * em, em)
            brush.box(QRectF(at_x - half, at_y - 0.8 * em, 2 * half, 1.6 * em), c.text)
            brush.text(at_x, at_y, word, c.card, 1, MIDDLE, bold=True)
        if self.band:
            brush.box(self.band, None, c.outside)

    def _candidates(self, visible: np.ndarray) -> np.ndarray:
        """Those worth trying to label: in a crowd, the commonest word of each patch of the map."""
        if len(visible) <= _MOST_LABEL_TRIES:
            return visible
        side = max(self.em, np.sqrt(self.width() * self.height() / _MOST_LABEL_TRIES / 2))
        # The patches move with the map, so that labels do not flicker as it pans.
        patches = (
            self._points[visible] * (self._scale() / [2 * side, side]).astype(np.float32)
        ) // 1
        patches = (patches - patches.min(axis=0)).astype(np.intp)
        keys = patches[:, 0] * (patches[:, 1].max() + 1) + patches[:, 1]
        first = np.full(keys.max() + 1, -1)
        first[keys[::-1]] = visible[::-1]
        return np.sort(first[first >= 0])[:_MOST_LABEL_TRIES]

    def _draw_dots(self, brush: Brush, x: np.ndarray, y: np.ndarray) -> None:
        colour = brush.colours.faint
        if len(x) <= _ROUND_DOTS_UP_TO:
            for at in zip(x.tolist(), y.tolist(), strict=True):
                brush.dot(*at, 0.2 * brush.em, colour)
            return
        width, height = self.width(), self.height()
        pixels = np.full(width * height, brush.colours.card.rgba(), np.uint32)
        corners = y.astype(np.intp) * width + x.astype(np.intp)
        spread = (0, 1) if len(x) > 5000 else (-1, 0, 1)
        for offset in (dy * width + dx for dy in spread for dx in spread):
            pixels[corners + offset] = colour.rgba()
        brush.painter.drawImage(
            0, 0, QImage(pixels.data, width, height, QImage.Format.Format_RGB32)
        )

    def _draw_axes(self, brush: Brush, labels: Labels) -> None:
        if not (self.chart and self.chart.axes):
            return
        (left, right), (down, up) = self.chart.axes
        width, height, em = self.width(), self.height(), brush.em
        for x, y, text, align in (
            (0, height / 2, f"← {left}", 0),
            (width, height / 2, f"{right} →", RIGHT),
            (width / 2, 0.7 * em, f"↑ {up}", MIDDLE),
            (width / 2, height - 0.7 * em, f"↓ {down}", MIDDLE),
        ):
            used = brush.text(x, y, text, brush.colours.negative, 1, align, bold=True)
            labels.reserve(x - used * align, y - 0.7 * em, x + used * (1 - align), y + 0.7 * em)
