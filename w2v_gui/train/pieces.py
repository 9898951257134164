"""The picture of subwords: the pieces of the centre word."""

from PySide6.QtCore import QRectF

from engine.base.i18n import Count, mark, tr
from engine.models.traits import Trait
from engine.watch.frame import Frame
from engine.watch.spelling import WORD_PIECES
from engine.watch.stages import Stage
from w2v_gui.drawing.brush import MIDDLE, Brush, shortened
from w2v_gui.drawing.theme import blend
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown


class PiecesCard(FrameCard):
    """It stands beside the window."""

    key = "pieces"
    heading = mark("Pieces")
    place = (0, 1)
    breadth = 36
    shown = Shown.ALWAYS
    applies_to = Trait.PIECES
    needs = (WORD_PIECES,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = PieceLabels(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        names = frame[WORD_PIECES].names
        caption = tr("v of “{word}” is the mean of {count} rows. Darker counts for more.")
        self.caption.set_text(caption.format(word=shortened(names[0], 16), count=len(names)))
        self.canvas.update()


class PieceLabels(FrameCanvas):
    """A chip for each row. With room, each also says how many words have that piece."""

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        spelling = frame[WORD_PIECES]
        em = brush.em
        c = brush.colours
        roomy = self.height() > 10 * em
        strongest = spelling.shares.max() or 1
        size, pitch = (1.3, 4.2 * em) if roomy else (0.92, 1.55 * em)
        x = y = 1.0
        for index, name in enumerate(map(shortened, spelling.names)):
            users = (
                tr("in {count:word|words}").format(count=Count(spelling.users[index]))
                if index
                else tr("its own row")
            )
            detail = f"{spelling.shares[index]:.0%} · {users}" * roomy
            width = max(brush.width(name, size, not index), brush.width(detail, 0.8)) + 0.6 * em
            last = y + 2 * pitch > self.height() + 4
            if x + width > self.width() - 3 * em * last:
                if last:
                    brush.text(x, y + 0.7 * em, f"+{len(spelling.names) - index}", c.muted, 0.85)
                    break
                x, y = 1, y + pitch
            shade = blend(c.centre, 0.05 + 0.45 * max(0, spelling.shares[index] / strongest))
            brush.box(QRectF(x, y, width, 1.45 * size * em), shade, None if index else c.centre)
            brush.text(x + width / 2, y + 0.72 * size * em, name, c.text, size, MIDDLE, not index)
            if roomy:
                brush.text(x + width / 2, y + 2.6 * em, detail, c.muted, 0.8, MIDDLE)
            x += width + 0.25 * em
