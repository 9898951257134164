"""A list of words: every cosine between them, and the odd one out."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from engine.base.i18n import mark, tr
from engine.questions.word_list import WordListRequest
from engine.study.answer import Answer
from w2v_gui.cards.answer_card import AnswerCard
from w2v_gui.drawing.brush import RIGHT, Brush
from w2v_gui.drawing.canvas import Canvas
from w2v_gui.drawing.heat import draw_heat, draw_heat_key
from w2v_gui.explore.model import ExploreModel


class ListCard(AnswerCard[WordListRequest]):
    """A typed list, compared with itself."""

    key = "list"
    name = mark("List")
    question = WordListRequest
    drawn = True

    def __init__(self, model: ExploreModel) -> None:
        super().__init__(model, tr("Word list"), tr("The cosine of every word with every other"))
        self.add_form(self.list_box("words", tr("Word list"), tr("Words, with spaces or commas")))
        self.canvas = CosineMatrix()
        self.add_drawing(self.canvas)

    def notes(self, answer: Answer) -> list[str]:
        return super().notes(answer)[:-1]  # the method is about a column that is not drawn

    def show_answer(self, answer: Answer | None) -> None:
        if answer is None:
            self.canvas.show_cosines([], np.zeros((0, 0)), None)
            return
        words = answer.table["word"]
        cosines = np.reshape(answer.details["pairs"]["cosine"], (len(words), len(words)))
        self.canvas.show_cosines(words, cosines, answer.facts["odd_one_out"])
        rows = [[word, *row] for word, row in zip(words, cosines.tolist(), strict=True)]
        self.fill([tr("Word"), *words], rows)


class CosineMatrix(Canvas):
    """A heat map of a list's cosines."""

    def __init__(self) -> None:
        super().__init__(tr("Word list"))
        self.words: Sequence[str] = []
        self._cosines = np.zeros((0, 0))
        self._odd_one_out: object = None

    def show_cosines(self, words: Sequence[str], cosines: np.ndarray, odd_one_out: object) -> None:
        self.words = words
        self._cosines = cosines
        self._odd_one_out = odd_one_out
        self.update()

    def draw(self, brush: Brush) -> None:
        if not self.words:
            text = tr("List three words or more, or select some on the map with Shift held down.")
            brush.message(self.width(), self.height(), text)
            return
        em = brush.em
        count = len(self.words)
        margin = min(6 * em, max(brush.width(word, 0.88) for word in self.words)) + 0.5 * em
        room = min(self.width(), self.height() - 2.6 * em) - margin - 1
        cell = min(room / count, 5 * em)
        side = cell * count
        draw_heat(brush, QRectF(margin, margin, side, side), self._cosines, 1)
        key = QRectF(margin, margin + side + 0.6 * em, min(side, 14 * em), 0.7 * em)
        draw_heat_key(brush, key, 1)

        size = max(0.7, min(0.88, cell / em))
        edge = margin - 0.3 * em
        every = math.ceil(size * em / max(cell, 1e-3))  # as many names as fit
        for index in range(0, count, every):
            word = self.words[index]
            middle = margin + (index + 0.5) * cell
            colour = brush.colours.centre if word == self._odd_one_out else brush.colours.text
            brush.text(edge, middle, word, colour, size, RIGHT, room=edge)
            brush.text_upwards(middle, edge, word, colour, size, edge)
