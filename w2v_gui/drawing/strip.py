"""A strip that stands for the whole text, from its start to its end."""

import numpy as np
from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QSizePolicy

from engine.base.i18n import tr
from w2v_gui.drawing.brush import RIGHT, Brush
from w2v_gui.drawing.canvas import Canvas
from w2v_gui.drawing.theme import theme

_MOST_EDGES = 120  # of documents; more would hide the bars


class TextStrip(Canvas):
    """A bar for each equal part of the text. Values below zero hang down, in another colour."""

    picked = Signal(float)  # the share of the text that lies before a click

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.values = np.zeros(0)
        self._edges = np.zeros(0)
        self.here: float | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda part: self.picked.emit((part + 0.5) / len(self.values)))
        theme.changed.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        return QSize(100, round(3.4 * self.em))

    def show_values(self, values: np.ndarray, edges: np.ndarray) -> None:
        """`edges` are where documents begin, as shares of the text."""
        self.values = values
        self._edges = edges if len(edges) <= _MOST_EDGES else edges[:0]
        self.update()

    def mark(self, here: float | None) -> None:
        self.here = here
        self.update()

    def draw(self, brush: Brush) -> None:
        c = brush.colours
        em = brush.em
        width = self.width()
        values = self.values
        height = self.height() - 1.1 * em
        brush.fill(0, 0, width, height, c.page)
        for edge in self._edges.tolist():
            brush.fill(edge * width, 0, 1, height, c.line)
        low, high = values.min(initial=0), values.max(initial=0)
        scale = height / ((high - low) or 1)
        slot = width / max(1, len(values))
        for part in np.flatnonzero(values).tolist():
            value = float(values[part])
            tall = max(2 * (low == 0), abs(value) * scale)
            top = high * scale - tall * (value > 0)
            brush.fill(
                part * slot, top, max(1.5, slot - 1), tall, c.outside if value > 0 else c.negative
            )
            brush.region(part * slot - 2, 0, slot + 4, height, part)
        if self.here is not None:
            brush.fill(min(width - 2, self.here * width), 0, 2, height + 2, c.centre)
        brush.text(0, height + 0.6 * em, tr("start of the text"), c.muted, 0.8)
        brush.text(width, height + 0.6 * em, tr("end"), c.muted, 0.8, RIGHT)
