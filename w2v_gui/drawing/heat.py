"""A matrix as coloured cells, with its numbers where they fit."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from engine.watch.numbers import number
from w2v_gui.drawing.brush import MIDDLE, Brush


def draw_heat(brush: Brush, area: QRectF, values: np.ndarray, reach: float) -> None:
    """`reach` is the size of a value that gets the full colour."""
    c = brush.colours
    em = brush.em
    card, below, above = (np.array(x.getRgb()) for x in (c.card, c.below_zero, c.above_zero))
    strength = (values / (reach or 1)).clip(-1, 1)[:, :, None]
    ends = np.where(strength < 0, below, above)
    zero = (card + np.array(c.page.getRgb())) / 2
    pixels = np.ascontiguousarray(zero + np.abs(strength) * (ends - zero), np.uint8)
    rows, columns = values.shape
    image = QImage(pixels.data, columns, rows, 4 * columns, QImage.Format.Format_RGBA8888)
    brush.painter.drawImage(area.toRect(), image)
    width = area.width() / columns
    height = area.height() / rows
    if height > 8:
        for row in range(1, rows):
            brush.fill(area.left(), area.top() + row * height, area.width() + 1, 1, c.card)
    if width < 2.3 * em or height < 0.85 * em:
        return
    places = 4 if width > 4.6 * em else 3 if width > 3.8 * em else 2 if width > 2.8 * em else 1
    size = min(0.88, height / em / 1.1)
    for column in range(columns):
        x = area.left() + column * width
        brush.fill(x, area.top(), column > 0, area.height() + 1, c.card)
        for row, value in enumerate(values[:, column].tolist()):
            y = area.top() + (row + 0.5) * height
            text = number(value, places)
            brush.text(x + width / 2, y, text, c.text, size, MIDDLE, room=width - 2)


def draw_heat_key(brush: Brush, area: QRectF, reach: float) -> None:
    """A bar of the colours, with its ends and its middle named underneath."""
    draw_heat(brush, area, np.linspace(-reach, reach, 41)[None], reach)
    for share in (0, 0.5, 1):
        x = area.left() + share * area.width()
        text = f"{(2 * share - 1) * reach:z.2g}".replace("-", "−")
        brush.text(x, area.bottom() + 0.65 * brush.em, text, brush.colours.muted, 0.85, share)
