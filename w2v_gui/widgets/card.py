"""The frame around every view: a title, one plain line, and room for a problem."""

from typing import ClassVar

from PySide6.QtCore import QRectF, QSize, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from engine.base.i18n import tr
from w2v_gui.drawing.brush import Brush
from w2v_gui.drawing.canvas import Canvas
from w2v_gui.drawing.theme import theme
from w2v_gui.widgets import controls


class Line(Canvas):
    """A line of text that can change at every frame without a new layout."""

    def __init__(self, text: str, heading: bool = False, ems: float = 0) -> None:
        """With `ems` it has that width, and stands on the page."""
        super().__init__(text)
        self.text = text
        self._heading = heading
        self._ems = ems or 4
        self.on_page = bool(ems)
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Fixed if ems else policy.Expanding, policy.Fixed)
        theme.changed.connect(self.updateGeometry)

    def take_only_its_width(self) -> None:
        metrics = self.fontMetrics()
        self._ems = 1.25 * metrics.horizontalAdvance(self.text) / self.fontInfo().pixelSize() + 0.8
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(round(self._ems * self.em), round((1.45 if self._heading else 1.3) * self.em))

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleName(text)
            self.update()

    def draw(self, brush: Brush) -> None:
        colour, size = (brush.colours.text, 1.05) if self._heading else (brush.colours.muted, 0.92)
        brush.text(0, self.height() / 2, self.text, colour, size, 0, self._heading, self.width())


class Card(QWidget):
    """A titled panel that can be enlarged and saved as a picture."""

    key: ClassVar[str] = ""  # by which lessons and saved state name it

    enlarge_asked = Signal(object)
    picture_asked = Signal(object)

    def __init__(self, title: str, caption: str = "", plain: bool = False) -> None:
        """A `plain` card is a panel of controls, with nothing to enlarge or to picture."""
        super().__init__()
        self.enlarged = self._pointed_at = self._magnified = False
        self.title = Line(title, heading=True)
        self.caption = Line(caption, heading=False)
        self.problem = controls.Note("problem")
        self.header = controls.row(self.title, spacing=2)
        self.body = controls.column(self.header, self.caption, self.problem, spacing=1)
        self.body.setContentsMargins(11, 6, 9, 7)
        self.setLayout(self.body)
        self.setAccessibleName(title)
        QTimer.singleShot(0, self, self._listen)  # by then it has all its parts
        if not caption:
            self.caption.hide()
        if not plain:
            picture = tr("Save a picture of this card")
            self.picture_button = controls.tool("↧", picture, lambda: self.picture_asked.emit(self))
            self.enlarge_button = controls.tool(
                "⤢", tr("Enlarge this card, or put it back"), lambda: self.enlarge_asked.emit(self)
            )
            self.header.addWidget(self.picture_button)
            self.header.addWidget(self.enlarge_button)

    def add(self, part: QWidget | QLayout, stretch: int = 0) -> None:
        self.body.addSpacing(3)
        if isinstance(part, QLayout):
            self.body.addLayout(part, stretch)
        else:
            self.body.addWidget(part, stretch)

    def add_tool(self, tool: QWidget) -> None:
        self.header.insertWidget(self.header.count() - 2, tool)

    def set_enlarged(self, enlarged: bool) -> None:
        self.enlarged = enlarged
        self.enlarge_button.setText("⤡" if enlarged else "⤢")
        self.magnify(enlarged)
        self.refresh()

    def magnify(self, large: bool) -> None:
        if large != self._magnified:
            self._magnified = large
            for canvas in self.findChildren(Canvas):
                canvas.zoom = 1.3 if large and not theme.presenting else 1.0
                canvas.updateGeometry()

    def point_at(self, pointed_at: bool) -> None:
        self._pointed_at = pointed_at
        self.update()

    def _listen(self) -> None:
        for canvas in self.findChildren(Canvas):
            canvas.described.connect(self._read_out)

    def _read_out(self) -> None:
        """A screen reader gets all that the card shows, in one piece."""
        shown = (c for c in self.findChildren(Canvas) if c.isVisible() and c is not self.title)
        texts = (c.text if isinstance(c, Line) else c.accessibleDescription() for c in shown)
        notes = (note.text() for note in self.findChildren(controls.Note) if note.isVisible())
        self.setAccessibleDescription(" ".join(filter(str.strip, [*texts, *notes])))

    def refresh(self) -> None:
        """Bring the contents up to date."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            brush = Brush(painter, theme.em)
            colours = theme.colours
            edge, weight = (colours.above_zero, 3) if self._pointed_at else (colours.line, 1)
            inset = weight * theme.stroke / 2
            area = QRectF(self.rect()).adjusted(inset, inset, -inset, -inset)
            brush.box(area, colours.card, edge, weight)
