"""LaTeX formulas as pictures. Typesetting is slow, so it is done once, on a thread of its own."""

import re
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from w2v_gui.drawing.brush import Brush

_UNITS = 100  # to the em
_INK = "#000000"
_CENTRE = "#000001"
_OUTSIDE = "#000002"
_NEGATIVE = "#000003"
_ROLES = {"c": _CENTRE, "o": _OUTSIDE, "k": _NEGATIVE}
_WITH_ROLE = re.compile(r"(\b[uvze]|\\hat\{y\}|\\sigma)_([cok])(?![\w^])")


class Typesetter(QObject):
    """Turns LaTeX into SVG in the background, and says when one is ready."""

    ready = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._pool = ThreadPoolExecutor(1, "typesetter")
        self._svgs: dict[str, Future[str]] = {}

    @property
    def idle(self) -> bool:
        return all(future.done() for future in self._svgs.values())

    def svg(self, latex: str) -> str | None:
        if latex not in self._svgs:
            self._svgs[latex] = self._pool.submit(_typeset, latex)
            self._svgs[latex].add_done_callback(lambda _: self.ready.emit())
        return self._svgs[latex].result() if self._svgs[latex].done() else None

    def wait(self) -> None:
        self._pool.submit(lambda: None).result()


typesetter = Typesetter()


def _typeset(latex: str) -> str:
    import ziamath

    ziamath.config.svg2 = False  # QtSvg has no <symbol>
    tinted = _WITH_ROLE.sub(lambda m: rf"{{\color{{{_ROLES[m[2]]}}} {m[0]}}}", latex)
    tinted = re.sub(r"(= |\()-", r"\1{-}", tinted)  # a sign, not a subtraction
    return str(ziamath.Latex(tinted, size=_UNITS, inline=True, color=_INK).svg())


@lru_cache(512)
def _renderer(svg: str, inks: tuple[str, ...]) -> QSvgRenderer:
    for placeholder, ink in zip((_INK, _CENTRE, _OUTSIDE, _NEGATIVE), inks, strict=True):
        svg = svg.replace(placeholder, ink)
    return QSvgRenderer(svg.encode())


@lru_cache(512)
def _pixmap(renderer: QSvgRenderer, scale: float, ratio: float) -> QPixmap:
    size = renderer.viewBoxF().size() * scale * ratio
    pixmap = QPixmap(round(size.width()) + 1, round(size.height()) + 1)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        renderer.render(painter, QRectF(QPointF(), size))
    pixmap.setDevicePixelRatio(ratio)
    return pixmap


def draw_formula(
    brush: Brush,
    x: float,
    y: float,
    latex: str,
    size: float = 1.2,
    room: float = 1e6,
    colour: QColor | None = None,
) -> float | None:
    """Returns its width, or None while it is being typeset. A `colour` replaces the roles' own."""
    if (svg := typesetter.svg(latex)) is None:
        return None
    c = brush.colours
    painter = brush.painter
    inks = (colour,) * 4 if colour else (c.text, c.centre, c.outside, c.negative)
    renderer = _renderer(svg, tuple(ink.name() for ink in inks))
    box = renderer.viewBoxF()
    scale = min(round(size * brush.em), max(4, int(_UNITS * room / box.width()))) / _UNITS
    corner = QPointF(round(x), round(y + 0.36 * brush.em + box.top() * scale))
    if painter.paintEngine().type() == QPaintEngine.Type.SVG:
        renderer.render(painter, QRectF(corner, box.size() * scale))
    else:
        ratio = painter.deviceTransform().m11()
        painter.drawPixmap(corner, _pixmap(renderer, scale, ratio))
    return box.width() * scale
