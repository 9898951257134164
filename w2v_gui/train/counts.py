"""PPMI-SVD's pictures: the table of counts as it fills, and its positive PMI."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from engine.base.i18n import Count, mark, tr
from engine.models.traits import Trait
from engine.watch.counts import COUNTS, CountsSoFar
from engine.watch.frame import Frame
from engine.watch.numbers import number
from engine.watch.stages import Stage
from engine.watch.step import WINDOW
from w2v_gui.drawing.brush import LABEL_SIZE, MIDDLE, RIGHT, WORD_SIZE, Brush, shortened
from w2v_gui.drawing.theme import blend
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown, role_colours


class CountsCard(FrameCard):
    """The table of co-occurrence counts. Of a large vocabulary it shows the window's words."""

    key = "counts"
    heading = mark("Counts X")
    place = (1, 0)
    breadth = 50
    shown = Shown.USUALLY
    applies_to = Trait.COUNTING
    needs = COUNTS, WINDOW

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = CountTable(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        if frame.finished:
            caption = tr(
                "{pairs:pair|pairs} in all. A row is a centre, and a column an outside word."
            )
        else:
            caption = tr("{pairs:pair|pairs} so far. This step adds 1 to each outlined cell.")
        self.caption.set_text(caption.format(pairs=Count(frame[COUNTS].pairs)))
        self.canvas.update()


class PmiCard(FrameCard):
    """The table of positive PMI. Its caption works out one cell, which a click chooses."""

    key = "pmi"
    heading = mark("Positive PMI")
    place = (1, 1)
    breadth = 50
    shown = Shown.USUALLY
    applies_to = Trait.COUNTING
    needs = COUNTS, WINDOW

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = PmiTable(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        tally = frame[COUNTS]
        cell = self.canvas.chosen_cell(tally)
        a, b = (shortened(frame.corpus.words[tally.rows[line]], 12) for line in cell)
        if count := tally.counts[cell]:
            chance = tally.by_chance[cell]
            pmi = number(tally.pmi[cell], 2)
            caption = tr("{a}, {b}: log({count:,.0f} seen / {chance:.3g} by chance) = {pmi}")
            caption = caption.format(a=a, b=b, count=count, chance=chance, pmi=pmi)
        else:
            caption = tr("{a}, {b}: not seen together, so 0").format(a=a, b=b)
        self.caption.set_text(caption)
        self.canvas.update()


class _Grid(NamedTuple):
    """Where the cells go, in pixels."""

    left: float
    top: float
    cell_width: float
    cell_height: float
    type_size: float  # in ems


class CountTable(FrameCanvas):
    """A shaded table, with the same words down the side and along the top."""

    def values(self, tally: CountsSoFar) -> np.ndarray:
        return tally.counts

    def written(self, value: float) -> str:
        return f"{value:,.0f}" if value < 10_000 else f"{value / 1000:,.0f}k"

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        tally = frame[COUNTS]
        roles = role_colours(frame)
        values = self.values(tally)
        largest = values.max() or 1
        rows = tally.rows.tolist()
        words = [frame.corpus.words[row] for row in rows]
        grid = self._lay_out(brush.em, len(rows))
        for line, (row, word) in enumerate(zip(rows, words, strict=True)):
            y = grid.top + line * grid.cell_height
            self._name_row_and_column(brush, grid, line, word, roles.get(row, brush.colours.muted))
            brush.region(0, y, grid.left, grid.cell_height, row)
            for column, value in enumerate(values[line].tolist()):
                x = grid.left + column * grid.cell_width
                self._draw_cell(brush, grid, x, y, value, largest)
                spoken = f"{word}, {words[column]}: {self.written(value)}"
                brush.region(x, y, grid.cell_width, grid.cell_height, (line, column), spoken)
        # Outline the cells that this step adds to.
        for line, column in np.argwhere(tally.adding).tolist():
            x = grid.left + column * grid.cell_width
            y = grid.top + line * grid.cell_height
            outline = QRectF(x, y, grid.cell_width + 1, grid.cell_height + 1)
            brush.box(outline, fill=None, edge=brush.colours.outside, weight=2)

    def _lay_out(self, em: float, words: int) -> _Grid:
        left = min(6.5 * em, 0.2 * self.width())
        top = 1.4 * em
        cell_width = (self.width() - left - 2) / words
        cell_height = min(3.4 * em, (self.height() - top - 2) / words)
        type_size = min(WORD_SIZE, cell_height / em / 1.1)
        return _Grid(left, top, cell_width, cell_height, type_size)

    def _name_row_and_column(
        self, brush: Brush, grid: _Grid, line: int, word: str, colour: QColor
    ) -> None:
        em = brush.em
        # A letter is about half an em wide.
        row_name = shortened(word, int(grid.left / em / 0.45))
        right = grid.left - 0.4 * em
        y = grid.top + line * grid.cell_height + grid.cell_height / 2
        brush.text(right, y, row_name, colour, grid.type_size, RIGHT, room=right)
        column_name = shortened(word, max(3, int(grid.cell_width / em / 0.5)))
        x = grid.left + (line + 0.5) * grid.cell_width
        brush.text(x, 0.6 * em, column_name, colour, LABEL_SIZE, MIDDLE, room=grid.cell_width - 2)

    def _draw_cell(
        self, brush: Brush, grid: _Grid, x: float, y: float, value: float, largest: float
    ) -> None:
        colours = brush.colours
        width, height = grid.cell_width, grid.cell_height
        if value:
            shade = blend(colours.above_zero, 0.15 + 0.75 * math.sqrt(value / largest))
            ink = colours.text
        else:
            shade = colours.page
            ink = colours.muted
        brush.fill(x + 1, y + 1, width - 1, height - 1, shade)
        text = self.written(value)
        brush.text(x + width / 2, y + height / 2, text, ink, grid.type_size, MIDDLE, room=width - 2)


class PmiTable(CountTable):
    """The PMI of the same cells, with negative values raised to zero."""

    # The cell that was clicked, with the counts that were on show at the time.
    _chosen: tuple[CountsSoFar, tuple[int, int]] | None = None

    def chosen_cell(self, tally: CountsSoFar) -> tuple[int, int]:
        """The cell that was clicked in these counts, or else the window's own."""
        if self._chosen:
            clicked_in, cell = self._chosen
            if clicked_in is tally:
                return cell
        return tally.cell

    def values(self, tally: CountsSoFar) -> np.ndarray:
        return tally.pmi.clip(0)

    def written(self, value: float) -> str:
        return number(value, 2) if value else "0"

    def choose(self, meaning: object) -> None:
        if isinstance(meaning, tuple) and self.card.frame:
            self._chosen = self.card.frame[COUNTS], meaning
            self.card.refresh()
