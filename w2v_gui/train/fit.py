"""GloVe's picture: v·u and the biases against log X, with the weight f."""

from PySide6.QtCore import QPointF

from engine.base.i18n import mark, tr
from engine.models.counts.glove import GloveStep
from engine.models.traits import Trait
from engine.watch.fit import FIT
from engine.watch.frame import Frame
from engine.watch.numbers import number
from engine.watch.stages import Stage
from engine.watch.step import STEP, WINDOW
from w2v_gui.drawing.brush import MIDDLE, RIGHT, Brush, shortened
from w2v_gui.drawing.labels import Labels
from w2v_gui.drawing.scale import ticks
from w2v_gui.drawing.theme import blend
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown


class FitCard(FrameCard):
    """A perfect fit would put every cell on the diagonal."""

    key = "fit"
    heading = mark("The fit")
    place = (1, 0)
    breadth = 60
    shown = Shown.ALWAYS
    applies_to = Trait.CELLS
    needs = FIT, STEP, WINDOW

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = FitScatter(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        caption = tr("{shown:,} of the {cells:,} cells of X. One on the line is fitted exactly.")
        self.caption.set_text(caption.format(shown=len(frame[FIT].fitted), cells=frame[FIT].cells))
        self.canvas.update()


class FitScatter(FrameCanvas):
    """A dot for each cell, as large as its weight, over a strip with f."""

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        fit = frame[FIT]
        step = frame[STEP]
        em = brush.em
        c = brush.colours
        assert isinstance(step, GloveStep)
        left = 3 * em
        right = self.width() - em
        top = 1.5 * em
        foot = self.height() - 1.3 * em
        bottom = top + 0.74 * (foot - top)
        z = step.log_count + step.miss
        along, weights = fit.curve
        low = min(along[0], step.log_count)
        high = max(along[-1], step.log_count)
        down = min(low, fit.fitted.min(), z)
        up = max(high, fit.fitted.max(), z)

        def at(log_count: float, fitted: float) -> tuple[float, float]:
            x = left + (log_count - low) / (high - low) * (right - left)
            return x, bottom - (fitted - down) / (up - down) * (bottom - top)

        labels = Labels(brush, self.width(), bottom)
        labels.reserve(0, 0, 9 * em, top)
        labels.reserve(0, 0, left, bottom)
        brush.text(0, 0.55 * em, "v·u + b + b′", c.muted, 0.88)
        for value, text in ticks(down, up, int((bottom - top) / (1.8 * em))):
            brush.rule(left, at(0, value)[1], right - left, c.page)
            brush.text(left - 0.3 * em, at(0, value)[1], text, c.muted, 0.8, RIGHT)
        named = brush.text(self.width(), foot + 0.7 * em, "log X", c.muted, 0.88, RIGHT)
        for value, text in ticks(low, high, int((right - left) / (5 * em))):
            if at(value, 0)[0] < self.width() - named - 1.5 * em:
                brush.text(at(value, 0)[0], foot + 0.7 * em, text, c.muted, 0.8, MIDDLE)
        brush.line(*at(low, low), *at(high, high), c.muted)
        for log_count, fitted, weight in zip(
            *(each.tolist() for each in (fit.log_counts, fit.fitted, fit.weights)), strict=True
        ):
            brush.dot(
                *at(log_count, fitted),
                (0.16 + 0.14 * weight) * em,
                blend(c.outside, 0.35 + 0.5 * weight),
            )
        rise = (foot - bottom - 0.8 * em) / weights.max()
        brush.rule(left, foot, right - left, c.faint)
        brush.stroke(c.negative, 1.5)
        brush.painter.drawPolyline(
            [QPointF(at(x, 0)[0], foot - f * rise) for x, f in fit.curve.T.tolist()]
        )
        brush.text(
            left,
            bottom + 1.1 * em,
            tr("weight f = {weight}").format(weight=number(step.weight, 3)),
            c.negative,
            0.85,
        )
        x, y = at(step.log_count, z)
        brush.dot(x, foot - min(step.weight, weights.max()) * rise, 0.25 * em, c.centre)
        brush.line(x, y, *at(step.log_count, step.log_count), c.centre, 2)
        brush.dot(x, y, 0.35 * em, c.centre)
        pair = ", ".join(
            shortened(frame.corpus.words[row], 12) for row in (step.centre, step.outside)
        )
        labels.place(x, y, pair, c.centre, step.centre, bold=True, insist=True)
