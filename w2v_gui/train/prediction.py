"""What the model expects beside the centre word: ŷ, or for negative sampling also σ."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtGui import QColor

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.frame import Frame
from engine.watch.numbers import number
from engine.watch.prediction import PREDICTION, Bars, Prediction, View
from engine.watch.stages import Stage
from w2v_gui.drawing.answer_mask import answer_mask
from w2v_gui.drawing.brush import MIDDLE, RIGHT, Brush, shortened, tick_step
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown
from w2v_gui.widgets import controls

_CEILINGS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)


class PredictionCard(FrameCard):
    """ŷ against the truth. Where ŷ is only implied, a click shows σ against σ*."""

    key = "prediction"
    heading = mark("Prediction ŷ")
    place = (1, 0)
    breadth = 47
    shown = Shown.ALWAYS
    applies_to = Trait.PREDICTION
    needs = (PREDICTION,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = BarChart(self)
        self.unpin = controls.tool(
            tr("Unpin"),
            tr("Follow the centre word again"),
            lambda: self.controller.look(pinned=None),
        )
        self.unpin.hide()
        self.sigma = controls.tool(
            "σ", tr("Show each word’s σ against its best value"), self._switch
        )
        self.sigma.setCheckable(True)
        self.sigma.hide()
        self.add_tool(self.unpin)
        self.add_tool(self.sigma)
        self.add(self.canvas, 1)

    def _switch(self) -> None:
        view = self.session.view
        wanted = View.SIGMA if self.sigma.isChecked() else View.IMPLIED
        if view.lesson_bars:
            view.lesson_bars = wanted
        else:
            view.own_bars = wanted
        self.refresh()

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        self.controller.look(bars=max(4, min(40, int(self.width() / self.canvas.em / 3.8))))
        prediction = frame[PREDICTION]
        view = self.session.view.bars
        bars, stage, view = _choose(prediction, view, stage)
        if stage is Stage.SCORES:
            title = tr("Scores z")
            caption = tr("The dot product of each u with v of “{word}”")
        elif stage is Stage.ERROR:
            title = tr("Error e")
            caption = tr("Below zero, a word pulls “{word}”; above, it pushes")
        elif bars is prediction.y_hat:
            title = tr("Prediction ŷ, implied") if prediction.sigma else tr("Prediction ŷ")
            caption = tr("Which words does the model expect beside “{word}”?")
        else:
            title = tr("Scores σ")
            caption = tr("Beside “{word}”: scores, not a distribution")
            caption = " " if answer_mask.hides("bars") else caption
        pinned = self.controller.focus.pinned is not None
        if Trait.MEAN in frame.traits and not pinned:
            captions: dict[Stage | None, str] = {
                Stage.SCORES: tr("The dot product of each u with h"),
                Stage.ERROR: tr("Below zero, a word pulls h; above, it pushes"),
            }
            caption = captions.get(stage, tr("Which word does the model expect in the middle?"))
        self.title.set_text(tr("{title} (pinned)").format(title=title) if pinned else title)
        self.caption.set_text(caption.format(word=frame.corpus.words[prediction.centre]))
        for tool, offered in (
            (self.unpin, pinned),
            (self.sigma, bool(prediction.sigma) and stage is None),
        ):
            if offered == tool.isHidden():
                tool.setVisible(offered)
        self.sigma.setChecked(view is not View.IMPLIED)
        self.canvas.update()


def _choose(
    prediction: Prediction, view: View, stage: Stage | None
) -> tuple[Bars, Stage | None, View]:
    """The bars to draw, with the stage and the view that they really show."""
    of_step = prediction.of_step or prediction.y_hat
    if of_step.errors is None:
        stage = None  # the stages are about this step's centre, not about a pinned word
    if not prediction.sigma or (view is View.IMPLIED and stage is None):
        return prediction.y_hat, stage, View.IMPLIED
    if view is View.TARGETS:
        targets = None if of_step.errors is None else (of_step.as_outside > 0).astype(float)
        return replace(of_step, marks=targets), stage, view
    return prediction.sigma if stage is None else of_step, stage, View.SIGMA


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
    """A bar for each word, and a mark where it should end."""

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        prediction = frame[PREDICTION]
        em = brush.em
        c = brush.colours
        bars, stage, view = _choose(prediction, self.card.session.view.bars, stage)
        signed = stage in (Stage.SCORES, Stage.ERROR)
        values = bars.predicted
        if signed:
            values = bars.scores if stage is Stage.SCORES or bars.errors is None else bars.errors
        words = [frame.corpus.words[row] for row in bars.rows.tolist()]
        plan = self._plan(brush, bars, words, values, signed)
        if plan.bottom - plan.top < em:
            return
        self._draw_axis(brush, plan)
        marks = (
            []
            if signed or bars.marks is None or answer_mask.hides("marks")
            else bars.marks.tolist()
        )
        target = c.centre if Trait.MEAN in frame.traits else c.outside
        zero = plan.y(0)
        hovered = self.controller.hovered
        x = plan.left if plan.sliver else (plan.left + self.width() - len(words) * plan.slot) / 2
        names_at = self.height() - 1.1 * plan.tiers * em + 0.45 * em
        roof = plan.top - em
        drawn = stage is not Stage.LOOK_UP and not answer_mask.hides("bars")
        named_bar = self._named_bar(frame, bars, stage, view)
        truth = tr(", target {:.3f}")
        columns = (
            column.tolist() for column in (bars.rows, values, bars.as_outside, bars.as_negative)
        )
        for i, (row, value, outside, negative) in enumerate(zip(*columns, strict=True)):
            named = outside or not plan.sliver
            width = plan.slot if named else plan.sliver
            y = plan.y(value)
            middle = x + width / 2
            wide = max(1, min(0.7 * width, 5 * em))
            colour = target if outside else c.negative if negative else None
            if row == hovered or (stage is Stage.LOSS and colour):
                brush.fill(x, roof, width, plan.bottom - roof, c.hover if row == hovered else c.lit)
            if drawn:
                height = max(1, abs(y - zero))
                brush.fill(middle - wide / 2, min(y, zero), wide, height, colour or c.faint)
            if marks:
                reach = 1.2 * wide if named else width + 1
                brush.rule(middle - reach / 2, plan.y(marks[i]), reach, c.text, 2)
            if named:
                if drawn and width > (2.6 if signed else 1.9) * em:
                    self._write_value(brush, plan, middle, value, marks[i] if marks else None)
                ink = c.centre if row == prediction.centre and not colour else colour or c.muted
                if drawn and row == named_bar:
                    self._write_notation(
                        brush, frame, plan, middle, row, value, marks[i] if marks else None
                    )
                at = names_at + 1.1 * em * (i % plan.tiers)
                self._name(brush, words[i], middle, at, ink, plan.tiers * plan.slot)
            spoken = f"{words[i]} {value:.3f}" if drawn else words[i]
            brush.region(
                x, roof, width, plan.bottom, row, spoken + (truth.format(marks[i]) if marks else "")
            )
            if named:
                brush.region(x, plan.bottom, width, self.height(), row)
            x += width
        if plan.sliver:
            crowd = plan.sliver * int((bars.as_outside == 0).sum())
            self._name_negatives(brush, frame, bars, crowd, names_at, plan.tiers)
        if not signed and not answer_mask.hides("marks"):
            self._legend(brush, bars, view, prediction.estimated)
        elif stage is Stage.ERROR and (bars.as_outside + bars.as_negative).max() > 1:
            text = tr("A word that is in the step twice gets both its errors")
            brush.text(0, 0.55 * em, text, c.muted, 0.85, room=self.width())

    def _named_bar(self, frame: Frame, bars: Bars, stage: Stage | None, view: View) -> int | None:
        """The word whose bar gets the lecture's notation, once the user is looking closely."""
        if (
            not self.card.studied
            or view is not View.IMPLIED
            or stage not in (None, Stage.PREDICT, Stage.LOSS)
        ):
            return None
        hovered = self.controller.hovered
        outside = bars.rows[bars.as_outside > 0]
        if hovered is not None and hovered in bars.rows:
            return hovered
        return int(outside[-1] if len(outside) else bars.rows[bars.predicted.argmax()])

    def _write_notation(
        self,
        brush: Brush,
        frame: Frame,
        plan: _Plan,
        x: float,
        row: int,
        value: float,
        mark: float | None,
    ) -> None:
        em = brush.em
        c = brush.colours
        words = frame.corpus.words
        word = shortened(words[row], 12)
        centre = shortened(words[frame[PREDICTION].centre], 12)
        if Trait.MEAN in frame.traits:
            text = tr("P(C = {word} | the window)").format(word=word)
        else:
            text = f"P(O = {word} | C = {centre})"
        text += f" = {number(value, 3)}"
        half = min(brush.width(text, 0.88), self.width()) / 2
        y = 1.7 * em
        brush.text(
            min(max(x, half), self.width() - half), y, text, c.text, 0.88, MIDDLE, room=self.width()
        )
        end = plan.y(max(value, mark or 0)) - 1.3 * em
        brush.fill(x, y + 0.6 * em, 1, max(0, end - y - 0.6 * em), c.faint)

    def _plan(
        self, brush: Brush, bars: Bars, words: list[str], values: np.ndarray, signed: bool
    ) -> _Plan:
        em = brush.em
        left = (3.5 if signed else 2.9) * em
        room = self.width() - left
        outside = int(np.count_nonzero(bars.as_outside))
        slot = min(room / len(words), 9 * em)
        sliver = 0.0
        if slot < 1.9 * em and 0 < outside < len(words) and bars.as_negative.any():
            slot = min(0.62 * room / outside, 4.5 * em)
            sliver = (room - slot * outside) / (len(words) - outside)
        tiers = self._tiers(brush, words, slot, bool(sliver))
        bottom = self.height() - (0.45 + 1.1 * tiers + 0.9 * signed) * em
        return _Plan(
            left,
            (3.4 if self.card.studied else 2.3) * em,
            bottom,
            *_range(bars, values, signed),
            slot,
            sliver,
            tiers,
        )

    def _draw_axis(self, brush: Brush, plan: _Plan) -> None:
        em = brush.em
        c = brush.colours
        step = tick_step(plan.high - plan.low, max(2, int((plan.bottom - plan.top) / em / 1.9)))
        for tick in range(
            math.ceil(plan.low / step - 1e-9), math.floor(plan.high / step + 1e-9) + 1
        ):
            y = plan.y(tick * step)
            text = f"{tick * step:.3g}".replace("-", "−")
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
        if plan.low == 0 and float(text) == 0:
            text = f"<.{1:0{places}}"  # neither ŷ nor σ is ever zero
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
        self, brush: Brush, frame: Frame, bars: Bars, width: float, y: float, tiers: int
    ) -> None:
        hovered = self.controller.hovered
        text = tr("{count} negatives").format(count=int((bars.as_outside == 0).sum()))
        if hovered is not None and hovered in bars.rows[bars.as_outside == 0]:
            value = bars.predicted[bars.rows == hovered][0]
            text = f"{frame.corpus.words[hovered]}: σ = {number(value, 2)}"
        x = self.width() - width / 2
        room = max(width - tiers * brush.em, 4 * brush.em)
        brush.text(x + 0.3 * brush.em, y, text, brush.colours.negative, 0.92, MIDDLE, room=room)

    def _legend(self, brush: Brush, bars: Bars, view: View, estimated: bool) -> None:
        em = brush.em
        c = brush.colours
        if bars.marks is None:
            rest = (
                tr("all other words: ŷ {predicted:.2f}").format(predicted=bars.rest[0])
                if bars.rest
                else ""
            )
            brush.text(self.width(), 0.55 * em, rest, c.muted, 0.85, RIGHT)
            return
        best = tr("σ*, its best value (estimated)") if estimated else tr("σ*, its best value")
        text = {
            View.IMPLIED: tr("how often it really is a neighbour"),
            View.SIGMA: best,
            View.TARGETS: tr("target: 1 for outside words, 0 for negatives"),
        }[view]
        rest = ""
        if bars.total is not None and self.card.studied and not answer_mask.hides("bars"):
            rest = f"Σ{'ŷ' if view is View.IMPLIED else 'σ'} = {bars.total:.2f}"
        if bars.rest:
            rest = tr("all other words: ŷ {predicted:.2f}, really {true:.2f}")
            rest = rest.format(predicted=bars.rest[0], true=bars.rest[1])
        used = brush.text(
            self.width(), 0.55 * em, rest, c.muted, 0.85, RIGHT, room=self.width() / 2
        )
        brush.rule(0.2 * em, 0.55 * em, 1.2 * em, c.text, 2)
        brush.text(1.7 * em, 0.55 * em, text, c.muted, 0.85, room=self.width() - used - 2.4 * em)


def _range(bars: Bars, values: np.ndarray, signed: bool) -> tuple[float, float]:
    if signed:
        reach = max(float(np.abs(values).max()), 0.01)
        return -reach, reach
    if bars.rest is None:
        return 0.0, 1.0
    tallest = max(values.max(), 0 if bars.marks is None else bars.marks.max())
    return 0.0, next((ceiling for ceiling in _CEILINGS if tallest <= ceiling), 1.0)
