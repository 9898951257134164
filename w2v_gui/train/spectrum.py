"""The singular values of the table, and how much of it d of them keep."""

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.counts import SPECTRUM
from engine.watch.frame import Frame
from engine.watch.numbers import number
from engine.watch.stages import Stage
from w2v_gui.drawing.brush import FINE_SIZE, LABEL_SIZE, MIDDLE, NOTE_SIZE, RIGHT, Brush
from w2v_gui.drawing.scale import ticks
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard


class SpectrumCard(FrameCard):
    """The singular values of the PPMI table. It is empty until the counting is done."""

    key = "singular"
    heading = mark("Singular values")
    place = (2, 0)
    breadth = 50
    applies_to = Trait.COUNTING
    needs = (SPECTRUM,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = SingularValueBars(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        if frame.finished:
            caption = tr("d = {dim} keeps {kept:.0%} of the table’s sum of squares")
            caption = caption.format(dim=frame.settings.dim, kept=frame[SPECTRUM].kept)
        else:
            caption = tr("PPMI ≈ U Σ Vᵀ, and the vectors are U √Σ")
        self.caption.set_text(caption)
        self.canvas.update()


class SingularValueBars(FrameCanvas):
    """A bar for each singular value. Those that are kept are coloured."""

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        if not frame.finished:
            message = tr("The table is factorised once the whole text is counted.")
            brush.message(self.width(), self.height(), message)
            return
        values = frame[SPECTRUM].values
        em = brush.em
        colours = brush.colours
        dim = frame.settings.dim
        left = 3 * em
        top = 1.4 * em
        bottom = self.height() - 1.4 * em
        slot = (self.width() - left) / len(values)
        largest = values[0] or 1
        scale = (bottom - top) / largest

        for value, text in ticks(0, largest, int((bottom - top) / (2 * em))):
            y = bottom - value * scale
            brush.rule(left, y, self.width(), colours.page)
            brush.text(left - 0.3 * em, y, text, colours.muted, FINE_SIZE, RIGHT)

        for index, value in enumerate(values.tolist()):
            x = left + index * slot
            y = bottom - value * scale
            colour = colours.outside if index < dim else colours.faint
            brush.fill(x + 0.1 * slot, y, max(1, 0.8 * slot), max(1, bottom - y), colour)
            if slot > 2.6 * em:
                text = number(value, 2)
                brush.text(x + slot / 2, y - 0.6 * em, text, colours.text, NOTE_SIZE, MIDDLE)

        # A line divides the d values that are kept from the rest.
        cut_x = left + min(dim, len(values)) * slot
        y = bottom + 0.7 * em
        brush.text((left + cut_x) / 2, y, tr("kept"), colours.outside, LABEL_SIZE, MIDDLE)
        if dim < len(values):
            brush.fill(cut_x, top, 1, bottom - top + em, colours.muted)
            brush.text(self.width(), y, tr("left out"), colours.muted, LABEL_SIZE, RIGHT)
