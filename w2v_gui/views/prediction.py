"""What the model expects beside the centre word: ŷ for softmax, σ for negative sampling."""

import math

import numpy as np
from PySide6.QtGui import QColor

from engine.i18n import tr
from engine.watch.cards import Bars
from engine.watch.frame import Frame
from engine.watch.step import Stage
from engine.watch.worksheet import number
from w2v_gui import widgets
from w2v_gui.controller import Controller
from w2v_gui.views.brush import MIDDLE, RIGHT, Brush, tick_step
from w2v_gui.views.canvas import FrameCanvas
from w2v_gui.views.card import FrameCard

_CEILINGS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)


class PredictionCard(FrameCard):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Prediction ŷ"), controller)
        self.canvas = BarChart(tr("Prediction ŷ"), controller)
        self.unpin = widgets.tool(
            tr("Unpin"), tr("Follow the centre word again"), lambda: controller.look(pinned=None)
        )
        self.unpin.hide()
        self.add_tool(self.unpin)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        self.controller.look(bars=max(4, min(40, int(self.width() / self.canvas.em / 3.8))))
        pinned, softmax = self.controller.focus.pinned is not None, frame.step.softmax
        stage = _stage_of(frame.bars, stage)
        if stage is Stage.SCORES:
            title, caption = tr("Scores z"), tr("The dot product of each u with v of “{word}”")
        elif stage is Stage.ERROR:
            title = tr("Error e")
            caption = tr("Below zero, a word pulls “{word}”; above, it pushes")
        elif softmax:
            title = tr("Prediction ŷ")
            caption = tr("Which words does the model expect beside “{word}”?")
        else:
            title, caption = tr("Scores σ"), tr("Beside “{word}”: scores, not a distribution")
        self.title.set_text(tr("{title} (pinned)").format(title=title) if pinned else title)
        self.caption.set_text(caption.format(word=frame.corpus.words[frame.bars.centre]))
        if pinned == self.unpin.isHidden():
            self.unpin.setVisible(pinned)
        self.canvas.update()


def _stage_of(bars: Bars, stage: Stage | None) -> Stage | None:
    """The stages are about this step's centre, not about some other word that is pinned."""
    return None if bars.errors is None else stage


class BarChart(FrameCanvas):
    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        bars, em, c = frame.bars, brush.em, brush.colours
        stage = _stage_of(bars, stage)
        signed = stage in (Stage.SCORES, Stage.ERROR)
        values = bars.predicted
        if signed:
            values = bars.scores if stage is Stage.SCORES or bars.errors is None else bars.errors
        low, high = _range(bars, values, signed)

        left, count = (3.5 if signed else 2.9) * em, len(bars.rows)
        room = self.width() - left
        # Where negatives are too many to name, they narrow to leave the outside words their names.
        crowded = bars.as_negative.any() and room / count < 1.9 * em
        narrow = crowded & (bars.as_outside == 0)
        slot = min(room / count, 9 * em)
        slots = np.full(count, slot)
        if narrow.any():
            slot = min(0.62 * room / (count - narrow.sum()), 4.5 * em)
            slots = np.where(narrow, (room - slot * (count - narrow.sum())) / narrow.sum(), slot)
        words = [frame.corpus.words[row] for row in bars.rows.tolist()]
        tiers = self._tiers(brush, words, slot, narrow)
        top, bottom = 2.3 * em, self.height() - (0.45 + 1.1 * tiers + 0.9 * signed) * em
        if bottom - top < em:
            return

        def y(value: float) -> float:
            return bottom - (value - low) / (high - low) * (bottom - top)

        step = tick_step(high - low, max(2, int((bottom - top) / em / 1.9)))
        for tick in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1):
            brush.rule(left, y(tick * step), room, c.faint if tick == 0 else c.page)
            text = f"{tick * step:.3g}".replace("-", "−")
            brush.text(left - 0.3 * em, y(tick * step), text, c.muted, 0.8, RIGHT, room=left - 4)

        marks = [] if signed else _marks(bars)
        x, names_at = left + (room - slots.sum()) / 2, self.height() - 1.1 * tiers * em + 0.45 * em
        for i, (row, width) in enumerate(zip(bars.rows.tolist(), slots.tolist(), strict=True)):
            value, middle, wide = float(values[i]), x + width / 2, max(1, min(0.7 * width, 5 * em))
            colour = (
                c.outside if bars.as_outside[i] else c.negative if bars.as_negative[i] else None
            )
            hovered = row == self.controller.hovered
            if hovered or (stage is Stage.LOSS and colour):
                brush.fill(x, top - em, width, bottom - top + em, c.hover if hovered else c.lit)
            ends = sorted((y(0), y(value)))
            if stage is not Stage.LOOK_UP:
                height = max(1, ends[1] - ends[0])
                brush.fill(middle - wide / 2, ends[0], wide, height, colour or c.faint)
            if marks:
                brush.rule(middle - 0.6 * wide, y(marks[i]), 1.2 * wide, c.text, 2)
            if not narrow[i]:
                if stage is not Stage.LOOK_UP and width > (2.6 if signed else 1.9) * em:
                    at = ends[0] - 0.6 * em if value >= 0 else ends[1] + 0.6 * em
                    if marks and abs(y(marks[i]) - at) < 0.6 * em:
                        at = y(marks[i]) - 0.65 * em
                    places = 3 if high <= 0.2 and width > 2.7 * em else 2 if high < 100 else 0
                    text = f"{value:z.{places}f}".replace("-", "−")
                    brush.text(middle, at, text, c.text, 0.85, MIDDLE, room=width - 2)
                ink = c.centre if row == bars.centre and not colour else colour or c.muted
                self._name(
                    brush, words[i], middle, names_at + 1.1 * em * (i % tiers), ink, tiers * slot
                )
            brush.region(x, top - em, width, self.height(), row)
            x += width
        if narrow.any():
            self._name_negatives(brush, frame, float(slots[narrow].sum()), names_at, tiers)
        if not signed:
            self._legend(brush, frame)

    def _tiers(self, brush: Brush, words: list[str], slot: float, narrow: np.ndarray) -> int:
        """Names take turns on several lines where they would not fit side by side."""
        if slot < 2.7 * brush.em:
            return 3
        if len(words) > 12 or narrow.any() or slot < 4.2 * brush.em:
            short = all(len(word) <= 2 for word in words)
            return 1 if short and len(words) <= 12 else 2
        return 1 if max(brush.width(word, 0.8) for word in words) < slot - 4 else 2

    def _name(self, brush: Brush, word: str, x: float, y: float, ink: QColor, room: float) -> None:
        room = min(room - 5, 2 * (self.width() - x) + brush.em)
        half = min(brush.width(word, 0.92), room) / 2
        brush.text(min(x, self.width() - half), y, word, ink, 0.92, MIDDLE, room=room)

    def _name_negatives(
        self, brush: Brush, frame: Frame, width: float, y: float, tiers: int
    ) -> None:
        bars, hovered = frame.bars, self.controller.hovered
        text = tr("{count} negatives").format(count=int((bars.as_outside == 0).sum()))
        if hovered is not None and hovered in bars.rows[bars.as_outside == 0]:
            value = bars.predicted[bars.rows == hovered][0]
            text = f"{frame.corpus.words[hovered]}: σ = {number(value, 2)}"
        x, room = self.width() - width / 2, max(width - tiers * brush.em, 4 * brush.em)
        brush.text(x + 0.3 * brush.em, y, text, brush.colours.negative, 0.92, MIDDLE, room=room)

    def _legend(self, brush: Brush, frame: Frame) -> None:
        bars, em, c = frame.bars, brush.em, brush.colours
        if not _marks(bars):
            return
        text = tr("target: 1 for outside words, 0 for negatives")
        if bars.truth is not None:
            text = tr("how often it really is a neighbour")
        rest = ""
        if bars.rest:
            rest = tr("all other words: ŷ {predicted:.2f}, really {true:.2f}")
            rest = rest.format(predicted=bars.rest[0], true=bars.rest[1])
        used = brush.text(
            self.width(), 0.55 * em, rest, c.muted, 0.85, RIGHT, room=self.width() / 2
        )
        brush.rule(0.2 * em, 0.55 * em, 1.2 * em, c.text, 2)
        brush.text(1.7 * em, 0.55 * em, text, c.muted, 0.85, room=self.width() - used - 2.4 * em)


def _marks(bars: Bars) -> list[float]:
    """What each bar should tend to."""
    if bars.truth is not None:
        return list(bars.truth.tolist())
    return [] if bars.errors is None else [float(times > 0) for times in bars.as_outside]


def _range(bars: Bars, values: np.ndarray, signed: bool) -> tuple[float, float]:
    if signed:
        reach = max(float(np.abs(values).max()), 0.01)
        return -reach, reach
    if bars.rest is None or bars.truth is None:
        return 0.0, 1.0
    tallest = max(values.max(), bars.truth.max())
    return 0.0, next((ceiling for ceiling in _CEILINGS if tallest <= ceiling), 1.0)
