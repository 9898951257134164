"""Everything that the Train tab shows of one moment, and the observer that puts it together."""

import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from engine import advice
from engine.corpus import Corpus
from engine.errors import UserError
from engine.i18n import language
from engine.losses import LossLog, smoothing_span, starting_loss
from engine.progress import Progress, silent
from engine.query import Answer, ask
from engine.sampling import Window, noise_distribution
from engine.settings import Settings
from engine.trainer import Trainer
from engine.truth import Truth
from engine.vectors import Vectors
from engine.watch import cards
from engine.watch.step import WorkedStep, work_out
from engine.watch.word_map import Mapper, WordMap

_SLOW_PART_SHARE = 0.015  # of the time, for each part that a hurried frame may reuse
_SLOW_PART_PAUSE = 0.2  # seconds, at least


@dataclass(frozen=True)
class Focus:
    """What the user has chosen to look at."""

    pinned: int | None = None
    query: str = ""
    pair: int | None = None  # one outside word of the window, or None for their sum
    bars: int = 12  # how many the cards have room for
    parameter_rows: int = 8


@dataclass(frozen=True, eq=False)
class LossCurve:
    """Loss per pair against epochs."""

    epochs: np.ndarray
    raw: np.ndarray
    smoothed: np.ndarray
    ahead: tuple[np.ndarray, np.ndarray] | None  # after going back: the smoothed curve to come
    per_step: bool  # whether each raw point is a single step
    start: float
    best: float | None  # softmax only


@dataclass(frozen=True, eq=False)
class Frame:
    """The run as it stands, and the step that it is about to take.

    A finished run shows its last window again, with the final θ and α = 0.
    """

    run: int
    corpus: Corpus
    settings: Settings
    vocabulary: Vectors  # for its words only
    cursor: int
    steps: int
    end: int
    furthest: int
    seconds: float
    exact: bool
    advice: tuple[str, ...]
    window: Window
    step: WorkedStep
    share: WorkedStep  # of the focused pair, or the whole step
    strip: cards.Strip
    bars: cards.Bars
    parameters: cards.Parameters
    noise: cards.Noise | None
    word_map: WordMap
    loss: LossCurve
    nearest: Answer | str  # or why there is no answer
    brief: bool = False  # only the place, the window, the step, the strip and the bars are new

    @property
    def finished(self) -> bool:
        return self.cursor >= self.end

    @property
    def epochs(self) -> int:
        return self.end // len(self.corpus)

    @property
    def epoch(self) -> int:
        return min(self.epochs, self.window.cursor // len(self.corpus) + 1)


class Observer:
    """Makes frames on the trainer's own thread."""

    def __init__(self, trainer: Trainer, run: int, progress: Progress = silent) -> None:
        self.trainer, self.run = trainer, run
        self._mapper, self._frames = Mapper(trainer), itertools.count()
        counts = trainer.corpus.counts[: trainer.size]
        self._frequency, self._noise = counts / counts.sum(), noise_distribution(counts)
        self._vocabulary = trainer.vectors(np.zeros((2 * trainer.size, 0)))
        self._truths: dict[tuple[int, bool, float], Truth] = {}
        self._slow_parts: dict[str, tuple[object, float, Any]] = {}
        self.truth(trainer.settings, progress)

    def truth(self, settings: Settings, progress: Progress = silent) -> Truth | None:
        if not settings.softmax:
            return None
        key = settings.radius, settings.vary_radius, settings.subsample
        if key not in self._truths:
            self._truths[key] = Truth(self.trainer.corpus, settings, progress)
        return self._truths[key]

    def window(self) -> Window:
        trainer = self.trainer
        if window := trainer.schedule.next_window(trainer.cursor):
            return window
        trainer.train()  # only dropped words were left
        last = trainer.schedule.previous_window(trainer.end)
        assert last is not None  # a run has at least one step
        return replace(last, rate=0.0)

    def frame(self, focus: Focus, hurried: bool = False) -> Frame:
        """A hurried frame may repeat parts that search the whole vocabulary or history."""
        trainer, window = self.trainer, self.window()
        V, U, settings = trainer.V, trainer.U, trainer.schedule.settings(window.cursor)
        step = share = work_out(V, U, window)
        if focus.pair is not None and focus.pair < len(window.outside):
            share = work_out(V, U, window, focus.pair)

        def slow(name: str, key: object, make: Callable[[], Any]) -> Any:
            return self._reuse(name, (key, language()), make, hurried)

        pinned = focus.pinned if (focus.pinned or 0) < trainer.size else None
        truth, noise = self.truth(settings), None
        if not truth:
            noise = cards.noise(window, self._frequency, self._noise, settings.shared_negatives)
        make_bars = partial(self._bars, window, step, pinned, focus.bars)
        bars = make_bars() if truth or pinned is None else slow("bars", focus, make_bars)
        return Frame(
            run=self.run,
            corpus=trainer.corpus,
            settings=settings,
            vocabulary=self._vocabulary,
            cursor=trainer.cursor,
            steps=trainer.steps,
            end=trainer.end,
            furthest=trainer.furthest,
            seconds=trainer.seconds,
            exact=trainer.exact,
            advice=slow("advice", trainer.finished, lambda: tuple(advice.on(trainer))),
            window=window,
            step=step,
            share=share,
            strip=cards.strip(trainer.corpus, trainer.schedule.rules(window.cursor), window.cursor),
            bars=bars,
            parameters=cards.parameters(V, U, step, focus.parameter_rows),
            noise=noise,
            word_map=self._mapper.map(step, turn=not hurried or next(self._frames) % 4 == 0),
            loss=slow("loss", trainer.finished, lambda: self._loss(settings, truth)),
            nearest=slow("near", (focus.query, trainer.finished), lambda: self._nearest(focus)),
        )

    def brief_frame(self, full: Frame, focus: Focus) -> Frame:
        """Much cheaper than `frame`, as it carries most parts over from a `full` one."""
        trainer, window = self.trainer, self.window()
        if (
            trainer.schedule.settings(window.cursor) is not full.settings
            or focus.pinned is not None
        ):
            return self.frame(focus, hurried=True)
        step = work_out(trainer.V, trainer.U, window)
        return replace(
            full,
            brief=True,
            cursor=trainer.cursor,
            steps=trainer.steps,
            furthest=trainer.furthest,
            seconds=trainer.seconds,
            window=window,
            step=step,
            strip=cards.strip(trainer.corpus, trainer.schedule.rules(window.cursor), window.cursor),
            bars=self._bars(window, step, None, focus.bars),
        )

    def _bars(self, window: Window, step: WorkedStep, pinned: int | None, count: int) -> cards.Bars:
        V, U = self.trainer.V, self.trainer.U
        if truth := self.truth(self.trainer.schedule.settings(window.cursor)):
            centre = window.centre if pinned is None else pinned
            return cards.softmax_bars(V, U, window, truth, centre, count)
        return cards.sigmoid_bars(V, U, step, pinned, count)

    def _reuse(self, name: str, key: object, make: Callable[[], Any], hurried: bool) -> Any:
        old_key, due, part = self._slow_parts.get(name, (None, 0.0, None))
        began = time.perf_counter()
        if not hurried or key != old_key or began >= due:
            part = make()
            cost = time.perf_counter() - began
            self._slow_parts[name] = (
                key,
                began + max(_SLOW_PART_PAUSE, cost / _SLOW_PART_SHARE),
                part,
            )
        return part

    def _loss(self, settings: Settings, truth: Truth | None) -> LossCurve:
        trainer, size = self.trainer, len(self.trainer.corpus)

        def curve(log: LossLog, cursor: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            cursors, raw, smoothed = log.curve(cursor, smoothing_span(size, trainer.end))
            return cursors / size, raw, smoothed

        ahead = None
        if furthest := trainer.history.furthest:
            epochs, _, smoothed = curve(furthest.log, furthest.cursor)
            ahead = epochs, smoothed
        start, best = starting_loss(settings, trainer.size), truth.best_loss if truth else None
        return LossCurve(
            *curve(trainer.log, trainer.cursor), ahead, trainer.log.width == 1, start, best
        )

    def _nearest(self, focus: Focus) -> Answer | str:
        if not focus.query.strip():
            return ""
        try:
            return ask(self.trainer.vectors(self.trainer.theta), focus.query)
        except UserError as error:
            return str(error)
