"""A map of up to tens of thousands of words that pans and zooms smoothly."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QWheelEvent

from engine.i18n import tr
from engine.projection import Chart
from engine.query import Answer
from w2v_gui import widgets
from w2v_gui.theme import blend
from w2v_gui.views.brush import MIDDLE, RIGHT, Brush
from w2v_gui.views.canvas import Canvas
from w2v_gui.views.labels import Labels

_ROUND_DOTS_UP_TO = 500
_MOST_LABEL_TRIES = 260
_LINES = 10  # to the nearest words
_PANS = {
    Qt.Key.Key_Left: (1, 0),
    Qt.Key.Key_Right: (-1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_ZOOMS = {Qt.Key.Key_Plus: 1.5, Qt.Key.Key_Equal: 1.5, Qt.Key.Key_Minus: 1 / 1.5}


class Scatter(Canvas):
    selected = Signal(list)  # the rows inside a rectangle that was dragged with Shift

    def __init__(self) -> None:
        super().__init__(tr("Map"))
        self.chart: Chart | None = None
        self.words: tuple[str, ...] = ()
        self.answer: Answer | None = None
        self.hovered: int | None = None
        self.magnification = 1.0
        self._middle = np.zeros(2)  # of the view, in units in which the chart spans −1 to 1
        self._points = np.zeros((0, 2), np.float32)
        self._index: dict[int, int] = {}
        self._press: QPointF | None = None
        self._last, self._dragged = QPointF(), False
        self._band: QRectF | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setProperty(widgets.OWNS_PLAIN_KEYS, True)
        self.pointed.connect(self._hover)

    def show_chart(self, chart: Chart | None, words: tuple[str, ...] = ()) -> None:
        self.chart, self.words, self.hovered = chart, words, None
        self._index = {}
        if chart:
            low, high = chart.points.min(axis=0), chart.points.max(axis=0)
            half = ((high - low) / 2).clip(1e-9)
            self._points = ((chart.points - (low + high) / 2) / half * [1, -1]).astype(np.float32)
            self._index = dict(zip(chart.rows.tolist(), range(len(chart.rows)), strict=True))
        self.update()

    def has(self, row: int) -> bool:
        return row in self._index

    def reset_view(self) -> None:
        self.magnification, self._middle = 1.0, np.zeros(2)
        self.update()

    def go_to(self, row: int) -> None:
        self._middle = self._points[self._index[row]].astype(float)
        self.magnification = max(self.magnification, np.sqrt(len(self._points) / 150), 1)
        self.update()

    def pan(self, dx: float, dy: float) -> None:
        self._middle = (self._middle - np.array([dx, dy]) / self._scale()).clip(-1.5, 1.5)
        self.update()

    def zoom_by(self, factor: float, about: QPointF) -> None:
        offset = np.array([about.x() - self.width() / 2, about.y() - self.height() / 2])
        fixed = self._middle + offset / self._scale()
        self.magnification = min(5000.0, max(0.5, self.magnification * factor))
        self._middle = fixed - offset / self._scale()
        self.update()

    def _scale(self) -> np.ndarray:
        room = np.array([self.width() - 5 * self.em, self.height() - 4.5 * self.em]).clip(2)
        return self.magnification * room / 2

    def on_screen(self) -> tuple[np.ndarray, np.ndarray]:
        scale, size = self._scale(), (self.width(), self.height())
        x, y = (
            (self._points[:, i] - np.float32(self._middle[i])) * np.float32(scale[i]) + size[i] / 2
            for i in (0, 1)
        )
        return x, y

    def meaning_at(self, point: QPointF) -> object:
        named = super().meaning_at(point)
        if named is not None or self.chart is None:
            return named
        x, y = self.on_screen()
        distances = (x - point.x()) ** 2 + (y - point.y()) ** 2
        nearest = int(distances.argmin())
        return int(self.chart.rows[nearest]) if distances[nearest] < (0.7 * self.em) ** 2 else None

    def _hover(self, row: int | None) -> None:
        self.hovered = row
        self.update()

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
        if self._band:
            brush.box(self._band, None, c.outside)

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

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.0022 ** event.angleDelta().y(), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press = self._last = event.position()
        self._dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            super().mouseMoveEvent(event)
            return
        self._dragged |= (event.position() - self._press).manhattanLength() > 4
        if self._band or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._band = QRectF(self._press, event.position()).normalized()
            self.update()
        else:
            moved, self._last = event.position() - self._last, event.position()
            self.pan(moved.x(), moved.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        band, self._band, self._press = self._band, None, None
        if band and self.chart:
            x, y = self.on_screen()
            inside = (
                (band.left() <= x) & (x <= band.right()) & (band.top() <= y) & (y <= band.bottom())
            )
            self.selected.emit(self.chart.rows[inside].tolist())
            self.update()
        elif not self._dragged:
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _PANS:
            self.pan(*(4 * self.em * part for part in _PANS[key]))
        elif key in _ZOOMS:
            self.zoom_by(_ZOOMS[key], QRectF(self.rect()).center())
        elif key == Qt.Key.Key_Home:
            self.reset_view()
        else:
            super().keyPressEvent(event)
