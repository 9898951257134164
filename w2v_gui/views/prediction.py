"""What the model expects beside the centre word: ŷ for softmax, σ for negative sampling."""

import math
from dataclasses import dataclass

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
    lively = True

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


@dataclass(frozen=True)
class _Plan:
    """Where the bars go, in pixels."""

    left: float
    top: float
    bottom: float
    low: float  # the values at the bottom and the top
    high: float
    slot: float  # the width of a bar with a name
    sliver: float  # that of a negative where they are too many to name, or else 0
    tiers: int  # lines of names

    def y(self, value: float) -> float:
        return self.bottom - (value - self.low) / (self.high - self.low) * (self.bottom - self.top)


class BarChart(FrameCanvas):
    lively = True

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        bars, em, c = frame.bars, brush.em, brush.colours
        stage = _stage_of(bars, stage)
        signed = stage in (Stage.SCORES, Stage.ERROR)
        values = bars.predicted
        if signed:
            values = bars.scores if stage is Stage.SCORES or bars.errors is None else bars.errors
        words = [frame.corpus.words[row] for row in bars.rows.tolist()]
        plan = self._plan(brush, bars, words, values, signed)
        if plan.bottom - plan.top < em:
            return
        self._draw_axis(brush, plan)
        marks, zero, hovered = [] if signed else _marks(bars), plan.y(0), self.controller.hovered
        x = plan.left if plan.sliver else (plan.left + self.width() - len(words) * plan.slot) / 2
        names_at, roof = self.height() - 1.1 * plan.tiers * em + 0.45 * em, plan.top - em
        columns = (
            column.tolist() for column in (bars.rows, values, bars.as_outside, bars.as_negative)
        )
        for i, (row, value, outside, negative) in enumerate(zip(*columns, strict=True)):
            named = outside or not plan.sliver
            width, y = plan.slot if named else plan.sliver, plan.y(value)
            middle, wide = x + width / 2, max(1, min(0.7 * width, 5 * em))
            colour = c.outside if outside else c.negative if negative else None
            if row == hovered or (stage is Stage.LOSS and colour):
                brush.fill(x, roof, width, plan.bottom - roof, c.hover if row == hovered else c.lit)
            if stage is not Stage.LOOK_UP:
                height = max(1, abs(y - zero))
                brush.fill(middle - wide / 2, min(y, zero), wide, height, colour or c.faint)
            if named:
                if marks:
                    brush.rule(middle - 0.6 * wide, plan.y(marks[i]), 1.2 * wide, c.text, 2)
                if stage is not Stage.LOOK_UP and width > (2.6 if signed else 1.9) * em:
                    self._write_value(brush, plan, middle, value, marks[i] if marks else None)
                ink = c.centre if row == bars.centre and not colour else colour or c.muted
                at = names_at + 1.1 * em * (i % plan.tiers)
                self._name(brush, words[i], middle, at, ink, plan.tiers * plan.slot)
            brush.region(x, roof, width, plan.bottom, row)
            if named:
                brush.region(x, plan.bottom, width, self.height(), row)
            x += width
        if plan.sliver:
            crowd = plan.sliver * int((bars.as_outside == 0).sum())
            if marks:
                brush.rule(self.width() - crowd, zero, crowd, c.text, 2)
            self._name_negatives(brush, frame, crowd, names_at, plan.tiers)
        if not signed:
            self._legend(brush, frame)
        elif stage is Stage.ERROR and (bars.as_outside + bars.as_negative).max() > 1:
            text = tr("A word that is in the step twice gets both its errors")
            brush.text(0, 0.55 * em, text, c.muted, 0.85, room=self.width())

    def _plan(
        self, brush: Brush, bars: Bars, words: list[str], values: np.ndarray, signed: bool
    ) -> _Plan:
        em = brush.em
        left = (3.5 if signed else 2.9) * em
        room, outside = self.width() - left, int(np.count_nonzero(bars.as_outside))
        slot, sliver = min(room / len(words), 9 * em), 0.0
        if slot < 1.9 * em and 0 < outside < len(words) and bars.truth is None:
            slot = min(0.62 * room / outside, 4.5 * em)
            sliver = (room - slot * outside) / (len(words) - outside)
        tiers = self._tiers(brush, words, slot, bool(sliver))
        bottom = self.height() - (0.45 + 1.1 * tiers + 0.9 * signed) * em
        return _Plan(left, 2.3 * em, bottom, *_range(bars, values, signed), slot, sliver, tiers)

    def _draw_axis(self, brush: Brush, plan: _Plan) -> None:
        em, c = brush.em, brush.colours
        step = tick_step(plan.high - plan.low, max(2, int((plan.bottom - plan.top) / em / 1.9)))
        for tick in range(
            math.ceil(plan.low / step - 1e-9), math.floor(plan.high / step + 1e-9) + 1
        ):
            y, text = plan.y(tick * step), f"{tick * step:.3g}".replace("-", "−")
            brush.rule(plan.left, y, self.width() - plan.left, c.faint if tick == 0 else c.page)
            brush.text(plan.left - 0.3 * em, y, text, c.muted, 0.8, RIGHT, room=plan.left - 4)

    def _write_value(
        self, brush: Brush, plan: _Plan, x: float, value: float, mark: float | None
    ) -> None:
        em = brush.em
        y = plan.y(value) + (-0.6 if value >= 0 else 0.6) * em
        if mark is not None and abs(plan.y(mark) - y) < 0.6 * em:
            y = plan.y(mark) - 0.65 * em
        places = 3 if plan.high <= 0.2 and plan.slot > 2.7 * em else 2 if plan.high < 100 else 0
        text = f"{value:z.{places}f}".replace("-", "−")
        brush.text(x, y, text, brush.colours.text, 0.85, MIDDLE, room=plan.slot - 2)

    def _tiers(self, brush: Brush, words: list[str], slot: float, crowded: bool) -> int:
        """Names take turns on several lines where they would not fit side by side."""
        if slot < 2.7 * brush.em:
            return 3
        if len(words) > 12 or crowded or slot < 4.2 * brush.em:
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
    return [] if bars.errors is None else list((bars.as_outside > 0).astype(float).tolist())


def _range(bars: Bars, values: np.ndarray, signed: bool) -> tuple[float, float]:
    if signed:
        reach = max(float(np.abs(values).max()), 0.01)
        return -reach, reach
    if bars.rest is None or bars.truth is None:
        return 0.0, 1.0
    tallest = max(values.max(), bars.truth.max())
    return 0.0, next((ceiling for ceiling in _CEILINGS if tallest <= ceiling), 1.0)
