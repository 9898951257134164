"""Widgets that draw themselves with a `Brush`."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from w2v_gui.drawing.brush import Brush, Drawn, Region
from w2v_gui.drawing.reading import neighbour, read_out
from w2v_gui.drawing.theme import theme

NOT_PICTURED = "notPictured"  # a property of widgets that only serve the controls
OWNS_PLAIN_KEYS = "ownsPlainKeys"  # a property: with the focus, arrows are not shortcuts
_Key = Qt.Key
_MOVES = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
}


class Canvas(QWidget):
    """It records its texts and regions as it draws, for the mouse, the keys and screen readers."""

    pointed = Signal(object)  # the meaning of the region under the mouse, or None
    clicked = Signal(object)
    described = Signal()  # it has come to rest, and has a new description

    def __init__(self, name: str) -> None:
        super().__init__()
        self.drawn: list[Drawn] = []
        self.regions: list[Region] = []
        self.zoom = 1.0  # an enlarged card has larger type
        self.on_page = False  # not on a card
        self._pointed: object = None
        self._key_at: int | None = None  # the region that the arrows have reached
        self._at_rest = QTimer(self, interval=200, singleShot=True)
        self._at_rest.timeout.connect(self._describe)
        self.setProperty(OWNS_PLAIN_KEYS, True)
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
        self.drawn = brush.drawn
        self.regions = brush.regions

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter)
            if region := self._key_region():
                area = QRectF(QPointF(*region[:2]), QPointF(*region[2:4]))
                Brush(painter, self.em).box(area, None, theme.colours.text, 2)
        self._at_rest.start()

    def _describe(self) -> None:
        """Not at every frame: that would be slow, and a screen reader would never stop talking."""
        if self.regions and not self.testAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents):
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        region = self._key_region()
        text = read_out(self.drawn, self.regions, region)
        if text != self.accessibleDescription() and text != self.accessibleName():
            self.setAccessibleDescription(text)
        self.described.emit()

    def _key_region(self) -> Region | None:
        if self._key_at is None or not self.regions:
            return None
        return self.regions[min(self._key_at, len(self.regions) - 1)]

    def key_point(self) -> QPoint:
        left, top, right, bottom, *_ = self._key_region() or (-9, -9, -9, -9)
        return QPoint(round((left + right) / 2), round((top + bottom) / 2))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        region = self._key_region()
        if key in _MOVES and self.regions:
            self._key_at = neighbour(self.regions, region, *_MOVES[key])
            self._point_at(self.regions[self._key_at].meaning)
            self.update()
        elif key in (_Key.Key_Return, _Key.Key_Enter) and region:
            self.clicked.emit(region.meaning)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self._key_at is not None and event.reason() != Qt.FocusReason.PopupFocusReason:
            self._key_at = None
            self._point_at(None)
        super().focusOutEvent(event)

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
