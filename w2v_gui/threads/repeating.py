"""Training the watched run's repeats in the background."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal

from engine.base.i18n import mark
from engine.base.progress import Progress
from engine.training.history import RepeatPlan, Repeats
from engine.training.repeats import train_repeats, want_repeats
from engine.watch.observer import Observer
from w2v_gui.state.items import LiveRun
from w2v_gui.state.study import StudyState
from w2v_gui.threads.controller import Controller
from w2v_gui.threads.jobs import Jobs, Task
from w2v_gui.threads.notices import Notices
from w2v_gui.threads.runs import RunManager

REPEATING = Task(mark("Training the repeats"), lasting=True)


class RepeatManager(QObject):
    """Trains repeats on request, and brings them along when the run reaches a new end."""

    _finished_some = Signal(object, object)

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
        self._end_seen: tuple[int, int] | None = None  # a run's number and its end
        self._finished_some.connect(self.attach, Qt.ConnectionType.QueuedConnection)
        controller.adopted.connect(self._follow_new_run)
        controller.settled.connect(self._bring_along)

    def train(self, plan: RepeatPlan) -> None:
        """Up to the moment on the screen. A plan of one forgets the repeats."""
        run = self._study.watched
        if run is None:
            return
        self._controller.pause()
        self._jobs.cancel(REPEATING)
        if plan.count == 1:
            self._controller.inspect(lambda _: want_repeats(run.observer.trainer, 1, False))
            return
        moment = self._runs.snapshot_of(run)

        def work(progress: Progress) -> Repeats:
            wanting = replace(moment.result(), wanted_repeats=plan)
            return train_repeats(wanting, progress, partial(self._finished_some.emit, run))

        self._jobs.start(REPEATING, work, partial(self.attach, run), self._notices.complain)

    def attach(self, run: LiveRun, repeats: Repeats) -> None:
        """From here on the run is to have these, and no more: a cancel means enough."""

        def on_worker(_: Observer) -> None:
            run.observer.trainer.repeats = repeats
            run.observer.trainer.wanted_repeats = repeats.plan

        run.effort = replace(run.effort, repeats=repeats)
        self._controller.inspect(on_worker)

    def _follow_new_run(self) -> None:
        frame = self._controller.frame
        if frame and frame.finished:  # it was saved like this, so the user has not asked for more
            self._end_seen = (frame.run, frame.end)

    def _bring_along(self) -> None:
        frame = self._controller.frame
        if not (frame and frame.finished) or self._end_seen == (frame.run, frame.end):
            return
        self._end_seen = (frame.run, frame.end)
        behind = frame.repeats is None or frame.repeats.cursor < frame.cursor
        if frame.wanted_repeats.count > 1 and behind:
            self.train(frame.wanted_repeats)
