"""The lecture's picture: x picks a row out of V, and ŷ − y is the error."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.frame import Frame
from engine.watch.numbers import number
from engine.watch.one_hot import ONE_HOTS, OneHots
from engine.watch.stages import Stage
from engine.watch.step import WINDOW
from w2v_gui.drawing.brush import FINE_SIZE, LABEL_SIZE, MIDDLE, RIGHT, WORD_SIZE, Brush, shortened
from w2v_gui.drawing.theme import blend
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown, StandIn, reached, role_colours

_ALL_STAGES_BUT_LOSS = tuple(stage for stage in Stage if stage is not Stage.LOSS)


class OneHotCard(FrameCard):
    """The one-hot vectors x and y. It is on the board only while a step is unfolded."""

    key = "onehot"
    heading = mark("x and y")
    place = (1, 2)
    breadth = 33
    shown = Shown.NEVER
    stands_in = (
        StandIn("loss", _ALL_STAGES_BUT_LOSS),
        StandIn("prediction", (Stage.LOOK_UP, Stage.ERROR), presenting=True),
    )
    applies_to = Trait.SOFTMAX
    needs = ONE_HOTS, WINDOW

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = HotColumns(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        if not reached(stage, Stage.PREDICT):
            caption = tr("x is 1 for one word, and picks its row out of V")
        elif len(frame[ONE_HOTS].targets) > 1:
            caption = tr("ŷ − y for each pair, and then their sum")
        else:
            caption = tr("y is 1 for the word that is really there")
        self.caption.set_text(caption)
        self.canvas.update()


class _Column(NamedTuple):
    """A column of the table, with a value for each word."""

    heading: str
    values: np.ndarray
    ink: QColor  # of the heading
    subheading: str = ""
    places: int = 2
    breadth: float = 1.0  # relative to the other columns
    is_input: bool = False  # whether it is x or a column of V


class _Lines(NamedTuple):
    """Where the table's lines go, in pixels."""

    top: float
    pitch: float
    shrink: float  # the factor by which the type shrinks to fit them


class HotColumns(FrameCanvas):
    """A table with a line for each word. A narrow card shows only the half for the stage."""

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        hot = frame[ONE_HOTS]
        em = brush.em
        columns = self._columns(brush, frame, stage)
        partial = len(hot.rows) < len(frame.vocabulary)
        line_count = len(hot.rows) + 1 if partial else len(hot.rows)
        top = 2.2 * em
        pitch = min(3 * em, (self.height() - top) / line_count)
        lines = _Lines(top, pitch, shrink=min(1.0, pitch / em / 1.05))
        left = min(7 * em, max(4.6 * em, 0.18 * self.width()))
        self._name_rows(brush, frame, lines, left - 0.4 * em)
        if partial:
            y = top + (len(hot.rows) + 0.5) * pitch
            brush.text(left - em, y, "⋮", brush.colours.muted, FINE_SIZE * lines.shrink)
        unit = min(6 * em, (self.width() - left) / sum(column.breadth for column in columns))
        x = left
        for column in columns:
            width = unit * column.breadth
            self._draw_heading(brush, column, x + width / 2, width)
            self._draw_cells(brush, hot, column, lines, x, width)
            x += width

    def _columns(self, brush: Brush, frame: Frame, stage: Stage | None) -> list[_Column]:
        hot = frame[ONE_HOTS]
        room = (self.width() / brush.em - 5.5) / 2.9  # in columns
        if not reached(stage, Stage.PREDICT):
            return self._input_columns(brush, hot, dimensions=int(room - 1))
        columns = self._input_columns(brush, hot, dimensions=2) if room > 11 else []
        columns.append(_Column("ŷ", hot.y_hat, brush.colours.text))
        pairs = max(1, int((room - len(columns) - 1) / 1.5))
        return columns + self._target_columns(brush, frame, stage, pairs)

    def _input_columns(self, brush: Brush, hot: OneHots, dimensions: int) -> list[_Column]:
        """x, and at most so many columns of V."""
        colours = brush.colours
        places = 2 if hot.x.max() < 1 else 0  # CBOW's x is a mean of one-hot vectors
        columns = [_Column("x", hot.x, colours.centre, places=places, breadth=0.8, is_input=True)]
        dim = hot.V.shape[1]
        shown = min(dim, dimensions)
        for index in range(shown):
            heading = "V" if index == 0 else ""
            subheading = "…" if index == shown - 1 and shown < dim else ""
            values = hot.V[:, index]
            columns.append(_Column(heading, values, colours.text, subheading, is_input=True))
        return columns

    def _target_columns(
        self, brush: Brush, frame: Frame, stage: Stage | None, pairs: int
    ) -> list[_Column]:
        """y and ŷ − y for at most so many pairs, from the one in focus, and the sum for all."""
        hot = frame[ONE_HOTS]
        colours = brush.colours
        count = len(hot.targets)
        with_errors = reached(stage, Stage.ERROR)
        first = min(self.controller.focus.pair or 0, count - 1)
        columns = []
        for pair in range(first, min(first + pairs, count)):
            columns.append(_Column("y", hot.y[pair], colours.outside, places=0, breadth=0.5))
            if with_errors:
                word = frame.corpus.words[hot.targets[pair]]
                columns.append(_Column("ŷ − y", hot.errors[pair], colours.text, subheading=word))
        if with_errors and count > 1:
            subheading = tr("all {count}").format(count=count)
            columns.append(_Column("Σ", hot.total, colours.text, subheading))
        return columns

    def _name_rows(self, brush: Brush, frame: Frame, lines: _Lines, right: float) -> None:
        roles = role_colours(frame)
        size = WORD_SIZE * lines.shrink
        for line, row in enumerate(frame[ONE_HOTS].rows.tolist()):
            y = lines.top + (line + 0.5) * lines.pitch
            ink = roles.get(row, brush.colours.muted)
            brush.text(right, y, frame.corpus.words[row], ink, size, RIGHT, room=right)
            brush.region(0, y - lines.pitch / 2, self.width(), lines.pitch, row)

    def _draw_heading(self, brush: Brush, column: _Column, x: float, width: float) -> None:
        em = brush.em
        y = 0.55 * em
        brush.text(x, y, column.heading, column.ink, WORD_SIZE, MIDDLE, bold=True, room=width)
        subheading = shortened(column.subheading, int(width / em / 0.42))
        room = width + 0.4 * em
        brush.text(x, 1.6 * em, subheading, brush.colours.muted, FINE_SIZE, MIDDLE, room=room)

    def _draw_cells(
        self, brush: Brush, hot: OneHots, column: _Column, lines: _Lines, x: float, width: float
    ) -> None:
        """The ones of y are highlighted, and so are the rows that x picks out of V."""
        colours = brush.colours
        if column.is_input:
            highlighted = (hot.x != 0).tolist()
            highlight = colours.centre
            gap = 1
        else:
            highlighted = [column.heading == "y" and value > 0 for value in column.values.tolist()]
            highlight = colours.outside
            gap = 3
        size = LABEL_SIZE * lines.shrink
        middle = x + width / 2
        for line, value in enumerate(column.values.tolist()):
            top = lines.top + line * lines.pitch
            bold = highlighted[line]
            shade = blend(highlight, 0.25) if bold else colours.page
            brush.fill(x + 1, top + 1, width - gap, lines.pitch - 1, shade)
            y = top + lines.pitch / 2
            text = number(value, column.places)
            brush.text(middle, y, text, colours.text, size, MIDDLE, bold=bold, room=width - 2)
