"""LaTeX formulas as pictures. Typesetting is slow, so it is done once, on a thread of its own."""

import re
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from w2v_gui.drawing.brush import BASELINE_DROP, Brush

_UNITS_PER_EM = 100
# Formulas are typeset in placeholder colours, which the theme's replace when they are drawn.
_INK = "#000000"
_CENTRE = "#000001"
_OUTSIDE = "#000002"
_NEGATIVE = "#000003"
_COLOUR_OF_SUBSCRIPT = {"c": _CENTRE, "o": _OUTSIDE, "k": _NEGATIVE}
_SUBSCRIPTED_SYMBOL = re.compile(r"(\b[uvze]|\\hat\{y\}|\\sigma)_([cok])(?![\w^])")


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
        """The formula as SVG, or None until it has been typeset."""
        if latex not in self._svgs:
            self._svgs[latex] = self._pool.submit(_typeset, latex)
            self._svgs[latex].add_done_callback(lambda _: self.ready.emit())
        future = self._svgs[latex]
        return future.result() if future.done() else None

    def wait(self) -> None:
        """Block until all that was asked for has been typeset."""
        self._pool.submit(lambda: None).result()


typesetter = Typesetter()


def _typeset(latex: str) -> str:
    import ziamath

    ziamath.config.svg2 = False  # QtSvg has no <symbol>
    tinted = _SUBSCRIPTED_SYMBOL.sub(_tint, latex)
    tinted = re.sub(r"(= |\()-", r"\1{-}", tinted)  # a sign, not a subtraction
    return str(ziamath.Latex(tinted, size=_UNITS_PER_EM, inline=True, color=_INK).svg())


def _tint(symbol: re.Match[str]) -> str:
    """A symbol such as v_c, in the colour of the word that its subscript stands for."""
    colour = _COLOUR_OF_SUBSCRIPT[symbol[2]]
    return rf"{{\color{{{colour}}} {symbol[0]}}}"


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
    """Draw a formula and return its width, or None while it is being typeset.

    A `colour` replaces the colours of the centre word, the outside words and the negatives too.
    """
    svg = typesetter.svg(latex)
    if svg is None:
        return None
    colours = brush.colours
    painter = brush.painter
    inks = [colours.text, colours.centre, colours.outside, colours.negative]
    if colour:
        inks = [colour] * len(inks)
    renderer = _renderer(svg, tuple(ink.name() for ink in inks))
    box = renderer.viewBoxF()
    # The em is a whole number of pixels, so that few pixmaps have to be cached.
    pixels_that_fit = max(4, int(_UNITS_PER_EM * room / box.width()))
    scale = min(round(size * brush.em), pixels_that_fit) / _UNITS_PER_EM
    baseline = y + BASELINE_DROP * brush.em
    corner = QPointF(round(x), round(baseline + box.top() * scale))
    if painter.paintEngine().type() == QPaintEngine.Type.SVG:
        renderer.render(painter, QRectF(corner, box.size() * scale))
    else:
        ratio = painter.deviceTransform().m11()
        painter.drawPixmap(corner, _pixmap(renderer, scale, ratio))
    return box.width() * scale
