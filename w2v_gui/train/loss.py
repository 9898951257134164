"""The loss per pair as training goes on. A click goes to that moment."""

import math

import numpy as np
import pyqtgraph as pg

from engine.base.i18n import mark, tr
from engine.models.interface import Baselines
from engine.models.traits import Trait
from engine.watch.frame import Frame
from engine.watch.loss import LOSS, MOST_RIVALS, ComparedCurve, LossCurve
from engine.watch.numbers import number
from engine.watch.prediction import View
from engine.watch.stages import Stage
from engine.watch.step import STEP
from w2v_gui.drawing.answer_mask import answer_mask
from w2v_gui.drawing.brush import tick_step
from w2v_gui.drawing.key import Key, KeyEntry
from w2v_gui.drawing.plot import Plot, pen, small_font, thinned
from w2v_gui.drawing.theme import blend, group_colour, theme
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown
from w2v_gui.widgets import controls


class LossCard(FrameCard):
    """The loss curve, between the lines for guessing and for the best possible."""

    key = "loss"
    heading = mark("Loss")
    place = (1, 2)
    breadth = 33
    shown = Shown.OVERVIEW | Shown.ALL_CARDS
    applies_to = Trait.DESCENT
    needs = LOSS, STEP
    otherwise = mark("This model is worked out from counts, so it has no loss curve.")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = Plot(tr("Loss"))
        self.raw = self.plot.add_curve(smooth=False)
        self.ahead = self.plot.add_curve()
        self.others = [self.plot.add_curve() for _ in range(MOST_RIVALS)]
        self.smoothed = self.plot.add_curve()
        self.legend = Key()
        self.start = self._level()
        self.best = self._level()
        self.now = pg.ScatterPlotItem(pen=None)
        self.plot.addItem(self.now)
        self.plot.picked.connect(self._seek)
        self.blank = FrameCanvas(self)  # in the plot's place, to say why there is none
        self.blank.hide()
        self.add(self.plot, 1)
        self.add(self.blank, 1)
        self.add(self.legend)
        self.note = controls.Note()
        self.add(self.note)
        self._shown: object = None
        self._restyle()
        theme.changed.connect(self._restyle)

    def _level(self) -> pg.InfiniteLine:
        line = pg.InfiniteLine(angle=0, label=" ", labelOpts={"position": 1.0})
        self.plot.addItem(line)
        return line

    def _restyle(self) -> None:
        c = theme.colours
        self.raw.setPen(pg.mkPen(blend(c.faint, 0.6), width=1))
        self.ahead.setPen(pen(c.faint, 1.5))
        self.smoothed.setPen(pen(c.text, 2))
        for line, anchor in ((self.start, (1, 0.95)), (self.best, (1, 0.05))):
            line.setPen(pen(c.muted, dashed=True))
            line.label.setColor(c.muted)
            line.label.setFont(small_font())
            line.label.anchors = [anchor, anchor]
        self._shown = None
        self.refresh()

    def _seek(self, epoch: float) -> None:
        if frame := self.controller.frame:
            self.controller.seek(min(frame.furthest, round(epoch * frame.epoch_length)))

    def show_nothing(self) -> None:
        super().show_nothing()
        self._shown = None
        self.plot.hide()
        self.blank.show()
        self.legend.show_entries([])
        self.note.say()

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        curve = frame[LOSS]
        lit = stage is Stage.LOSS
        best = curve.baselines.best
        if Trait.NEGATIVES in frame.traits and self.session.view.bars is View.TARGETS:
            best = None  # against targets of 1 and 0, the least loss would be 0
        if answer_mask.hides("best"):
            best = None
        rivals = self._rivals()
        shown = (
            curve,
            lit,
            best,
            rivals,
            self.enlarged,
            answer_mask.parts,
        )
        if shown == self._shown:
            return
        self._shown = shown
        self.blank.hide()
        self.plot.show()
        self._show_rivals(rivals)
        self._show_note(curve, best, rivals)
        this_step = frame[STEP].loss / frame[STEP].pairs
        self.caption.set_text(_caption(curve, this_step, lit, bool(rivals)))

        # The curves, and a dot for the present moment.
        self.raw.setData(*_envelope(curve.epochs, curve.raw, self.plot.width() // 2))
        self.smoothed.setData(*thinned(curve.epochs, curve.smoothed))
        nothing = curve.raw[:0]
        ahead = curve.ahead or (nothing, nothing)
        self.ahead.setData(*thinned(*ahead))
        epoch = frame.cursor / frame.epoch_length
        at_this_step = lit or not len(curve.raw)
        height = this_step if at_this_step else curve.smoothed[-1]
        size = theme.em * (1.1 if lit else 0.65)
        self.now.setData([epoch], [height], size=size, brush=theme.colours.centre)
        self.now.setVisible(not answer_mask.hides("loss" if at_this_step else "curve"))
        with_curves = not answer_mask.hides("curve")
        self.raw.setVisible(with_curves and not rivals)
        self.smoothed.setVisible(with_curves)
        self.ahead.setVisible(with_curves)

        self._show_baselines(curve.baselines, best)
        epochs = max([frame.end / frame.epoch_length, *(rival.epochs[-1] for rival in rivals)])
        marked = np.concatenate([[height], *(rival.losses for rival in rivals)])
        self.plot.set_limits(epochs, *_limits(curve, best, marked))

    def _show_note(
        self, curve: LossCurve, best: float | None, rivals: tuple[ComparedCurve, ...]
    ) -> None:
        roomy = self.enlarged or self.session.view.lesson_bars is not None
        if roomy and not rivals and best and curve.raw.min(initial=best) < best:
            self.note.say(
                tr("The best possible is an average, so an easy step (grey) can fall below it.")
            )
        else:
            self.note.say("")

    def _show_baselines(self, baselines: Baselines, best: float | None) -> None:
        guessing = f"{baselines.start:.2f}"
        if baselines.formula:
            guessing = f"{baselines.formula} = {guessing}"
        start = None if answer_mask.hides("guessing") else baselines.start
        _set_level(self.start, start, tr("guessing: {loss}").format(loss=guessing))
        if baselines.estimated:
            label = tr("best possible, estimated: {loss:.2f}")
        else:
            label = tr("best possible on this text: {loss:.2f}")
        _set_level(self.best, best, label.format(loss=best or 0))

    def _rivals(self) -> tuple[ComparedCurve, ...]:
        """Other runs' curves: a lesson's or, on the enlarged card, the kept run's."""
        view = self.session.view
        kept = self.session.study.kept
        if view.lesson_bars or not (self.enlarged and kept and kept.snapshot.now.log.bins.any()):
            return view.lesson_rivals
        return (ComparedCurve.of(tr("Kept run"), kept.snapshot),)

    def _show_rivals(self, rivals: tuple[ComparedCurve, ...]) -> None:
        entries = [
            KeyEntry(rival.name, group_colour(index), index + 1)
            for index, rival in enumerate(rivals)
        ]
        own = KeyEntry(self.session.view.lesson_own or tr("This run"), theme.colours.text)
        self.legend.show_entries([own, *entries] if rivals else [])
        for index, item in enumerate(self.others):
            item.setVisible(index < len(rivals) and not answer_mask.hides("curve"))
            if index < len(rivals):
                item.setData(
                    *thinned(rivals[index].epochs, rivals[index].losses),
                    pen=pen(group_colour(index), 2, dashed=index % 2 == 0),
                )


def _caption(curve: LossCurve, this_step: float, lit: bool, has_rivals: bool) -> str:
    if lit:
        loss = answer_mask.shown("loss", number(this_step, 3))
        return tr("This step’s loss per pair: {loss}").format(loss=loss)
    if len(curve.raw) == 0:
        return tr("How wrong the predictions are")
    if has_rivals:
        caption = tr("Average loss per pair. This run is now at {loss}")
    else:
        caption = tr("Per pair (grey), and its average: {loss}")
    return caption.format(loss=answer_mask.shown("curve", number(curve.smoothed[-1], 3)))


def _set_level(line: pg.InfiniteLine, height: float | None, text: str) -> None:
    line.setVisible(height is not None)
    if height is not None and (height, text) != (line.value(), line.label.format):
        line.setValue(height)
        line.label.setFormat(text)


def _envelope(x: np.ndarray, y: np.ndarray, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """No more points than pixels, keeping the highest and lowest of each group."""
    if len(x) <= 2 * columns or columns < 1:
        return x, y
    starts = np.arange(0, len(x), len(x) // columns)
    extremes = np.column_stack([np.maximum.reduceat(y, starts), np.minimum.reduceat(y, starts)])
    return x[starts].repeat(2), extremes.ravel()


def _limits(curve: LossCurve, best: float | None, marked: np.ndarray) -> tuple[float, float]:
    """Round limits, so that the axis seldom moves, with room for the two lines' labels."""
    ahead = curve.ahead[1] if curve.ahead else curve.raw[:0]
    start = curve.baselines.start
    values = np.concatenate([curve.raw, ahead, [start, best or start], marked])
    low = min(values.min(), 0.8 * start)
    high = values.max()
    margin = 0.2 * (high - low)
    low = min(low, (best or math.inf) - margin)
    high = max(high, start + margin)
    step = tick_step(high - low, 8)
    low = math.floor(low / step) * step
    high = math.ceil(high / step) * step
    return max(0, low), high
