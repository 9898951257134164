"""The word vectors as points. Looked at closely, it adds U and the forces of the step."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.frame import Frame
from engine.watch.stages import Stage
from engine.watch.step import WINDOW
from engine.watch.word_map import WORD_MAP, Forces
from w2v_gui.drawing.brush import RIGHT, Brush
from w2v_gui.drawing.labels import Labels
from w2v_gui.drawing.theme import blend
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, StandIn, reached, role_colours


class WordMapCard(FrameCard):
    """The vectors on a plane, as they move."""

    key = "map"
    heading = mark("Word vectors")
    place = (2, 2)
    breadth = 25
    square = True
    stands_in = (StandIn("prediction", (Stage.UPDATE,), presenting=True),)
    applies_to = Trait.NEIGHBOURS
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
        if Trait.DESCENT not in frame.traits and not frame.finished:
            caption = " "
        self.caption.set_text(caption)
        self.canvas.update()


Place = Callable[[np.ndarray], Any]  # from the plane to lists of pixels


class LiveMap(FrameCanvas):
    """Rows of V are dots with trails, and rows of U are squares."""

    _low = _high = np.zeros(2)

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        chart = frame[WORD_MAP]
        em = brush.em
        c = brush.colours
        if Trait.DESCENT not in frame.traits and not frame.finished:
            brush.message(
                self.width(), self.height(), tr("There are no vectors until the counting is done.")
            )
            return
        width = self.width()
        height = self.height() - 1.2 * em
        forces = chart.forces
        with_u = forces if self.card.enlarged or stage is not None else None
        extra = [with_u.u, with_u.new_u, with_u.origin] if with_u else []
        if with_u and with_u.move.any():  # room for the arrow of the move
            reach = 0.2 * np.ptp(chart.points, axis=0).max()
            extra.append(with_u.h + reach * with_u.move / np.linalg.norm(with_u.move))
        place = self._fit(
            np.vstack([chart.points, *chart.trails, *extra]), np.array([width, height]).clip(1)
        )
        zero = np.array(place(forces.origin if forces else np.zeros(2)))
        brush.rule(0, zero[1].clip(-9, height), width, c.page)
        brush.fill(zero[0].clip(-9, width), 0, 1, height, c.page)
        if not with_u:
            brush.painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(chart.rows) <= 12)
            brush.stroke(blend(c.faint, 0.55))
            for trail in place(chart.trails):
                brush.painter.drawPolyline([QPointF(x, y) for x, y in trail])
            brush.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

        roles = role_colours(frame)
        hovered = self.controller.hovered
        centre = frame[WINDOW].centre
        points = dict(zip(chart.rows.tolist(), place(chart.points), strict=True))
        labels = Labels(brush, width, height)
        mean = Trait.MEAN in frame.traits
        h_x, h_y = place(forces.h) if forces else zero
        if forces:
            self._draw_forces(brush, forces, place, stage, bool(with_u))
            if stage is Stage.UPDATE and not mean:
                brush.dot(h_x, h_y, 0.3 * em, None, c.centre)
                points[centre] = place(forces.h + forces.move)
        order = sorted(points, key=lambda row: (row != hovered, row != centre, row not in roles))
        for row in reversed(order):
            x, y = points[row]
            radius = (0.4 if row == centre else 0.3 if row in roles else 0.22) * em
            lit = row == hovered or (row == centre and stage is Stage.LOOK_UP)
            colour = c.faint if with_u and row != centre and not mean else roles.get(row, c.faint)
            brush.dot(x, y, radius + 2 * lit, colour, c.text if lit else None)
            if row in roles:
                labels.avoid(x, y, 0.3 * em)
            brush.region(x - em / 2, y - em / 2, em, em, row)
        if forces and mean:
            brush.dot(h_x, h_y, 0.35 * em, None, c.text)
            labels.place(h_x, h_y, "h", c.text, None, bold=True, insist=True)
        for rank, row in enumerate(order[: max(6, int(width * height / (4 * em) ** 2))]):
            word = "v " * bool(with_u) + frame.corpus.words[row]
            (x, y) = points[row]
            colour = c.muted if with_u and row != centre and not mean else roles.get(row, c.muted)
            labels.place(x, y, word, colour, row, bold=row == hovered, insist=row == centre)
            if with_u and not rank:  # these names matter more than the rest of V's
                self._draw_u(brush, labels, frame, with_u, place, stage)

    def _fit(self, everything: np.ndarray, size: np.ndarray) -> Place:
        low, high = everything.min(axis=0), everything.max(axis=0)
        if self.controller.playing:  # close in slowly, as rare words come and go with the window
            low = np.minimum(low, 0.97 * self._low + 0.03 * low)
            high = np.maximum(high, 0.97 * self._high + 0.03 * high)
        self._low = low
        self._high = high
        stretch = (0.8 * size / (high - low).clip(1e-9)).min() * np.array([1, -1])
        middle = size / 2 - stretch * (low + high) / 2
        return lambda points: (points * stretch + middle).tolist()

    def _draw_u(
        self,
        brush: Brush,
        labels: Labels,
        frame: Frame,
        forces: Forces,
        place: Place,
        stage: Stage | None,
    ) -> None:
        """At the update, each u is two points: a pale one before, and a full one after."""
        c = brush.colours
        em = brush.em
        updated = stage is Stage.UPDATE
        each = list(
            zip(
                forces.rows.tolist(),
                forces.pulling.tolist(),
                place(forces.u),
                place(forces.new_u),
                strict=True,
            )
        )
        for _, pulling, old, new in each:
            colour = c.outside if pulling else c.negative
            brush.marker(old[0], old[1], 0.27 * em, blend(colour, 0.35) if updated else colour, 3)
            if updated:
                brush.line(old[0], old[1], new[0], new[1], colour)
                brush.marker(new[0], new[1], 0.2 * em, colour, 3)
            labels.avoid(old[0], old[1], 0.25 * em)
        for row, pulling, old, _ in each:
            name = f"u {frame.row_name('U', row)}"
            colour = c.outside if pulling else c.negative
            labels.place(old[0], old[1], name, colour, frame.word_of("U", row), insist=pulling)

    def _draw_forces(
        self, brush: Brush, forces: Forces, place: Place, stage: Stage | None, each: bool
    ) -> None:
        """The move of h and, from the origin, each u's share of it. They are magnified alike."""
        c = brush.colours
        em = brush.em
        if not reached(stage, Stage.GRADIENTS):
            return
        arrows = np.vstack([forces.move, *[forces.shares] * each])
        starts = np.array(place(np.vstack([forces.h, *[forces.origin] * (len(arrows) - 1)])))
        arrows = np.array(place(arrows)) - place(np.zeros(2))
        if (longest := float(np.hypot(*arrows.T).max())) < 1e-6:
            return
        size = np.array([self.width(), self.height() - 1.2 * em])
        room = np.where(arrows > 0, size - starts, starts).clip(1)  # from each start to the edges
        factor = 2.0 ** math.floor(
            math.log2(min(0.3 * size.min() / longest, (room / np.abs(arrows).clip(1e-12)).min()))
        )
        colours = [c.centre, *(c.outside if pulling else c.negative for pulling in forces.pulling)]
        if each:
            brush.stroke(blend(c.outside, 0.4), dashed=True)
            for u in place(forces.u[forces.pulling]):
                brush.painter.drawLine(QPointF(*starts[-1]), QPointF(*u))
        for start, end, colour in zip(
            starts.tolist(), (starts + arrows * factor).tolist(), colours, strict=False
        ):
            brush.arrow(start[0], start[1], end[0], end[1], colour, 1.6)
        line = self.height() - 0.55 * em
        used = 0.0
        key = (
            [(tr("→ pull"), c.outside), (tr("→ push"), c.negative), (tr("→ sum"), c.centre)]
            if each
            else [(tr("→ next move"), c.centre)]
        )
        for text, colour in key:
            used += brush.text(used, line, text, colour, 0.85) + 0.5 * em
        brush.text(
            self.width(), line, f"×{factor:g}", c.muted, 0.85, RIGHT, room=self.width() - used
        )
