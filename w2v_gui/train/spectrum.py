"""The singular values of the table, and how much of it d of them keep."""

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.counts import SPECTRUM
from engine.watch.frame import Frame
from engine.watch.numbers import number
from engine.watch.stages import Stage
from w2v_gui.drawing.brush import MIDDLE, RIGHT, Brush
from w2v_gui.drawing.scale import ticks
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard


class SpectrumCard(FrameCard):
    """It is empty until the counting is done."""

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
        caption = tr("d = {dim} keeps {kept:.0%} of the table’s sum of squares")
        self.caption.set_text(
            caption.format(dim=frame.settings.dim, kept=frame[SPECTRUM].kept)
            if frame.finished
            else tr("PPMI ≈ U Σ Vᵀ, and the vectors are U √Σ")
        )
        self.canvas.update()


class SingularValueBars(FrameCanvas):
    """Those that are kept are coloured."""

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        values = frame[SPECTRUM].values
        em = brush.em
        c = brush.colours
        dim = frame.settings.dim
        if not frame.finished:
            brush.message(
                self.width(),
                self.height(),
                tr("The table is factorised once the whole text is counted."),
            )
            return
        left = 3 * em
        top = 1.4 * em
        bottom = self.height() - 1.4 * em
        slot = (self.width() - left) / len(values)
        scale = (bottom - top) / (values[0] or 1)
        for value, text in ticks(0, values[0] or 1, int((bottom - top) / (2 * em))):
            brush.rule(left, bottom - value * scale, self.width(), c.page)
            brush.text(left - 0.3 * em, bottom - value * scale, text, c.muted, 0.8, RIGHT)
        for index, value in enumerate(values.tolist()):
            x, y = left + index * slot, bottom - value * scale
            brush.fill(
                x + 0.1 * slot,
                y,
                max(1, 0.8 * slot),
                max(1, bottom - y),
                c.outside if index < dim else c.faint,
            )
            if slot > 2.6 * em:
                brush.text(x + slot / 2, y - 0.6 * em, number(value, 2), c.text, 0.85, MIDDLE)
        cut = left + min(dim, len(values)) * slot
        brush.text((left + cut) / 2, bottom + 0.7 * em, tr("kept"), c.outside, 0.88, MIDDLE)
        if dim < len(values):
            brush.fill(cut, top, 1, bottom - top + em, c.muted)
            brush.text(self.width(), bottom + 0.7 * em, tr("left out"), c.muted, 0.88, RIGHT)
