"""Drawing text and shapes in the theme's sizes, fast enough to repaint every card each frame."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QApplication

from w2v_gui.drawing.answer_mask import answer_mask
from w2v_gui.drawing.theme import theme

LEFT = 0.0
MIDDLE = 0.5
RIGHT = 1.0
_MARKERS = (
    (),
    ((0, -1.3), (1.25, 0.9), (-1.25, 0.9)),
    ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
)
_SMALLEST = 0.75  # of its size, that text shrinks to before it is cut short


class Drawn(NamedTuple):
    """Text that is on the screen."""

    text: str
    x: float
    y: float
    width: float
    height: float
    cut: bool


class Region(NamedTuple):
    """An area that the mouse or the arrow keys can point at."""

    left: float
    top: float
    right: float
    bottom: float
    meaning: object
    spoken: str  # for a screen reader, where the texts drawn in it do not give its numbers


@lru_cache(64)
def _font(pixels: int, bold: bool) -> tuple[QFont, QFontMetricsF]:
    font = QFont(QApplication.font())
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font, QFontMetricsF(font)


@lru_cache(50_000)
def _width(text: str, pixels: int, bold: bool) -> float:
    return _font(pixels, bold)[1].horizontalAdvance(text)


@lru_cache(4096)
def _fitted(text: str, pixels: int, bold: bool, room: int) -> tuple[str, int]:
    smallest = min(pixels, max(9, math.ceil(pixels * _SMALLEST)))
    for size in range(pixels, smallest - 1, -1):
        if _width(text, size, bold) <= room:
            return text, size
    return _font(smallest, bold)[1].elidedText(text, Qt.TextElideMode.ElideRight, room), smallest


class Brush:
    """Sizes are multiples of the em. Text is placed by the middle of its line."""

    def __init__(self, painter: QPainter, em: float) -> None:
        self.painter = painter
        self.em = em
        self.colours = theme.colours
        self.drawn: list[Drawn] = []
        self.regions: list[Region] = []
        self._font: tuple[int, bool] | None = None
        self._ink: QColor | None = None

    def width(self, text: str, size: float = 1, bold: bool = False) -> float:
        return _width(text, round(self.em * size), bold)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: QColor,
        size: float = 1,
        align: float = LEFT,
        bold: bool = False,
        room: float | None = None,
    ) -> float:
        """Returns its width. Text that is wider than `room` shrinks, and then is cut short."""
        text = answer_mask.over(text) if answer_mask.values or answer_mask.thick else text
        pixels = round(self.em * size)
        shown = text
        width = _width(text, pixels, bold)
        if room is not None and width > room:
            shown, pixels = _fitted(text, pixels, bold, int(room))
            width = _width(shown, pixels, bold)
        if self._font != (pixels, bold):
            self._font = pixels, bold
            self.painter.setFont(_font(pixels, bold)[0])
        if self._ink is not colour:
            self._ink = colour
            self.painter.setPen(colour)
        x -= width * align
        self.painter.drawText(int(x + 0.5), int(y + 0.36 * pixels + 0.5), shown)
        self.drawn.append(Drawn(shown, x, y - pixels / 2, width, pixels, shown != text))
        return width

    def text_upwards(
        self, x: float, y: float, text: str, colour: QColor, size: float, room: float
    ) -> None:
        self.painter.translate(x, y)
        self.painter.rotate(-90)
        width = self.text(0, 0, text, colour, size, room=room)
        self.painter.rotate(90)
        self.painter.translate(-x, -y)
        flat = self.drawn[-1]
        self.drawn[-1] = flat._replace(x=x + flat.y, y=y - width, width=flat.height, height=width)

    def wrapped(self, text: str, room: float, size: float = 1) -> list[str]:
        """Lines no wider than `room`, broken at spaces, or anywhere in text that has none."""
        metrics = _font(round(self.em * size), False)[1]
        lines = [""]
        for word in text.split(" "):
            pieces = [word] if metrics.horizontalAdvance(word) <= room / 2 else list(word)
            for index, piece in enumerate(pieces):
                longer = lines[-1] + " " * (index == 0 and lines[-1] != "") + piece
                if lines[-1] and metrics.horizontalAdvance(longer) > room:
                    lines.append(piece)
                else:
                    lines[-1] = longer
        return lines

    def message(self, width: float, height: float, text: str) -> None:
        """A sentence in the middle of an area that has nothing else to show."""
        lines = self.wrapped(text, min(width - self.em, 34 * self.em))
        for index, line in enumerate(lines):
            y = height / 2 + (index - (len(lines) - 1) / 2) * 1.4 * self.em
            self.text(width / 2, y, line, self.colours.muted, align=MIDDLE)

    def stroke(self, colour: QColor, weight: float = 1, dashed: bool = False) -> None:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        self.painter.setPen(QPen(colour, weight * theme.stroke, style))
        self._ink = None

    def line(
        self, x1: float, y1: float, x2: float, y2: float, colour: QColor, weight: float = 1
    ) -> None:
        self.stroke(colour, weight)
        self.painter.drawLine(QLineF(x1, y1, x2, y2))

    def rule(self, x: float, y: float, width: float, colour: QColor, weight: float = 1) -> None:
        """A crisp horizontal line."""
        thickness = max(1, round(weight * theme.stroke))
        self.fill(x, round(y - thickness / 2), width, thickness, colour)

    def fill(self, x: float, y: float, width: float, height: float, colour: QColor) -> None:
        left, top = int(x + 0.5), int(y + 0.5)
        right = int(x + width + 0.5)
        bottom = int(y + height + 0.5)
        self.painter.fillRect(left, top, right - left, bottom - top, colour)

    def box(
        self, area: QRectF, fill: QColor | None, edge: QColor | None = None, weight: float = 1
    ) -> None:
        self._shape(fill, edge, weight)
        radius = min(0.45 * self.em, area.height() / 3)
        self.painter.drawRoundedRect(area, radius, radius)

    def dot(
        self, x: float, y: float, radius: float, fill: QColor | None, edge: QColor | None = None
    ) -> None:
        self._shape(fill, edge, 1.5)
        self.painter.drawEllipse(QPointF(x, y), radius, radius)

    def marker(self, x: float, y: float, radius: float, colour: QColor, kind: int) -> None:
        """A dot, a triangle, a diamond or a square, so that colour is not the only cue."""
        if not (corners := _MARKERS[kind % len(_MARKERS)]):
            self.dot(x, y, radius, colour)
            return
        self._shape(colour, None, 0)
        self.painter.drawPolygon([QPointF(x + dx * radius, y + dy * radius) for dx, dy in corners])

    def arrow(
        self, x1: float, y1: float, x2: float, y2: float, colour: QColor, weight: float = 2
    ) -> None:
        length = math.hypot(x2 - x1, y2 - y1)
        if length < 3:
            return
        head = min(0.6, 0.65 * self.em / length)
        dx, dy = head * (x2 - x1), head * (y2 - y1)
        self.line(x1, y1, x2 - dx, y2 - dy, colour, weight)
        self._shape(colour, None, 0)
        wings = [QPointF(x2 - dx + side * dy, y2 - dy - side * dx) for side in (0.5, -0.5)]
        self.painter.drawPolygon([QPointF(x2, y2), *wings])

    def region(
        self, x: float, y: float, width: float, height: float, meaning: object, spoken: str = ""
    ) -> None:
        """Later ones lie on top."""
        spoken = answer_mask.over(spoken) if answer_mask.values or answer_mask.thick else spoken
        self.regions.append(Region(x, y, x + width, y + height, meaning, spoken))

    def _shape(self, fill: QColor | None, edge: QColor | None, weight: float) -> None:
        if edge is None:
            self.painter.setPen(Qt.PenStyle.NoPen)
            self._ink = None
        else:
            self.stroke(edge, weight)
        self.painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else fill)


def shortened(word: str, most: int = 24) -> str:
    return word if len(word) <= most else word[: most - 1] + "…"


def tick_step(span: float, most: int) -> float:
    """A round step that divides `span` into at most `most` parts."""
    power = 10 ** math.floor(math.log10(span / most))
    return next(power * digit for digit in (1, 2, 5, 10) if span / (power * digit) <= most)
