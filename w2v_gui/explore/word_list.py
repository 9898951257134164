"""A list of words: every cosine between them, and the odd one out."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF

from engine.analysis.lists import name_and_words
from engine.base.i18n import mark, tr
from engine.vectors.query import WordList, compare
from engine.vectors.table import WordVectors
from w2v_gui.drawing.brush import RIGHT, Brush
from w2v_gui.drawing.canvas import Canvas
from w2v_gui.drawing.heat import draw_heat, draw_heat_key
from w2v_gui.explore.list_card import ListsCard
from w2v_gui.explore.model import ExploreModel


class ListCard(ListsCard):
    """A typed list, compared with itself."""

    key = "list"
    name = mark("List")

    def __init__(self, model: ExploreModel) -> None:
        boxes = {tr("Word list"): tr("Words, with spaces or commas")}
        super().__init__(
            model, tr("Word list"), tr("The cosine of every word with every other"), boxes
        )
        self.canvas = Cosines()
        for part in (self.boxes[0], self.verdict, self.canvas, self.note):
            self.add(part, int(part is self.canvas))

    def typed(self) -> list[str]:
        return [self.model.state.listed]

    def keep(self, typed: list[str]) -> None:
        self.model.state.listed = typed[0]
        self.model.arranged.emit()

    def question(self, vectors: WordVectors, typed: list[str]) -> Callable[[], WordList] | None:
        return partial(compare, vectors, name_and_words(typed[0])[1]) if typed[0] else None

    def show_result(self, result: WordList | None) -> None:
        self.canvas.result = result
        self.canvas.update()
        if result:
            self.note.say(" ".join(result.notes))
            if result.odd_one_out is not None:
                self.verdict.say(
                    tr("Odd one out: {word}").format(word=result.words[result.odd_one_out])
                )
            rows = zip(result.words, result.cosines.tolist(), strict=True)
            self.table.fill([tr("Word"), *result.words], [[word, *row] for word, row in rows])


class Cosines(Canvas):
    """A heat map of the list's cosines."""

    def __init__(self) -> None:
        super().__init__(tr("Word list"))
        self.result: WordList | None = None

    def draw(self, brush: Brush) -> None:
        result = self.result
        em = brush.em
        c = brush.colours
        if result is None:
            text = tr("List three words or more, or select some on the map with Shift held down.")
            brush.message(self.width(), self.height(), text)
            return
        margin = min(6 * em, max(brush.width(word, 0.88) for word in result.words)) + 0.5 * em
        count = len(result.words)
        cell = min((min(self.width(), self.height() - 2.6 * em) - margin - 1) / count, 5 * em)
        draw_heat(brush, QRectF(margin, margin, cell * count, cell * count), result.cosines, 1)
        draw_heat_key(
            brush,
            QRectF(margin, margin + cell * count + 0.6 * em, min(cell * count, 14 * em), 0.7 * em),
            1,
        )
        size = max(0.7, min(0.88, cell / em))
        room = margin - 0.3 * em
        for index in range(0, count, -int(-size * em // cell)):  # as many names as fit
            word = result.words[index]
            at = margin + (index + 0.5) * cell
            colour = c.centre if index == result.odd_one_out else c.text
            brush.text(room, at, word, colour, size, RIGHT, room=room)
            brush.text_upwards(at, room, word, colour, size, room)
