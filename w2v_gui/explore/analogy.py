"""An analogy, drawn as a parallelogram."""

import numpy as np

from engine.base.i18n import tr
from w2v_gui.drawing.brush import MIDDLE, Brush
from w2v_gui.drawing.canvas import Canvas
from w2v_gui.drawing.labels import Labels
from w2v_gui.explore.model import ExploreModel


class AnalogyFigure(Canvas):
    """The parallelogram, and the best answer beside its fourth corner."""

    def __init__(self, model: ExploreModel) -> None:
        super().__init__(tr("Analogy"))
        self._model = model

    def draw(self, brush: Brush) -> None:
        answer = self._model.answer
        em = brush.em
        c = brush.colours
        if not (answer and answer.parallelogram):
            return
        figure = answer.parallelogram
        note = tr("In the plane of the three unit vectors. “{word}” lies {distance:.2f} off it.")
        note = note.format(word=figure.words[3], distance=figure.off_plane)
        width, height = self.width(), self.height() - 2 * em
        brush.text(width / 2, height + em, note, c.muted, 0.92, MIDDLE, room=width)
        points = np.vstack([figure.points, figure.target]) * [1, -1]
        low, high = points.min(axis=0), points.max(axis=0)
        scale = (np.array([width - 7 * em, height - 5 * em]) / (high - low).clip(1e-6)).min()
        placed = ((points - (low + high) / 2) * scale + [width / 2, height / 2]).tolist()
        (ax, ay), (bx, by), (cx, cy), (dx, dy), (tx, ty) = placed
        brush.line(bx, by, cx, cy, c.faint)
        brush.line(ax, ay, tx, ty, c.faint)
        brush.line(tx, ty, dx, dy, c.centre)
        brush.arrow(bx, by, ax, ay, c.outside)
        brush.arrow(cx, cy, tx, ty, c.outside)
        brush.dot(tx, ty, 0.45 * em, None, c.outside)
        labels = Labels(brush, width, height)
        for index in (3, 0, 1, 2):
            colour = c.centre if index == 3 else c.text
            (x, y) = placed[index]
            brush.dot(x, y, 0.3 * em, colour)
            labels.place(x, y, figure.words[index], colour, None, bold=True, insist=True)
        labels.place(tx, ty, "{} − {} + {}".format(*figure.words), c.outside, None)
