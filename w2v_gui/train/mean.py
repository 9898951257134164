"""CBOW's picture: the window's words flow into their mean."""

import numpy as np
from PySide6.QtCore import QRectF

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.blend import BLEND
from engine.watch.frame import Frame
from engine.watch.stages import Stage
from w2v_gui.drawing.brush import RIGHT, WORD_SIZE, Brush
from w2v_gui.drawing.heat import draw_heat
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown, StandIn


class MeanCard(FrameCard):
    """How CBOW makes h. It takes the place of the Negatives card, as the window lists them."""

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
        colours = brush.colours
        width = self.width()
        count, pitch = self._lines_that_fit(em, len(mean.words))
        left = min(7 * em, 0.3 * width)
        right = width - 2.4 * em
        top = max(0, (self.height() - (count + 1) * pitch - em) / 2 - em)
        words_area = QRectF(left, top, right - left, count * pitch)
        h_area = QRectF(left, words_area.bottom() + em, right - left, max(pitch, 1.4 * em))
        h_y = h_area.center().y()
        names_end = left - 0.4 * em

        # The vectors, and under them their mean, on one scale of colours.
        reach = float(np.abs(mean.vectors).max())
        draw_heat(brush, words_area, mean.vectors[:count], reach)
        draw_heat(brush, h_area, mean.h[None], reach)
        brush.box(h_area, fill=None, edge=colours.text, weight=2 if stage is Stage.LOOK_UP else 1)
        brush.text(names_end, h_y, "h", colours.text, align=RIGHT, bold=True)

        # A line from each word leads to a junction, and an arrow from there to h.
        junction_x = width - 0.5 * em
        size = min(WORD_SIZE, pitch / em)
        for line, row in enumerate(mean.words[:count].tolist()):
            y = top + (line + 0.5) * pitch
            word = frame.corpus.words[row]
            brush.text(names_end, y, word, colours.outside, size, RIGHT, room=names_end)
            brush.line(right + 2, y, junction_x, h_y, colours.outside)
            brush.region(0, y - pitch / 2, width, pitch, row)
        brush.arrow(junction_x, h_y, right + 2, h_y, colours.outside)
        if count < len(mean.words):
            more = tr("+{count} more").format(count=len(mean.words) - count)
            brush.text(left, h_area.top() - em / 2, more, colours.muted, size=0.75)

    def _lines_that_fit(self, em: float, words: int) -> tuple[int, float]:
        """How many of the words get a line, and the height of each line."""
        room_for_words = self.height() - 2.6 * em
        room_with_h = self.height() - 1.2 * em
        count = min(words, max(1, int(room_for_words / (0.95 * em))))
        pitch = min(2.4 * em, room_for_words / count, room_with_h / (count + 1))
        return count, pitch
