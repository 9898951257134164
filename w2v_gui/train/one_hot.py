"""The lecture's picture: x picks a row out of V, and ŷ − y is the error."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.frame import Frame
from engine.watch.numbers import number
from engine.watch.one_hot import ONE_HOTS
from engine.watch.stages import Stage
from engine.watch.step import WINDOW
from w2v_gui.drawing.brush import MIDDLE, RIGHT, Brush, shortened
from w2v_gui.drawing.theme import blend
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown, StandIn, reached, role_colours

_BUT_LOSS = tuple(stage for stage in Stage if stage is not Stage.LOSS)


class OneHotCard(FrameCard):
    """It is on the board only while a step is unfolded."""

    key = "onehot"
    heading = mark("x and y")
    place = (1, 2)
    breadth = 33
    shown = Shown.NEVER
    stands_in = (
        StandIn("loss", _BUT_LOSS),
        StandIn("prediction", (Stage.LOOK_UP, Stage.ERROR), presenting=True),
    )
    applies_to = Trait.SOFTMAX
    needs = ONE_HOTS, WINDOW

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = HotColumns(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        if stage is not None and stage < Stage.PREDICT:
            caption = tr("x is 1 for one word, and picks its row out of V")
        elif len(frame[ONE_HOTS].targets) > 1:
            caption = tr("ŷ − y for each pair, and then their sum")
        else:
            caption = tr("y is 1 for the word that is really there")
        self.caption.set_text(caption)
        self.canvas.update()


class _Column(NamedTuple):
    heading: str
    word: str  # under the heading
    values: np.ndarray
    ink: QColor
    places: int = 2
    breadth: float = 1.0


class HotColumns(FrameCanvas):
    """A line for each word. A narrow card shows only the half that the stage is about."""

    def _columns(self, brush: Brush, frame: Frame, stage: Stage | None) -> list[_Column]:
        hot = frame[ONE_HOTS]
        c = brush.colours
        words = frame.corpus.words
        room = (self.width() / brush.em - 5.5) / 2.9
        early = stage is not None and stage < Stage.PREDICT
        columns: list[_Column] = []
        if early or room > 11:
            columns.append(_Column("x", "", hot.x, c.centre, 2 * (hot.x.max() < 1), 0.8))
            most = min(hot.V.shape[1], int(room - 1) if early else 2)
            more = "…" * (most < hot.V.shape[1])
            columns += [
                _Column("V" * (not at), more * (at + 1 == most), hot.V[:, at], c.text)
                for at in range(most)
            ]
        if early:
            return columns
        columns.append(_Column("ŷ", "", hot.y_hat, c.text))
        first = min(self.controller.focus.pair or 0, len(hot.targets) - 1)
        pairs = range(first, len(hot.targets))[: max(1, int((room - len(columns) - 1) / 1.5))]
        for pair in pairs:
            columns.append(_Column("y", "", hot.y[pair], c.outside, 0, 0.5))
            if reached(stage, Stage.ERROR):
                columns.append(_Column("ŷ − y", words[hot.targets[pair]], hot.errors[pair], c.text))
        if reached(stage, Stage.ERROR) and len(hot.targets) > 1:
            columns.append(
                _Column("Σ", tr("all {count}").format(count=len(hot.targets)), hot.total, c.text)
            )
        return columns

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        hot = frame[ONE_HOTS]
        em = brush.em
        c = brush.colours
        roles = role_colours(frame)
        columns = self._columns(brush, frame, stage)
        partial = len(hot.rows) < len(frame.vocabulary)
        top = 2.2 * em
        left = min(7 * em, max(4.6 * em, 0.18 * self.width()))
        unit = min(6 * em, (self.width() - left) / sum(column.breadth for column in columns))
        pitch = min(3 * em, (self.height() - top) / (len(hot.rows) + partial))
        size = min(1.0, pitch / em / 1.05)
        for line, row in enumerate(hot.rows.tolist()):
            y = top + (line + 0.5) * pitch
            brush.text(
                left - 0.4 * em,
                y,
                frame.corpus.words[row],
                roles.get(row, c.muted),
                0.92 * size,
                RIGHT,
                room=left - 0.4 * em,
            )
            brush.region(0, y - pitch / 2, self.width(), pitch, row)
        if partial:
            brush.text(left - em, top + (len(hot.rows) + 0.5) * pitch, "⋮", c.muted, 0.8 * size)
        x = left
        picking = False
        for column in columns:
            wide = unit * column.breadth
            picking = column.heading in ("x", "V") or (picking and not column.heading)
            brush.text(
                x + wide / 2, 0.55 * em, column.heading, column.ink, 0.92, MIDDLE, True, wide
            )
            brush.text(
                x + wide / 2,
                1.6 * em,
                shortened(column.word, int(wide / em / 0.42)),
                c.muted,
                0.8,
                MIDDLE,
                room=wide + 0.4 * em,
            )
            for line, value in enumerate(column.values.tolist()):
                y = top + line * pitch
                one = bool(hot.x[line]) if picking else column.heading == "y" and value > 0
                shade = blend(c.centre if picking else c.outside, 0.25) if one else c.page
                brush.fill(x + 1, y + 1, wide - 1 - 2 * (not picking), pitch - 1, shade)
                brush.text(
                    x + wide / 2,
                    y + pitch / 2,
                    number(value, column.places),
                    c.text,
                    0.88 * size,
                    MIDDLE,
                    one,
                    wide - 2,
                )
            x += wide
