"""The rows of V as points, with the forces on the centre word."""

import math

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.frame import Frame
from engine.watch.stages import Stage
from engine.watch.step import WINDOW
from engine.watch.word_map import WORD_MAP
from w2v_gui.drawing.brush import RIGHT, Brush
from w2v_gui.drawing.labels import Labels
from w2v_gui.drawing.theme import blend
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, reached, role_colours


class WordMapCard(FrameCard):
    """The vectors on a plane, as they move."""

    key, heading = "map", mark("Word vectors V")
    place, breadth = (2, 2), 25
    applies_to = Trait.PREDICTION
    needs = WORD_MAP, WINDOW

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = LiveMap(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        if frame[WORD_MAP].kept is None:
            caption = tr("Exact, as d = {dim}").format(dim=frame.settings.dim)
        else:
            caption = tr("Projected: {kept:.0%} of the variance").format(kept=frame[WORD_MAP].kept)
        self.caption.set_text(caption)
        self.canvas.update()


class LiveMap(FrameCanvas):
    """Points with their trails, and arrows from the centre word."""

    _low = _high = np.zeros(2)

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        chart, em, c = frame[WORD_MAP], brush.em, brush.colours
        width, height = self.width(), self.height() - 1.2 * em
        everything = np.vstack([chart.points, chart.moved, *chart.trails])
        low, high = everything.min(axis=0), everything.max(axis=0)
        if self.controller.playing:  # close in slowly, as rare words come and go with the window
            low = np.minimum(low, 0.97 * self._low + 0.03 * low)
            high = np.maximum(high, 0.97 * self._high + 0.03 * high)
        self._low, self._high, size = low, high, np.array([width, height]).clip(1)
        stretch = (0.7 * size / (high - low).clip(1e-9)).min() * np.array([1, -1])
        middle = size / 2 - stretch * (low + high) / 2  # where the origin falls
        brush.rule(0, middle[1].clip(-9, height), width, c.page)
        brush.fill(middle[0].clip(-9, width), 0, 1, height, c.page)

        brush.painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(chart.rows) <= 12)
        brush.stroke(blend(c.faint, 0.55))
        for trail in (chart.trails * stretch + middle).tolist():
            brush.painter.drawPolyline([QPointF(x, y) for x, y in trail])
        brush.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

        roles, hovered = role_colours(frame), self.controller.hovered
        points = dict(
            zip(chart.rows.tolist(), (chart.points * stretch + middle).tolist(), strict=True)
        )
        centre, labels = frame[WINDOW].centre, Labels(brush, width, height)
        if reached(stage, Stage.GRADIENTS):
            self._draw_forces(brush, labels, frame, points[centre], stretch, size)
        if stage is Stage.UPDATE:
            brush.dot(points[centre][0], points[centre][1], 0.3 * em, None, c.centre)
            points[centre] = (chart.moved * stretch + middle).tolist()
        order = sorted(points, key=lambda row: (row != hovered, row != centre, row not in roles))
        for row in reversed(order):
            x, y = points[row]
            radius = (0.4 if row == centre else 0.3 if row in roles else 0.22) * em
            lit = row == hovered or (row == centre and stage is Stage.LOOK_UP)
            brush.dot(x, y, radius + 2 * lit, roles.get(row, c.faint), c.text if lit else None)
            if row in roles:
                labels.avoid(x, y, 0.3 * em)
            brush.region(x - em / 2, y - em / 2, em, em, row)
        for row in order[: max(6, int(width * height / (4 * em) ** 2))]:
            word, (x, y) = frame.corpus.words[row], points[row]
            colour = roles.get(row, c.muted)
            labels.place(x, y, word, colour, row, bold=row == hovered, insist=row == centre)

    def _draw_forces(
        self,
        brush: Brush,
        labels: Labels,
        frame: Frame,
        at: list[float],
        stretch: np.ndarray,
        size: np.ndarray,
    ) -> None:
        """Each word's share of the move of v_c, magnified by a round factor to be seen."""
        chart, c, (x, y) = frame[WORD_MAP], brush.colours, at
        arrows = np.vstack([chart.pulls, chart.push]) * stretch
        longest = float(np.hypot(*arrows.T).max())
        if longest < 1e-6:
            return
        room = np.where(arrows > 0, size - at, at).clip(1)  # from the word to the edges
        most = min(0.35 * size.min() / longest, (room / np.abs(arrows).clip(1e-12)).min())
        factor = 2.0 ** math.floor(math.log2(most))
        push = c.negative if Trait.NEGATIVES in frame.traits else c.muted
        for index, (dx, dy) in enumerate((arrows * factor).tolist()):
            brush.arrow(x, y, x + dx, y + dy, c.outside if index < len(chart.pulls) else push, 1.6)
            back = min(1, 0.25 * brush.em / max(1, math.hypot(dx, dy)))  # to the head's middle
            labels.avoid(x + (1 - back) * dx, y + (1 - back) * dy, 0.25 * brush.em)
        line = self.height() - 0.55 * brush.em
        used = brush.text(0, line, tr("→ pull"), c.outside, 0.85) + 0.6 * brush.em
        used += brush.text(used, line, tr("→ push"), push, 0.85) + 0.6 * brush.em
        note = tr("drawn ×{factor:g}").format(factor=factor)
        brush.text(self.width(), line, note, c.muted, 0.85, RIGHT, room=self.width() - used)
