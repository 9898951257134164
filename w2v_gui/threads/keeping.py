"""The run that is kept for comparison: keeping it, swapping it back, and finishing it."""

import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal

from engine.base.i18n import mark
from engine.base.progress import Progress
from engine.training.history import Snapshot
from engine.training.starting import resume_run
from engine.watch.observer import Observer
from w2v_gui.state.items import Effort, KeptRun, LiveRun, OpenRun
from w2v_gui.state.study import StudyState
from w2v_gui.threads.controller import Controller
from w2v_gui.threads.jobs import Jobs, Task
from w2v_gui.threads.notices import Notices
from w2v_gui.threads.runs import STARTING, RunManager, live_run

KEEPING = Task(mark("Keeping the run"), lasting=True)
FINISHING = Task(mark("Finishing the kept run"), lasting=True)
_NEWS_SECONDS = 1.0  # between snapshots of a kept run that is being finished


class KeptRunManager(QObject):
    """Fills and changes the study's place for a kept run."""

    _advanced = Signal(int, object)

    def __init__(
        self,
        study: StudyState,
        runs: RunManager,
        controller: Controller,
        jobs: Jobs,
        notices: Notices,
    ) -> None:
        super().__init__(runs)
        self._study = study
        self._runs = runs
        self._controller = controller
        self._jobs = jobs
        self._notices = notices
        self._advanced.connect(self._advance, Qt.ConnectionType.QueuedConnection)

    @property
    def can_keep_unasked(self) -> bool:
        """Whether keeping the watched run would replace none that the user wants."""
        kept = self._study.kept
        run = self._study.watched
        if not (kept and run):
            return True
        if kept.chosen and kept.lineage != run.lineage:
            return False
        return all(work.minor for work in self._study.lost_without("kept"))

    def keep(self, chosen: bool = True) -> None:
        """Set the watched run aside for the Compare tab, in place of the one that was."""
        run = self._study.watched
        if run is None:
            return
        kept = self._study.kept
        if kept and kept.chosen and kept.lineage == run.lineage:
            chosen = True
        moment = self._runs.snapshot_of(run)

        def take(snapshot: Snapshot) -> None:
            self._jobs.cancel(FINISHING)
            self._study.kept = _kept(run, snapshot, chosen)

        self._jobs.start(KEEPING, lambda _: moment.result(), take, self._notices.complain)

    def forget(self) -> None:
        self._jobs.cancel(FINISHING)
        self._study.kept = None

    def swap(self) -> None:
        """Go back to the kept run, and keep the current one in its place."""
        kept = self._study.kept
        run = self._study.own
        if not (kept and run) or self._study.lesson:
            return
        self._jobs.cancel(FINISHING)
        self._controller.pause()
        moment = self._runs.snapshot_of(run)

        def prepare(progress: Progress) -> tuple[Observer, Snapshot]:
            trainer = resume_run(kept.snapshot, watched=True)
            return self._runs.prepare(trainer, progress), moment.result()

        def swapped(both: tuple[Observer, Snapshot]) -> None:
            observer, snapshot = both
            resumed = replace(
                live_run(observer, kept.source), lineage=kept.lineage, recovered=kept.recovered
            )
            self._runs.watch(resumed, kept=_kept(run, snapshot, chosen=True), opened=None)

        self._jobs.start(STARTING, prepare, swapped, self._notices.complain)

    def finish(self) -> None:
        """Train the kept run to its end. What is done counts, even if the rest is cancelled."""
        kept = self._study.kept
        if kept is None:
            return

        def train(progress: Progress) -> Snapshot:
            trainer = resume_run(kept.snapshot, watched=True)
            due = time.monotonic() + _NEWS_SECONDS

            def report(fraction: float) -> None:
                nonlocal due
                progress(fraction)
                if time.monotonic() > due:
                    self._advanced.emit(kept.lineage, trainer.snapshot())
                    due = time.monotonic() + _NEWS_SECONDS

            trainer.train(progress=report)
            return trainer.snapshot()

        self._jobs.start(
            FINISHING, train, partial(self._advance, kept.lineage), self._notices.complain
        )

    def _advance(self, lineage: int, run: Snapshot) -> None:
        kept = self._study.kept
        if kept and kept.lineage == lineage and run.now.cursor > kept.snapshot.now.cursor:
            self._study.kept = replace(kept, snapshot=run, effort=_effort(run, kept))


def _kept(run: LiveRun, snapshot: Snapshot, chosen: bool) -> KeptRun:
    return KeptRun(
        source=run.source,
        effort=_effort(snapshot, run),
        lineage=run.lineage,
        recovered=run.recovered,
        snapshot=snapshot.at_furthest(),
        chosen=chosen,
    )


def _effort(snapshot: Snapshot, before: OpenRun) -> Effort:
    effort = Effort.of(snapshot)
    return replace(effort, seconds=max(effort.seconds, before.effort.seconds))
