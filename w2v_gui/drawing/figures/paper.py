"""A figure as a file for a paper: PDF, SVG or PNG, of a given size, in colour or grey."""

from dataclasses import dataclass, fields, replace

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter, qGray
from PySide6.QtSvg import QSvgGenerator

from w2v_gui.drawing.brush import Brush
from w2v_gui.drawing.figures.figure import Figure
from w2v_gui.drawing.theme import LIGHT

KINDS = {"PDF": ".pdf", "SVG": ".svg", "PNG": ".png"}
_DPI = 96  # at which a figure is laid out
_PNG_DPI = 300
_MILLIMETRES_IN_AN_INCH = 25.4
_EM = 12  # nine points
_MARGIN = 4


def _grey(colour: QColor) -> QColor:
    level = qGray(colour.rgb())
    return QColor(level, level, level)


_GREY = replace(
    LIGHT,
    **{role.name: _grey(getattr(LIGHT, role.name)) for role in fields(LIGHT)}
    | {"outside": QColor("#202020"), "centre": QColor("#8c8c8c")},
)


@dataclass(frozen=True)
class PaperFigure:
    """A figure with its size in millimetres."""

    figure: Figure
    width: float
    height: float
    grey: bool = False

    @property
    def size(self) -> QSizeF:
        return QSizeF(self.width, self.height) * (_DPI / _MILLIMETRES_IN_AN_INCH)

    def paint(self, painter: QPainter) -> Brush:
        """Returns the brush, which has recorded each text."""
        brush = Brush(painter, _EM)
        brush.colours = _GREY if self.grey else LIGHT
        width = self.size.width() - 2 * _MARGIN
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRectF(0, 0, *self.size.toTuple()), brush.colours.card)
        painter.translate(_MARGIN, _MARGIN)
        # Wrapped as larger type, to leave room for the bold.
        title = brush.wrapped(self.figure.title, width, 1.15) if self.figure.title else []
        for line in title:
            brush.text(0, 0.7 * _EM, line, brush.colours.text, bold=True, room=width)
            painter.translate(0, 1.4 * _EM)
        self.figure.draw(brush, width, self.size.height() - 2 * _MARGIN - 1.4 * _EM * len(title))
        return brush

    def image(self, dpi: float) -> QImage:
        image = QImage((self.size * (dpi / _DPI)).toSize(), QImage.Format.Format_RGB32)
        image.fill(LIGHT.card)
        with QPainter(image) as painter:
            painter.scale(dpi / _DPI, dpi / _DPI)
            self.paint(painter)
        dots_per_metre = round(1000 * dpi / _MILLIMETRES_IN_AN_INCH)
        image.setDotsPerMeterX(dots_per_metre)
        image.setDotsPerMeterY(dots_per_metre)
        return image

    def as_bytes(self, kind: str) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if kind == "PNG":
            self.image(_PNG_DPI).save(buffer, "PNG")  # type: ignore[call-overload]
        else:
            device = self._pdf(buffer) if kind == "PDF" else self._svg(buffer)
            with QPainter(device) as painter:
                self.paint(painter)
        return bytes(buffer.data().data())

    def _pdf(self, buffer: QBuffer) -> QPdfWriter:
        writer = QPdfWriter(buffer)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        millimetres = QSizeF(self.width, self.height)
        writer.setPageSize(QPageSize(millimetres, QPageSize.Unit.Millimeter, "", exactly))
        writer.setPageMargins(QMarginsF())
        writer.setResolution(_DPI)
        writer.setTitle(self.figure.title)
        return writer

    def _svg(self, buffer: QBuffer) -> QSvgGenerator:
        generator = QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setResolution(_DPI)
        size: QSize = self.size.toSize()
        generator.setSize(size)
        generator.setViewBox(QRectF(0, 0, size.width(), size.height()))
        generator.setTitle(self.figure.title)
        generator.setDescription("w2v-gui")
        return generator
