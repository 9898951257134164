"""A list of words: every cosine between them, and the odd one out."""

from PySide6.QtCore import QRectF, Signal

from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.vectors.query import WordList, compare
from w2v_gui.drawing.brush import RIGHT, Brush
from w2v_gui.drawing.canvas import Canvas
from w2v_gui.drawing.heat import draw_heat
from w2v_gui.explore.subject import Subject
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card
from w2v_gui.widgets.table import Table
from w2v_gui.widgets.word_box import WordBox


class ListCard(Card):
    """A typed list, compared with itself."""

    key, name = "list", mark("List")

    listed = Signal()

    def __init__(self, subject: Subject) -> None:
        super().__init__(tr("Word list"), tr("The cosine of every word with every other"))
        self._subject = subject
        self.box = WordBox(tr("Words, with spaces or commas"), subject.session.jobs)
        self.box.entered.connect(self._enter)
        self.canvas, self.verdict, self.note = Cosines(), controls.Note("heading"), controls.Note()
        self.table = Table(tr("Word list"))  # the same numbers, to copy or save
        self.table.hide()
        self.add_tool(controls.tool(tr("Copy"), tr("Copy the table"), self.table.copy))
        self.add_tool(controls.tool("CSV", tr("Save as CSV…"), self.table.save))
        for part in (self.box, self.verdict, self.canvas, self.note, self.table):
            self.add(part, int(part is self.canvas))
        subject.replaced.connect(self._forget)
        subject.changed.connect(self._compare)

    def _forget(self) -> None:
        self.box.setText(self._subject.state.listed)
        self._show(None)

    def _enter(self, typed: str) -> None:
        self._subject.state.listed = typed
        self._compare()

    def _compare(self) -> None:
        self.box.vectors = vectors = self._subject.vectors
        if vectors is not None and (typed := self._subject.state.listed):
            label = mark("Comparing")
            self._subject.work(
                self, label, lambda _: compare(vectors, typed), self._show, self._refuse
            )

    def _refuse(self, error: UserError) -> None:
        self._show(None)
        self.problem.say(error)

    def _show(self, result: WordList | None) -> None:
        self.canvas.result = result
        self.canvas.update()
        self.problem.say()
        self.note.say(" ".join(result.notes) if result else "")
        self.verdict.say()
        self.table.fill()
        if result:
            if result.odd_one_out is not None:
                self.verdict.say(
                    tr("Odd one out: {word}").format(word=result.words[result.odd_one_out])
                )
            rows = zip(result.words, result.cosines.tolist(), strict=True)
            self.table.fill([tr("Word"), *result.words], [[word, *row] for word, row in rows])
        self.listed.emit()


class Cosines(Canvas):
    """A heat map of the list's cosines."""

    def __init__(self) -> None:
        super().__init__(tr("Word list"))
        self.result: WordList | None = None

    def draw(self, brush: Brush) -> None:
        result, em, c = self.result, brush.em, brush.colours
        if result is None:
            text = tr("List three words or more, or select some on the map with Shift held down.")
            brush.message(self.width(), self.height(), text)
            return
        margin = min(6 * em, max(brush.width(word, 0.88) for word in result.words)) + 0.5 * em
        count = len(result.words)
        cell = min((min(self.width(), self.height()) - margin - 1) / count, 5 * em)
        draw_heat(brush, QRectF(margin, margin, cell * count, cell * count), result.cosines, 1)
        size, room = max(0.7, min(0.88, cell / em)), margin - 0.3 * em
        for index in range(0, count, -int(-size * em // cell)):  # as many names as fit
            word, at = result.words[index], margin + (index + 0.5) * cell
            colour = c.centre if index == result.odd_one_out else c.text
            brush.text(room, at, word, colour, size, RIGHT, room=room)
            brush.text_upwards(at, room, word, colour, size, room)
