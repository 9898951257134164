"""Widgets that draw themselves with a `Brush`."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from w2v_gui.drawing.brush import Brush, Drawn
from w2v_gui.drawing.theme import theme

NOT_PICTURED = "notPictured"  # a property of widgets that only serve the controls


class Canvas(QWidget):
    """It records its texts and regions as it draws, for the mouse and for tests."""

    pointed = Signal(object)  # the meaning of the region under the mouse, or None
    clicked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.drawn: list[Drawn] = []
        self.regions: list[tuple[float, float, float, float, object]] = []
        self.zoom = 1.0  # an enlarged card has larger type
        self.on_page = False  # not on a card
        self._pointed: object = None
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def em(self) -> float:
        return theme.em * self.zoom

    @property
    def gliding(self) -> bool:
        """Whether it is in the middle of an animation."""
        return False

    def draw(self, brush: Brush) -> None:
        raise NotImplementedError

    def paint(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), theme.colours.page if self.on_page else theme.colours.card)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        brush = Brush(painter, self.em)
        self.draw(brush)
        self.drawn, self.regions = brush.drawn, brush.regions

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter)

    def meaning_at(self, point: QPointF) -> object:
        x, y = point.x(), point.y()
        under = (r[4] for r in reversed(self.regions) if r[0] <= x < r[2] and r[1] <= y < r[3])
        return next(under, None)

    def word_at(self, point: QPointF) -> str | None:
        """The word of the text that is drawn there, if the canvas draws any."""
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self.meaning_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        meaning = self.meaning_at(event.position())
        if meaning is not None and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(meaning)

    def _point_at(self, meaning: object) -> None:
        if meaning != self._pointed:
            self._pointed = meaning
            shapes = Qt.CursorShape
            self.setCursor(shapes.ArrowCursor if meaning is None else shapes.PointingHandCursor)
            self.pointed.emit(meaning)
