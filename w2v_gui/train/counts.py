"""PPMI-SVD's pictures: the table of counts as it fills, and its positive PMI."""

import math

import numpy as np
from PySide6.QtCore import QRectF

from engine.base.i18n import Count, mark, tr
from engine.models.traits import Trait
from engine.watch.counts import COUNTS, CountsSoFar
from engine.watch.frame import Frame
from engine.watch.numbers import number
from engine.watch.stages import Stage
from engine.watch.step import WINDOW
from w2v_gui.drawing.brush import MIDDLE, RIGHT, Brush, shortened
from w2v_gui.drawing.theme import blend
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown, role_colours


class CountsCard(FrameCard):
    """In a large vocabulary it shows the window's own words."""

    key = "counts"
    heading = mark("Counts X")
    place = (1, 0)
    breadth = 50
    shown = Shown.ALWAYS
    applies_to = Trait.COUNTING
    needs = COUNTS, WINDOW

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = CountTable(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        caption = tr("{pairs:pair|pairs} so far. This step adds 1 to each outlined cell.")
        if frame.finished:
            caption = tr(
                "{pairs:pair|pairs} in all. A row is a centre, and a column an outside word."
            )
        self.caption.set_text(caption.format(pairs=Count(frame[COUNTS].pairs)))
        self.canvas.update()


class PmiCard(FrameCard):
    """Its caption works out one cell, which a click chooses."""

    key = "pmi"
    heading = mark("Positive PMI")
    place = (1, 1)
    breadth = 50
    shown = Shown.ALWAYS
    applies_to = Trait.COUNTING
    needs = COUNTS, WINDOW

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = PmiTable(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        tally = frame[COUNTS]
        chosen = self.canvas.chosen
        cell = chosen[1] if chosen and chosen[0] is tally else tally.cell
        a, b = (shortened(frame.corpus.words[tally.rows[line]], 12) for line in cell)
        if count := tally.counts[cell]:
            caption = tr("{a}, {b}: log({count:,.0f} seen / {chance:.3g} by chance) = {pmi}")
            caption = caption.format(
                a=a, b=b, count=count, chance=tally.by_chance[cell], pmi=number(tally.pmi[cell], 2)
            )
        else:
            caption = tr("{a}, {b}: not seen together, so 0").format(a=a, b=b)
        self.caption.set_text(caption)
        self.canvas.update()


class CountTable(FrameCanvas):
    """Words down the side and along the top."""

    def values(self, tally: CountsSoFar) -> np.ndarray:
        return tally.counts

    def written(self, value: float) -> str:
        return f"{value:,.0f}" if value < 10_000 else f"{value / 1000:,.0f}k"

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        tally = frame[COUNTS]
        em = brush.em
        c = brush.colours
        roles = role_colours(frame)
        values = self.values(tally)
        count = len(tally.rows)
        left, top = min(6.5 * em, 0.2 * self.width()), 1.4 * em
        wide = (self.width() - left - 2) / count
        high = min(3.4 * em, (self.height() - top - 2) / count)
        size = min(0.92, high / em / 1.1)
        reach = values.max() or 1
        for line, row in enumerate(tally.rows.tolist()):
            word = frame.corpus.words[row]
            colour = roles.get(row, c.muted)
            y = top + line * high
            brush.text(
                left - 0.4 * em,
                y + high / 2,
                shortened(word, int(left / em / 0.45)),
                colour,
                size,
                RIGHT,
                room=left - 0.4 * em,
            )
            brush.text(
                left + (line + 0.5) * wide,
                0.6 * em,
                shortened(word, max(3, int(wide / em / 0.5))),
                colour,
                0.88,
                MIDDLE,
                room=wide - 2,
            )
            brush.region(0, y, left, high, row)
            for column, value in enumerate(values[line].tolist()):
                x = left + column * wide
                shade = (
                    blend(c.above_zero, 0.15 + 0.75 * math.sqrt(value / reach)) if value else c.page
                )
                brush.fill(x + 1, y + 1, wide - 1, high - 1, shade)
                brush.text(
                    x + wide / 2,
                    y + high / 2,
                    self.written(value),
                    c.text if value else c.muted,
                    size,
                    MIDDLE,
                    room=wide - 2,
                )
                spoken = f"{word}, {frame.corpus.words[tally.rows[column]]}: {self.written(value)}"
                brush.region(x, y, wide, high, (line, column), spoken)
        for line, column in np.argwhere(tally.adding).tolist():
            brush.box(
                QRectF(left + column * wide, top + line * high, wide + 1, high + 1),
                None,
                c.outside,
                2,
            )


class PmiTable(CountTable):
    """The same cells, with what is under zero raised to it."""

    chosen: tuple[CountsSoFar, tuple[int, int]] | None = None

    def values(self, tally: CountsSoFar) -> np.ndarray:
        return tally.pmi.clip(0)

    def written(self, value: float) -> str:
        return number(value, 2) if value else "0"

    def choose(self, meaning: object) -> None:
        if isinstance(meaning, tuple) and self.card.frame:
            self.chosen = self.card.frame[COUNTS], meaning
            self.card.refresh()
