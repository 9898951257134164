"""The words nearest to a typed one, on V as it is now."""

from engine.i18n import tr
from engine.query import Answer
from engine.watch.frame import Frame
from engine.watch.step import Stage
from engine.watch.worksheet import number
from w2v_gui import widgets
from w2v_gui.session import Session
from w2v_gui.theme import blend
from w2v_gui.views.brush import RIGHT, Brush
from w2v_gui.views.canvas import FrameCanvas
from w2v_gui.views.card import FrameCard
from w2v_gui.views.word_box import WordBox


class NearestCard(FrameCard):
    def __init__(self, session: Session) -> None:
        controller = session.controller
        super().__init__(tr("Nearest words"), controller, plain=True)
        self.caption.set_text(tr("By cosine on V, as it is now"))
        self.box = WordBox(tr("A word"), session.jobs)
        self.box.textEdited.connect(self._ask)
        self.box.entered.connect(self._ask)
        self.canvas = NearestList(tr("Nearest words"), controller)
        self.pin = widgets.button(
            tr("Pin"), self.pin_word, tr("Keep this word’s prediction in view")
        )
        self.jump = widgets.button(
            tr("Go to next"),
            self.jump_to_word,
            tr("Go to the next step with this word as its centre"),
        )
        self.add(self.box)
        self.add(self.canvas, 1)
        self.add(widgets.row(self.pin, self.jump))
        self._shown: object = None
        controller.changed.connect(self._follow)
        self._follow()

    def _ask(self, text: str) -> None:
        self.controller.look(query=text)

    def _follow(self) -> None:
        if self.box.text() != self.controller.focus.query:
            self.box.setText(self.controller.focus.query)

    def _row(self) -> int | None:
        answer = self.controller.frame.nearest if self.controller.frame else None
        return answer.inputs[0] if isinstance(answer, Answer) else None

    def pin_word(self) -> None:
        if (row := self._row()) is not None:
            self.controller.toggle_pin(row)

    def jump_to_word(self) -> None:
        if (row := self._row()) is not None:
            self.controller.seek_centre(row)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        self.box.vectors = frame.vocabulary
        if (frame.nearest, self.controller.hovered) != self._shown:
            self._shown = frame.nearest, self.controller.hovered
            for button in (self.pin, self.jump):
                button.setEnabled(self._row() is not None)
            self.canvas.update()


class NearestList(FrameCanvas):
    def choose(self, meaning: object) -> None:
        if isinstance(meaning, int) and self.controller.frame:
            self.controller.look(query=self.controller.frame.corpus.words[meaning])

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        answer, em, c, width = frame.nearest, brush.em, brush.colours, self.width()
        if isinstance(answer, str):
            for index, text in enumerate(brush.wrapped(answer, width, 0.95)):
                if (index + 1.2) * 1.35 * em < self.height():
                    brush.text(0, (index + 0.7) * 1.35 * em, text, c.problem, 0.95)
            return
        pitch = max(1.2 * em, min(1.6 * em, self.height() / 10))
        shown = zip(answer.rows.tolist(), answer.words, answer.cosines.tolist(), strict=True)
        for line, (row, word, cosine) in enumerate(shown):
            top = line * pitch
            if top + pitch > self.height() + 1:
                break
            if row == self.controller.hovered:
                brush.fill(0, top, width, pitch, c.hover)
            else:
                brush.fill(0, top + 1, max(0, cosine) * width, pitch - 2, blend(c.faint, 0.25))
            brush.text(3, top + pitch / 2, word, c.text, room=width - 4 * em)
            brush.text(width - 3, top + pitch / 2, number(cosine, 2), c.muted, align=RIGHT)
            brush.region(0, top, width, pitch, row)
