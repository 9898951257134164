"""The sigmoid and its slope, with this step's scores as points on it."""

from PySide6.QtCore import QPointF

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.frame import Frame
from engine.watch.numbers import number
from engine.watch.sigmoid import SIGMOID
from engine.watch.stages import Stage
from w2v_gui.drawing.brush import MIDDLE, RIGHT, Brush, shortened
from w2v_gui.drawing.labels import Labels
from w2v_gui.drawing.scale import ticks
from w2v_gui.drawing.theme import blend
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown, StandIn


class SigmoidCard(FrameCard):
    """It is on the board only while a step is unfolded."""

    key = "sigmoid"
    heading = mark("The sigmoid σ")
    place = (1, 2)
    breadth = 33
    shown = Shown.NEVER
    stands_in = (StandIn("loss", (Stage.SCORES, Stage.PREDICT, Stage.ERROR)),)
    applies_to = Trait.SIGMOID
    needs = (SIGMOID,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = SigmoidCurve(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        errors = stage is not None and stage >= Stage.ERROR
        self.caption.set_text(
            tr("Each error is the way from σ to its target")
            if errors
            else tr("It turns each score z into a chance")
        )
        self.canvas.update()


class SigmoidCurve(FrameCanvas):
    """Points whose target is 1 are dots, and those whose target is 0 are triangles."""

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        sigmoid = frame[SIGMOID]
        em = brush.em
        c = brush.colours
        left = 2.2 * em
        right = self.width() - em
        top = 0.6 * em
        bottom = self.height() - 1.4 * em
        reach = float(sigmoid.curve[0, -1])

        def at(z: float, value: float) -> tuple[float, float]:
            return left + (z + reach) / (2 * reach) * (right - left), bottom - value * (
                bottom - top
            )

        labels = Labels(brush, self.width(), bottom)
        labels.reserve(0, 0, left, bottom)
        for value in (0, 0.5, 1):
            brush.rule(left, at(0, value)[1], right - left, c.line)
            brush.text(left - 0.3 * em, at(0, value)[1], f"{value:g}", c.muted, 0.8, RIGHT)
        for z, text in ticks(-reach, reach, int((right - left) / (3 * em))):
            brush.text(at(z, 0)[0], bottom + 0.8 * em, text if z else "z = 0", c.muted, 0.8, MIDDLE)
        for line, colour, name in ((1, c.text, "σ(z)"), (2, c.muted, tr("slope σ(1 − σ)"))):
            brush.stroke(colour, 1.5, dashed=line == 2)
            brush.painter.drawPolyline(
                [QPointF(*at(z, value)) for z, value in sigmoid.curve[[0, line]].T.tolist()]
            )
            y = at(0, 0.86 if line == 1 else 0.3)[1]
            used = brush.text(right, y, name, colour, 0.85, RIGHT)
            labels.reserve(right - used, y - em / 2, right, y + em / 2)
        if stage is Stage.LOOK_UP:
            return
        points = list(
            zip(
                sigmoid.rows.tolist(),
                sigmoid.wants_one.tolist(),
                *sigmoid.points.tolist(),
                strict=True,
            )
        )
        for _, one, z, sigma, slope in reversed(points):
            colour = c.outside if one else c.negative
            if stage is not None and stage >= Stage.ERROR:
                brush.line(*at(z, sigma), *at(z, one), blend(colour, 0.6), 2)
            brush.dot(*at(z, slope), 0.15 * em, blend(colour, 0.5))
            brush.marker(*at(z, sigma), 0.3 * em, colour, not one)
            labels.avoid(*at(z, sigma), 0.25 * em)
        for row, one, z, sigma, _ in points[:12]:
            name = f"{shortened(frame.row_name('U', row), 12)} {number(sigma, 2)}"
            labels.place(
                *at(z, sigma),
                name,
                c.outside if one else c.negative,
                frame.word_of("U", row),
                insist=True,
            )
