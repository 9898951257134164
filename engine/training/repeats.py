"""The same run again with other seeds, and perhaps on text that is drawn anew."""

import os
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.parallel import in_parallel
from engine.base.progress import Progress, silent
from engine.models.defaults import check_memory
from engine.models.losses import LossLog
from engine.models.registry import traits_of
from engine.models.settings import Settings, checked
from engine.models.tables import Tables
from engine.models.traits import Trait
from engine.text.dealing import rearranged, resampled
from engine.training.history import Checkpoint, Repeats, Snapshot
from engine.training.schedule import Schedule
from engine.training.trainer import Trainer

SEED_STRIDE = 1_000_003  # between repeats, so that runs with nearby seeds have none in common


@dataclass(frozen=True, eq=False)
class RerunPlan:
    """A run's plan, moved to other seeds or other passages."""

    schedule: Schedule
    passages: np.ndarray | None  # for each of its passages, the one of the real text
    scale: tuple[int, int]  # its epoch's length, and the real one's

    @classmethod
    def of(cls, run: Schedule, seed_by: int, passages: np.ndarray | None = None) -> "RerunPlan":
        schedule = run.on(
            run.corpus if passages is None else rearranged(run.corpus, passages), seed_by
        )
        return cls(schedule, passages, (schedule.epoch_length, run.epoch_length))

    def cursor(self, real: int) -> int:
        return real * self.scale[0] // self.scale[1]

    def train(
        self, until: int, progress: Progress, since: tuple[int, Tables] | None = None
    ) -> Tables:
        """θ at a moment of the real run, from the start or from θ at an earlier one."""
        log = LossLog.empty(self.schedule.end)
        at = Checkpoint(self.cursor(since[0]), 0, 0.0, since[1], log) if since else None
        trainer = Trainer(self.schedule, 0, at)
        trainer.train(self.cursor(until), progress)
        return trainer.tables


def repeat(run: Schedule, number: int, resample: bool) -> RerunPlan:
    """Repeat 0 is the run itself, on the text as it is."""
    if not number:
        return RerunPlan(run, None, (1, 1))
    rng = np.random.default_rng([run.settings(0).seed, number])
    for _ in range(100):  # a tiny text may be drawn without any pair of words
        rerun = RerunPlan.of(
            run, number * SEED_STRIDE, resampled(run.corpus, rng) if resample else None
        )
        if rerun.schedule.has_steps:
            return rerun
    raise UserError(tr("This text has too few pairs of words to be repeated."))


def want_repeats(trainer: Trainer, count: int | None = None, resample: bool | None = None) -> None:
    """Change how many repeats a run is to have in all, or whether they resample. None keeps it."""
    had = trainer.wanted_repeats
    count = had[0] if count is None else checked("repeats", count)
    trainer.wanted_repeats = count, had[1] if resample is None else checked("resample", resample)
    if count == 1:
        trainer.repeats = None


def must_resample(settings: Settings) -> bool:
    return Trait.CHANCE not in traits_of(settings)


def cores_for(settings: Settings) -> int:
    """That one run keeps busy. NumPy's small steps hold the GIL, so they go one run at a time."""
    return settings.threads if settings.backend == "compiled" else os.cpu_count() or 1


def seconds_for_repeats(run: Snapshot, count: int) -> float:
    """Roughly how long so many more runs up to this moment would take."""
    at_once = max(1, (os.cpu_count() or 1) // cores_for(run.settings))
    return -(-count // at_once) * run.now.seconds


def train_repeats(
    run: Snapshot,
    count: int,
    resample: bool,
    progress: Progress = silent,
    had: Repeats | None = None,
) -> Repeats:
    """The repeats after the first, up to this moment. Any that it `had` are trained on."""
    check_memory(run.corpus, run.settings, count)
    schedule = run.schedule
    cursor = run.now.cursor
    earlier: list[tuple[int, Tables] | None] = []
    if had and had.cursor <= cursor and had.resample == resample and had.lie_on(schedule):
        earlier = [(had.cursor, tables) for tables in had.tables]
    earlier += [None] * count

    def train(number: int, report: Progress) -> Tables:
        return repeat(schedule, number, resample).train(cursor, report, earlier[number - 1])

    works = [partial(train, number) for number in range(1, count)]
    tables = in_parallel(works, progress, cores_for(run.settings))
    return Repeats(cursor, schedule.before(cursor), resample, tuple(tables))


def bring_repeats_along(trainer: Trainer, progress: Progress = silent) -> None:
    """Train as many repeats as the run is to have, up to where it stands."""
    (count, resample) = trainer.wanted_repeats
    run = trainer.glimpse()
    resample |= must_resample(run.settings)
    if count > 1 and run.repeats_in_all != (count, resample):
        trainer.repeats = train_repeats(run, count, resample, progress, trainer.repeats)
