"""The figure under the answer to an analogy."""

import numpy as np

from engine.base.i18n import tr
from engine.study.answer import AnswerTable
from w2v_gui.drawing.brush import MIDDLE, Brush
from w2v_gui.drawing.canvas import Canvas
from w2v_gui.drawing.parallelogram import BEST, draw_parallelogram


class AnalogyFigure(Canvas):
    """The parallelogram of a − b + c, and the best answer beside its fourth corner."""

    def __init__(self) -> None:
        super().__init__(tr("Analogy"))
        self._corners: AnswerTable | None = None

    def show_parallelogram(self, corners: AnswerTable | None) -> None:
        """`corners` has a row for each of a, b, c and the best answer."""
        self._corners = corners
        self.setVisible(corners is not None)
        self.update()

    def draw(self, brush: Brush) -> None:
        if self._corners is None:
            return
        em = brush.em
        colours = brush.colours
        words = self._corners["word"]
        width = self.width()
        height = self.height() - 2 * em
        note = tr("The plane through the three words. “{word}” is {distance:.2f} away from it.")
        note = note.format(word=words[BEST], distance=self._corners["off_plane"][BEST])
        brush.text(width / 2, height + em, note, colours.muted, 0.92, MIDDLE, room=width)
        points = np.column_stack([self._corners["x"], self._corners["y"]])
        draw_parallelogram(brush, width, height, words, points)
