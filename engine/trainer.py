"""A run: θ, its place in the schedule, and moving that place forwards and backwards."""

import time
from dataclasses import replace
from functools import partial

import numpy as np

from engine.backends import CompiledBackend, NumpyBackend
from engine.corpus import Corpus
from engine.defaults import check_trainable
from engine.errors import UserError
from engine.history import BUDGET, Checkpoint, History, Snapshot, Stretch, stretch_at
from engine.i18n import tr
from engine.losses import LossLog, starting_loss
from engine.progress import Progress, silent
from engine.schedule import Schedule
from engine.settings import DECLARATIONS, Settings
from engine.vectors import Vectors

CHUNK_SECONDS = 0.05
DIVERGED = 50  # times the starting loss; a healthy step never comes near it


class Trainer:
    """Owned by one thread. `cursor` is where it stands: every step before that has been taken."""

    cursor: int
    steps: int
    seconds: float
    log: LossLog

    def __init__(self, corpus: Corpus, settings: Settings, budget: int = BUDGET) -> None:
        check_trainable(corpus, settings)
        self.corpus = corpus
        self.size = size = corpus.vocabulary_size(settings.min_count)
        self.schedule = Schedule(corpus, (Stretch(settings, 0, 0, settings.epochs * len(corpus)),))
        if self.schedule.next_window(0) is None:
            raise UserError(
                tr(
                    "No sentence keeps two words, so there is nothing to train on. "
                    "Lower the minimum count, or set subsampling to 0."
                )
            )
        self._backend = (
            CompiledBackend(size, settings.dim, settings.threads)
            if settings.backend == "compiled"
            else NumpyBackend(size, settings.dim)
        )
        self.exact = settings.threads == 1  # whether a replay gives the same run
        self.theta = self._backend.theta
        self.V, self.U = np.split(self.theta, 2)
        self.history = History(self.theta.nbytes, self.end, budget)
        self._vocabulary = named_vectors(corpus, settings, self.theta)
        self._pace = 0.0  # positions a second, as last measured
        self._restart()

    @classmethod
    def resume(cls, snapshot: Snapshot, budget: int = BUDGET) -> "Trainer":
        trainer = cls(snapshot.corpus, snapshot.stretches[0].settings, budget)
        trainer.schedule = Schedule(snapshot.corpus, snapshot.stretches)
        for checkpoint in snapshot.earlier:
            trainer.history.add(checkpoint)
        trainer.history.branch(snapshot.now.cursor, trainer.end)
        trainer._restore(snapshot.now)
        return trainer

    @property
    def settings(self) -> Settings:
        return self.schedule.settings(self.cursor)

    @property
    def end(self) -> int:
        return self.schedule.end

    @property
    def finished(self) -> bool:
        return self.cursor >= self.end

    @property
    def furthest(self) -> int:
        return max(self.cursor, self.history.furthest.cursor if self.history.furthest else 0)

    def vectors(self, theta: np.ndarray) -> Vectors:
        return self._vocabulary.with_matrix(*np.split(theta, 2))

    def snapshot(self, furthest: bool = False) -> Snapshot:
        """This moment or, with `furthest`, the one from which the run has gone back."""
        now = (furthest and self.history.furthest) or self._checkpoint()
        earlier = tuple(c for c in self.history.checkpoints() if c.cursor < now.cursor)
        return Snapshot(self.corpus, self.schedule.stretches, now, earlier, self.vectors(now.theta))

    def prepare(self) -> None:
        """Compile now, if anything needs it, so that the time is not counted as training."""
        self._backend.run(self.schedule.rules(self.cursor), 0, 0, 0.0, self.log)

    def advance(self, target: int, seconds: float = CHUNK_SECONDS) -> None:
        """Train towards `target` for about `seconds`."""
        if not self._pace:
            self.prepare()
        begin, began = self.cursor, time.perf_counter()
        target = min(target, self.end, begin + max(1, int(self._pace * seconds)))
        while self.cursor < target:
            due = self.history.next_due(self.cursor)
            if due <= self.end:
                self.history.make_room(self.theta)
            self._take_steps(min(target, due, self.schedule.stretch_end(self.cursor)))
            if self.cursor == due:
                self.history.add(self._checkpoint(self.history.copy_into_room(self.theta)))
        if self.history.furthest and self.cursor >= self.history.furthest.cursor:
            self.history.furthest = None
        if self.cursor > begin:
            # Dropped words take no time, so a chunk of them must not set the pace by itself.
            measured = (self.cursor - begin) / (time.perf_counter() - began)
            self._pace = min(measured, 4 * max(self._pace, 1 / seconds))

    def train(self, target: int | None = None, progress: Progress = silent) -> None:
        begin, target = self.cursor, self.end if target is None else min(target, self.end)
        while self.cursor < target:
            self.advance(target)
            progress((self.cursor - begin) / (target - begin))

    def step(self, steps: int = 1, progress: Progress = silent) -> None:
        self.train(self.schedule.after_steps(self.cursor, steps, progress), progress)

    def cursor_after(self, steps: int, progress: Progress = silent) -> int:
        """Where the run stands after so many steps in all, or its end."""
        cursor, taken = (self.cursor, self.steps) if steps >= self.steps else (0, 0)
        return self.schedule.after_steps(cursor, steps - taken, progress) if steps else 0

    def back(self, progress: Progress = silent) -> None:
        if window := self.schedule.previous_window(self.cursor):
            self.seek(window.cursor, progress)

    def seek(self, target: int, progress: Progress = silent) -> None:
        """Go to any moment. Into its past, a run on several threads goes to a checkpoint."""
        self.train(self.jump_towards(target), progress)

    def jump_towards(self, target: int) -> int:
        """The instant part of `seek`. Returns the cursor to which training must then go on."""
        target = max(0, min(target, self.end))
        replayable = self.exact or target > self.furthest
        if target < self.cursor and self.cursor == self.furthest:
            self.history.furthest = self._checkpoint()
        checkpoint = self.history.latest(target)
        if checkpoint and (target < self.cursor or checkpoint.cursor > self.cursor):
            self._restore(checkpoint)
        elif target < self.cursor:
            self._restart()
        return target if replayable else self.cursor

    def extend(self, epochs: int, rate: float) -> None:
        """Add a stretch after the end, with a rate schedule of its own."""
        stretches = self.schedule.stretches
        settings = replace(stretches[-1].settings, epochs=epochs, rate=rate)
        added = Stretch(settings, self.end, self.end, self.end + epochs * len(self.corpus))
        furthest = self.history.furthest
        self._reschedule((*stretches, added), keep_until=self.end)
        self.history.furthest = furthest

    def fork(self, settings: Settings) -> None:
        """Go on from this moment with other settings, in place of the run's future."""
        if fixed := [n for n in settings.differences(self.settings) if DECLARATIONS[n].fixed]:
            message = tr("“{label}” cannot change in mid-run. Start again from the beginning.")
            raise UserError(message.format(label=tr(DECLARATIONS[fixed[0]].label)))
        ramp_begin = stretch_at(self.schedule.stretches, self.cursor).ramp_begin
        end = ramp_begin + settings.epochs * len(self.corpus)
        if end <= self.cursor:
            raise UserError(tr("No steps are left after this one. Go back, or add epochs."))
        past = [stretch for stretch in self.schedule.stretches if stretch.begin < self.cursor]
        self._reschedule((*past, Stretch(settings, self.cursor, ramp_begin, end)), self.cursor)
        self._pace = 0.0

    def _reschedule(self, stretches: tuple[Stretch, ...], keep_until: int) -> None:
        self.schedule = Schedule(self.corpus, stretches)
        self.history.branch(keep_until, self.end)
        self.log = self.log.copy(self.end)

    def _take_steps(self, stop: int) -> None:
        settings, began = self.settings, time.perf_counter()
        limit = DIVERGED * starting_loss(settings, self.size)
        rules = self.schedule.rules(self.cursor)
        taken, self.cursor = self._backend.run(rules, self.cursor, stop, limit, self.log)
        self.steps += taken
        self.seconds += time.perf_counter() - began
        if self.cursor < stop:
            message = tr(
                "Training diverged at step {step:,}: the learning rate α = {rate:g} is too high. "
                "Start again with a lower one, such as {lower:g}."
            )
            step, rate = self.steps + 1, settings.rate
            raise UserError(message.format(step=step, rate=rate, lower=min(0.1, rate / 5)))

    def _checkpoint(self, copied: np.ndarray | None = None) -> Checkpoint:
        theta = self.theta.copy() if copied is None else copied
        return Checkpoint(self.cursor, self.steps, self.seconds, theta, self.log.copy())

    def _restore(self, checkpoint: Checkpoint) -> None:
        self.theta[:] = checkpoint.theta
        self.cursor, self.steps = checkpoint.cursor, checkpoint.steps
        self.seconds, self.log = checkpoint.seconds, checkpoint.log.copy(self.end)

    def _restart(self) -> None:
        initialise(self.theta, self.schedule.stretches[0].settings)
        self.cursor, self.steps, self.seconds, self.log = 0, 0, 0.0, LossLog.empty(self.end)


def initialise(theta: np.ndarray, settings: Settings) -> None:
    rng = np.random.default_rng(settings.seed)
    for half, start in zip(np.split(theta, 2), (settings.start_v, settings.start_u), strict=True):
        for first in range(0, len(half), 4096):  # in blocks, to need no second θ
            block = half[first : first + 4096]
            block[:] = (rng.random(block.shape) - 0.5) / settings.dim if start == "random" else 0


def named_vectors(corpus: Corpus, settings: Settings, theta: np.ndarray) -> Vectors:
    V, U = np.split(theta, 2)
    why = partial(_why_dropped, corpus, settings.min_count)
    return Vectors(corpus.words[: len(V)], V, corpus.counts[: len(V)], dropped=why, outside=U)


def _why_dropped(corpus: Corpus, min_count: int, word: str) -> str:
    spelling = next((w for w in (word, word.lower()) if w in corpus.words), None)
    if spelling is None:
        return tr("is not in the text")
    row = corpus.words.index(spelling)
    if row >= len(corpus.words) - corpus.stop_words:
        return tr("is a stop word, and was left out")
    message = tr("is too rare: its count is {count}, under the minimum count of {minimum}")
    return message.format(count=corpus.counts[row], minimum=min_count)
