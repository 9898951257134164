"""A map that pans and zooms. pyqtgraph's ViewBox moves the view, and `MapCanvas` draws it."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from engine.analysis.projection import Chart
from engine.base.i18n import tr
from w2v_gui.drawing.canvas import OWNS_PLAIN_KEYS
from w2v_gui.drawing.plot import pg
from w2v_gui.explore.dots import MapCanvas
from w2v_gui.widgets import controls

_Key = Qt.Key
_PANS = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, 1),
    _Key.Key_Down: (0, -1),
}
_ZOOMS = {_Key.Key_Plus: 1 / 1.5, _Key.Key_Equal: 1 / 1.5, _Key.Key_Minus: 1.5}
_MARGIN = 0.07  # of the chart's size, for the names at its edges


class _View(pg.ViewBox):
    banded = Signal(object, bool)  # the rectangle dragged with Shift, and whether it is finished
    clicked = Signal(object)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            event.accept()
            band = QRectF(event.buttonDownScenePos(), event.scenePos()).normalized()
            self.banded.emit(band, event.isFinish())
        else:
            super().mouseDragEvent(event, axis)

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(event.scenePos())


class Scatter(pg.GraphicsView):
    """It shows the whole chart until the user moves the view."""

    clicked = Signal(int)  # a word's row
    selected = Signal(list)  # the rows inside a rectangle
    moved = Signal(list)  # left, right, bottom and top; none if the whole chart is in view

    def __init__(self) -> None:
        super().__init__()
        self.view = _View(enableMenu=False)
        self._edges = list[float]()
        self.view.disableAutoRange()
        self.setCentralItem(self.view)
        self.canvas = MapCanvas(self.view.viewRange)
        self.setLayout(controls.row(self.canvas))
        self.setAccessibleName(tr("Map"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setProperty(OWNS_PLAIN_KEYS, True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # the workspace has one
        controls.share_evenly(self)
        self.view.sigRangeChanged.connect(self._repaint)
        self.view.sigResized.connect(self._repaint)
        self.view.sigRangeChangedManually.connect(self._note_move)
        self.view.banded.connect(self._select)
        self.view.clicked.connect(self._click)

    def show_chart(self, chart: Chart | None, words: tuple[str, ...] = ()) -> None:
        self.canvas.show_chart(chart, words)
        self.look_at(self._edges)

    def look_at(self, edges: list[float]) -> None:
        self._edges = edges
        if chart := self.canvas.chart:
            low = chart.points.min(axis=0)
            high = chart.points.max(axis=0)
            size = (high - low).clip(1e-6)
            (left, bottom) = low - _MARGIN * size
            (right, top) = low + (1 + _MARGIN) * size
            (x_min, y_min) = low - size
            (x_max, y_max) = low + 2 * size
            self.view.setLimits(xMin=x_min, xMax=x_max, yMin=y_min, yMax=y_max)
            self.view.setLimits(minXRange=size[0] / 5000, minYRange=size[1] / 5000)
            left, right, bottom, top = edges or (left, right, bottom, top)
            self.view.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def reset_view(self) -> None:
        self.look_at([])
        self.moved.emit([])

    def go_to(self, row: int) -> None:
        """Put a word in the middle, close enough for its neighbours to be named."""
        assert self.canvas.chart
        points = self.canvas.chart.points
        (x, y) = self.canvas.point_of(row).tolist()
        close = np.ptp(points, axis=0) / max(1, np.sqrt(len(points) / 150))
        width, height = np.minimum(close, np.ptp(self.view.viewRange(), axis=1)).clip(1e-6) / 2
        self.view.setRange(
            xRange=(x - width, x + width), yRange=(y - height, y + height), padding=0
        )
        self._note_move()

    def _repaint(self) -> None:
        self.view.updateMatrix()  # it would wait to be painted, and the canvas covers it
        self.canvas.update()

    def _note_move(self) -> None:
        self._edges = np.ravel(self.view.viewRange()).tolist()
        self.moved.emit(self._edges)

    def _click(self, point: Any) -> None:
        if (row := self.canvas.meaning_at(point)) is not None:
            self.clicked.emit(row)

    def _select(self, band: QRectF, finished: bool) -> None:
        self.canvas.band = None if finished else band
        self.canvas.update()
        if finished and self.canvas.chart:
            x, y = self.canvas.on_screen()
            across = (band.left() <= x) & (x <= band.right())
            inside = across & (band.top() <= y) & (y <= band.bottom())
            self.selected.emit(self.canvas.chart.rows[inside].tolist())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._hover(None if event.buttons() else self.canvas.meaning_at(event.position()))

    def leaveEvent(self, event: Any) -> None:
        super().leaveEvent(event)
        self._hover(None)

    def _hover(self, row: Any) -> None:
        if row != self.canvas.hovered:
            self.canvas.hovered = row
            shapes = Qt.CursorShape
            self.viewport().setCursor(
                shapes.ArrowCursor if row is None else shapes.PointingHandCursor
            )
            self.canvas.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _PANS:
            self.view.translateBy(
                (0.1 * np.ptp(self.view.viewRange(), axis=1) * _PANS[key]).tolist()
            )
            self._note_move()
        elif key in _ZOOMS:
            self.view.scaleBy((_ZOOMS[key], _ZOOMS[key]))
            self._note_move()
        elif key == _Key.Key_Home:
            self.reset_view()
        else:
            event.ignore()
