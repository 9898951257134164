"""The word vectors as points. Looked at closely, it adds U and the forces of the step."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.frame import Frame
from engine.watch.stages import Stage
from engine.watch.step import WINDOW
from engine.watch.word_map import WORD_MAP, Forces, WordMap
from w2v_gui.drawing.brush import NOTE_SIZE, RIGHT, SQUARE, Brush
from w2v_gui.drawing.labels import Labels
from w2v_gui.drawing.theme import blend
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown, reached, role_colours

_KEY_HEIGHT = 1.2  # ems, under the map
_MOST_SMOOTH_TRAILS = 12  # words; beyond that, antialiasing is too slow

# Turns points of the plane into pixels, as nested lists of the same shape.
_ToPixels = Callable[[np.ndarray], Any]


class WordMapCard(FrameCard):
    """The vectors on a plane, as they move."""

    key = "map"
    heading = mark("Word vectors")
    place = (1, 3)
    breadth = 38
    shown = Shown.USUALLY
    square = True
    applies_to = Trait.NEIGHBOURS
    needs = WORD_MAP, WINDOW

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = LiveMap(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        kept = frame[WORD_MAP].kept
        if not _has_vectors(frame):
            caption = " "
        elif kept is None:
            caption = tr("Exact, as d = {dim}").format(dim=frame.settings.dim)
        else:
            caption = tr("Projected: {kept:.0%} of the variance").format(kept=kept)
        self.caption.set_text(caption)
        self.canvas.update()


def _has_vectors(frame: Frame) -> bool:
    """A model that counts has none until it has finished."""
    return Trait.DESCENT in frame.traits or frame.finished


class LiveMap(FrameCanvas):
    """A map on which rows of V are dots with trails, and rows of U are squares."""

    # The corners of the part of the plane that was last in view.
    _low = np.zeros(2)
    _high = np.zeros(2)

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        if not _has_vectors(frame):
            message = tr("There are no vectors until the counting is done.")
            brush.message(self.width(), self.height(), message)
            return
        chart = frame[WORD_MAP]
        forces = chart.forces
        em = brush.em
        colours = brush.colours
        width = self.width()
        height = self.height() - _KEY_HEIGHT * em
        with_u = forces is not None and (self.card.enlarged or stage is not None)
        to_pixels = self._fit(_points_in_view(chart, with_u), np.array([width, height]).clip(1))

        # The axes cross at the zero vector, which may lie far out of view.
        origin_x, origin_y = to_pixels(forces.origin if forces else np.zeros(2))
        brush.rule(0, min(max(origin_y, -9), height), width, colours.page)
        brush.fill(min(max(origin_x, -9), width), 0, 1, height, colours.page)
        if not with_u:
            self._draw_trails(brush, chart, to_pixels)
        if forces and reached(stage, Stage.GRADIENTS):
            self._draw_forces(brush, forces, to_pixels, with_u)

        points = dict(zip(chart.rows.tolist(), to_pixels(chart.points), strict=True))
        is_cbow = Trait.MEAN in frame.traits
        if forces and stage is Stage.UPDATE and not is_cbow:
            # The centre word is drawn where it has moved to, and a ring where it was.
            x, y = to_pixels(forces.h)
            brush.dot(x, y, 0.3 * em, fill=None, edge=colours.centre)
            points[frame[WINDOW].centre] = to_pixels(forces.h + forces.move)

        # In skip-gram, the outside words and negatives act through U, so their colours go there.
        roles = role_colours(frame)
        inks = {frame[WINDOW].centre: colours.centre} if with_u and not is_cbow else roles
        points = self._by_importance(frame, points, roles)
        labels = Labels(brush, width, height)
        self._draw_dots(brush, frame, stage, labels, points, roles, inks)
        if forces and is_cbow:
            x, y = to_pixels(forces.h)
            brush.dot(x, y, 0.35 * em, fill=None, edge=colours.text)
            labels.place(x, y, "h", colours.text, meaning=None, bold=True, insist=True)

        # Earlier names get the room. Those of U come after the first of V's, and before the rest.
        most_names = max(6, int(width * height / (4 * em) ** 2))
        named = list(points.items())[:most_names]
        self._name_words(brush, frame, labels, named[:1], inks, with_u)
        if forces and with_u:
            self._draw_u(brush, frame, stage, labels, forces, to_pixels)
        self._name_words(brush, frame, labels, named[1:], inks, with_u)

    def _fit(self, points: np.ndarray, size: np.ndarray) -> _ToPixels:
        """Centre the points in an area of this size, with the same scale on both axes."""
        low = points.min(axis=0)
        high = points.max(axis=0)
        if self.controller.playing:  # close in slowly, as rare words come and go with the window
            low = np.minimum(low, 0.97 * self._low + 0.03 * low)
            high = np.maximum(high, 0.97 * self._high + 0.03 * high)
        self._low = low
        self._high = high
        scale = (0.8 * size / (high - low).clip(1e-9)).min()
        stretch = np.array([scale, -scale])  # on the screen, y grows downwards
        offset = size / 2 - stretch * (low + high) / 2
        return lambda on_plane: (on_plane * stretch + offset).tolist()

    def _by_importance(
        self, frame: Frame, points: dict[int, list[float]], roles: dict[int, QColor]
    ) -> dict[int, list[float]]:
        """The hovered word comes first, then the centre, then the other words of the step."""
        hovered = self.controller.hovered
        centre = frame[WINDOW].centre
        order = sorted(points, key=lambda row: (row != hovered, row != centre, row not in roles))
        return {row: points[row] for row in order}

    def _draw_trails(self, brush: Brush, chart: WordMap, to_pixels: _ToPixels) -> None:
        smooth = len(chart.rows) <= _MOST_SMOOTH_TRAILS
        brush.painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
        brush.stroke(blend(brush.colours.faint, 0.55))
        for trail in to_pixels(chart.trails):
            brush.painter.drawPolyline([QPointF(x, y) for x, y in trail])
        brush.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _draw_dots(
        self,
        brush: Brush,
        frame: Frame,
        stage: Stage | None,
        labels: Labels,
        points: dict[int, list[float]],
        roles: dict[int, QColor],
        inks: dict[int, QColor],
    ) -> None:
        em = brush.em
        colours = brush.colours
        centre = frame[WINDOW].centre
        for row, (x, y) in reversed(points.items()):  # so that the most important lie on top
            if row == centre:
                radius = 0.4 * em
            elif row in roles:
                radius = 0.3 * em
            else:
                radius = 0.22 * em
            colour = inks.get(row, colours.faint)
            if row == self.controller.hovered or (row == centre and stage is Stage.LOOK_UP):
                brush.dot(x, y, radius + 2, colour, edge=colours.text)
            else:
                brush.dot(x, y, radius, colour)
            if row in roles:
                labels.avoid(x, y, 0.3 * em)
            brush.region(x - em / 2, y - em / 2, em, em, row)

    def _name_words(
        self,
        brush: Brush,
        frame: Frame,
        labels: Labels,
        points: list[tuple[int, list[float]]],
        inks: dict[int, QColor],
        with_u: bool,
    ) -> None:
        prefix = "v " if with_u else ""
        hovered = self.controller.hovered
        centre = frame[WINDOW].centre
        for row, (x, y) in points:
            name = prefix + frame.corpus.words[row]
            ink = inks.get(row, brush.colours.muted)
            labels.place(x, y, name, ink, row, bold=row == hovered, insist=row == centre)

    def _draw_u(
        self,
        brush: Brush,
        frame: Frame,
        stage: Stage | None,
        labels: Labels,
        forces: Forces,
        to_pixels: _ToPixels,
    ) -> None:
        """Draw and name the rows of U. At the update, a pale square shows where each one was."""
        em = brush.em
        inks = _force_colours(brush, forces)
        before = to_pixels(forces.u)
        after = to_pixels(forces.new_u)
        for (x, y), (new_x, new_y), ink in zip(before, after, inks, strict=True):
            if stage is Stage.UPDATE:
                brush.marker(x, y, 0.27 * em, blend(ink, 0.35), SQUARE)
                brush.line(x, y, new_x, new_y, ink)
                brush.marker(new_x, new_y, 0.2 * em, ink, SQUARE)
            else:
                brush.marker(x, y, 0.27 * em, ink, SQUARE)
            labels.avoid(x, y, 0.25 * em)
        for index, row in enumerate(forces.rows.tolist()):
            x, y = before[index]
            name = f"u {frame.row_name('U', row)}"
            pulling = bool(forces.pulling[index])
            labels.place(x, y, name, inks[index], frame.word_of("U", row), insist=pulling)

    def _draw_forces(
        self, brush: Brush, forces: Forces, to_pixels: _ToPixels, with_shares: bool
    ) -> None:
        """The move of h and, from the origin, each u's share of it. They are magnified alike."""
        colours = brush.colours
        tails = [forces.h]
        vectors = [forces.move]
        inks = [colours.centre]
        if with_shares:
            tails += [forces.origin] * len(forces.shares)
            vectors += list(forces.shares)
            inks += _force_colours(brush, forces)
        starts = np.array(to_pixels(np.array(tails)))
        arrows = np.array(to_pixels(np.array(vectors))) - to_pixels(np.zeros(2))
        size = np.array([self.width(), self.height() - _KEY_HEIGHT * brush.em])
        magnification = _magnification(starts, arrows, size)
        if magnification is None:
            return
        if with_shares:
            # A pull is parallel to its u, which a dashed line from the origin shows.
            origin_x, origin_y = starts[-1]
            brush.stroke(blend(colours.outside, 0.4), dashed=True)
            for x, y in to_pixels(forces.u[forces.pulling]):
                brush.painter.drawLine(QPointF(origin_x, origin_y), QPointF(x, y))
        ends = starts + arrows * magnification
        for (x1, y1), (x2, y2), ink in zip(starts.tolist(), ends.tolist(), inks, strict=True):
            brush.arrow(x1, y1, x2, y2, ink, weight=1.6)
        self._draw_key(brush, magnification, with_shares)

    def _draw_key(self, brush: Brush, magnification: float, with_shares: bool) -> None:
        colours = brush.colours
        if with_shares:
            entries = [
                (tr("→ pull"), colours.outside),
                (tr("→ push"), colours.negative),
                (tr("→ sum"), colours.centre),
            ]
        else:
            entries = [(tr("→ next move"), colours.centre)]
        x = 0.0
        y = self.height() - 0.55 * brush.em
        for text, colour in entries:
            x += brush.text(x, y, text, colour, NOTE_SIZE) + 0.5 * brush.em
        text = f"×{magnification:g}"
        brush.text(self.width(), y, text, colours.muted, NOTE_SIZE, RIGHT, room=self.width() - x)


def _points_in_view(chart: WordMap, with_u: bool) -> np.ndarray:
    """Every point of the plane that the map must have room for."""
    points = [chart.points, *chart.trails]
    forces = chart.forces
    if forces and with_u:
        points += [forces.u, forces.new_u, forces.origin]
        if forces.move.any():  # room for the arrow of the move
            length = 0.2 * np.ptp(chart.points, axis=0).max()
            points.append(forces.h + length * forces.move / np.linalg.norm(forces.move))
    return np.vstack(points)


def _force_colours(brush: Brush, forces: Forces) -> list[QColor]:
    """For each row of U, the colour of a pull or of a push."""
    colours = brush.colours
    return [colours.outside if pulling else colours.negative for pulling in forces.pulling.tolist()]


def _magnification(starts: np.ndarray, arrows: np.ndarray, size: np.ndarray) -> float | None:
    """The largest power of two that keeps every arrow in view, or None if they have no length."""
    longest = float(np.hypot(arrows[:, 0], arrows[:, 1]).max())
    if longest < 1e-6:
        return None
    room = np.where(arrows > 0, size - starts, starts).clip(1)  # from each start to the edges
    limit_by_edges = (room / np.abs(arrows).clip(1e-12)).min()
    limit_by_length = 0.3 * size.min() / longest
    return 2.0 ** math.floor(math.log2(min(limit_by_length, limit_by_edges)))
