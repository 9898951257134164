"""CBOW's picture: the window's words flow into their mean."""

import numpy as np
from PySide6.QtCore import QRectF

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.blend import BLEND
from engine.watch.frame import Frame
from engine.watch.stages import Stage
from w2v_gui.drawing.brush import RIGHT, Brush
from w2v_gui.drawing.heat import draw_heat
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown, StandIn


class MeanCard(FrameCard):
    """It takes the place of the negatives, which the window still lists."""

    key = "mean"
    heading = mark("The mean h")
    place = (1, -1)
    breadth = 32
    shown = Shown.AT_DESK | Shown.PRESENTING_RUN
    crowds_out = "negatives"
    stands_in = (StandIn("prediction", (Stage.LOOK_UP,), presenting=True),)
    applies_to = Trait.MEAN
    needs = (BLEND,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = MeanDiagram(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        count = len(frame[BLEND].words)
        self.caption.set_text(tr("Each word of the window counts 1/{count}").format(count=count))
        self.canvas.update()


class MeanDiagram(FrameCanvas):
    """A strip for each word's vector, with lines that gather into h's."""

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        mean = frame[BLEND]
        em = brush.em
        c = brush.colours
        width = self.width()
        count = min(len(mean.words), max(1, int((self.height() - 2.6 * em) / (0.95 * em))))
        pitch = min(
            2.4 * em, (self.height() - 2.6 * em) / count, (self.height() - 1.2 * em) / (count + 1)
        )
        left, right = min(7 * em, 0.3 * width), width - 2.4 * em
        top = max(0, (self.height() - (count + 1) * pitch - em) / 2 - em)
        low = top + count * pitch + em
        reach = float(np.abs(mean.vectors).max())
        high = max(pitch, 1.4 * em)
        size = min(0.92, pitch / em)
        draw_heat(
            brush, QRectF(left, top, right - left, count * pitch), mean.vectors[:count], reach
        )
        draw_heat(brush, QRectF(left, low, right - left, high), mean.h[None], reach)
        brush.box(QRectF(left, low, right - left, high), None, c.text, 1 + (stage is Stage.LOOK_UP))
        brush.text(left - 0.4 * em, low + high / 2, "h", c.text, 1, RIGHT, bold=True)
        for line, row in enumerate(mean.words[:count].tolist()):
            y = top + (line + 0.5) * pitch
            brush.text(
                left - 0.4 * em,
                y,
                frame.corpus.words[row],
                c.outside,
                size,
                RIGHT,
                room=left - 0.4 * em,
            )
            brush.line(right + 2, y, width - 0.5 * em, low + high / 2, c.outside)
            brush.region(0, y - pitch / 2, width, pitch, row)
        brush.arrow(width - 0.5 * em, low + high / 2, right + 2, low + high / 2, c.outside)
        if count < len(mean.words):
            more = tr("+{count} more").format(count=len(mean.words) - count)
            brush.text(left, low - em / 2, more, c.muted, 0.75)
