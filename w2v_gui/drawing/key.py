"""The key to a drawing's colours and shapes."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from engine.base.i18n import tr
from w2v_gui.drawing.brush import Brush, shortened
from w2v_gui.drawing.canvas import Canvas

_SIZE = 0.85  # ems
_PITCH = 1.25


class KeyEntry(NamedTuple):
    """A marker, and what it stands for."""

    text: str
    colour: QColor
    marker: int = 0


class Key(Canvas):
    """Its entries flow over as many lines as they need."""

    def __init__(self) -> None:
        super().__init__(tr("Key"))
        self._entries: Sequence[KeyEntry] = ()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_entries(self, entries: Sequence[KeyEntry]) -> None:
        self._entries = [entry._replace(text=shortened(entry.text, 36)) for entry in entries]
        self.updateGeometry()
        self.update()

    def _places(self) -> list[tuple[float, int]]:
        """Each entry's x, and its line."""
        places = []
        x = 0.0
        line = 0
        for entry in self._entries:
            width = (
                self.fontMetrics().horizontalAdvance(entry.text) * _SIZE * self.zoom + 2.2 * self.em
            )
            if x and x + width > self.width() + self.em:
                x = 0
                line = line + 1
            places.append((x, line))
            x += width
        return places

    def sizeHint(self) -> QSize:
        lines = self._places()[-1][1] + 1 if self._entries else 0
        return QSize(100, round(lines * _PITCH * self.em))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()

    def draw(self, brush: Brush) -> None:
        for (text, colour, marker), (x, line) in zip(self._entries, self._places(), strict=True):
            y = (line + 0.5) * _PITCH * brush.em
            brush.marker(x + 0.45 * brush.em, y, 0.27 * brush.em, colour, marker)
            brush.text(x + brush.em, y, text, colour, _SIZE, room=self.width() - x - brush.em)
