"""For lessons: the passages that taught a similarity."""

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.frame import Frame
from engine.watch.numbers import number
from engine.watch.stages import Stage
from w2v_gui.drawing.answer_mask import answer_mask
from w2v_gui.drawing.brush import RIGHT, Brush
from w2v_gui.drawing.theme import blend
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown


class PassagesCard(FrameCard):
    """Explore's Why is the full account. This lists what a page's `why` asks for."""

    key = "passages"
    heading = mark("Passages")
    place = (2, 4)
    breadth = 44
    shown = Shown.NEVER
    applies_to = Trait.LEDGER
    plain = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = Shares(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        account = self.session.view.lesson_account
        caption = tr("Shares of the cosine of “{}” and “{}”, {}")
        self.caption.set_text(
            caption.format(*account.words, number(account.cosine, 2)) if account else " "
        )
        self.canvas.update()


class Shares(FrameCanvas):
    """While the shares are hidden, the passages stand in the order of the text."""

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        if not (account := self.card.session.view.lesson_account):
            return
        em = brush.em
        c = brush.colours
        width = self.width()
        hidden = answer_mask.hides("passages")
        lines = list(zip(account.passages.tolist(), account.shares.tolist(), strict=True))
        lines = (sorted(lines) if hidden else lines)[: int(self.height() / (1.9 * em))]
        for line, (passage, share) in enumerate(lines):
            y = line * 1.9 * em
            if not hidden:
                length = width * abs(share) / (abs(account.shares).max() or 1)
                brush.fill(
                    0,
                    y + 2,
                    length,
                    1.9 * em - 4,
                    blend(c.outside if share > 0 else c.negative, 0.18),
                )
            brush.text(
                4, y + 0.95 * em, account.run.corpus.line(passage), c.text, room=width - 4.5 * em
            )
            brush.text(
                width - 4, y + 0.95 * em, "?" if hidden else number(share, 3), c.text, align=RIGHT
            )
