"""An analogy, drawn as a parallelogram."""

import numpy as np

from engine.base.i18n import tr
from engine.study.answer import AnswerTable
from w2v_gui.drawing.brush import MIDDLE, Brush
from w2v_gui.drawing.canvas import Canvas
from w2v_gui.drawing.labels import Labels

_BEST = 3  # its place among the four words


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
        note = tr("In the plane of the three unit vectors. “{word}” lies {distance:.2f} off it.")
        note = note.format(word=words[_BEST], distance=self._corners["off_plane"][_BEST])
        brush.text(width / 2, height + em, note, colours.muted, 0.92, MIDDLE, room=width)

        # b is at the origin, so the fourth corner is a + c. On the screen, y runs downwards.
        points = np.column_stack([self._corners["x"], self._corners["y"]])
        points = np.vstack([points, points[0] + points[2]]) * [1, -1]
        low, high = points.min(axis=0), points.max(axis=0)
        room = np.array([width - 7 * em, height - 5 * em])
        scale = (room / (high - low).clip(1e-6)).min()
        placed = ((points - (low + high) / 2) * scale + [width / 2, height / 2]).tolist()
        a, b, c, best, target = ((x, y) for x, y in placed)

        brush.line(*b, *c, colours.faint)
        brush.line(*a, *target, colours.faint)
        brush.line(*target, *best, colours.centre)
        brush.arrow(*b, *a, colours.outside)
        brush.arrow(*c, *target, colours.outside)
        brush.dot(*target, 0.45 * em, None, colours.outside)
        labels = Labels(brush, width, height)
        for index in (_BEST, 0, 1, 2):
            colour = colours.centre if index == _BEST else colours.text
            x, y = placed[index]
            brush.dot(x, y, 0.3 * em, colour)
            labels.place(x, y, words[index], colour, None, bold=True, insist=True)
        labels.place(*target, "{} − {} + {}".format(*words), colours.outside, None)
