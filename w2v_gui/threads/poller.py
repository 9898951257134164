"""Snapshots of the run for a tab that asks slow questions of it, also in mid-training."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from engine.base.i18n import mark
from engine.training.history import Snapshot
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.session import Session

_PAUSE_MILLISECONDS = 700


class SnapshotPoller(QObject):
    """It waits for the jobs in its group before it takes the next snapshot."""

    changed = Signal()

    def __init__(self, session: Session, tab: QWidget) -> None:
        """It follows while `tab` is visible."""
        super().__init__(tab)
        self.run: Snapshot | None = None
        self._session = session
        self._tab = tab
        self._of = 0  # the number of the run that `run` was taken from
        self._taken: tuple[int, ...] | None = None
        self._pause = QTimer(self, interval=_PAUSE_MILLISECONDS, singleShot=True)
        self._pause.timeout.connect(self.catch_up)
        session.controller.shown.connect(self.catch_up)
        session.jobs.changed.connect(self.catch_up)

    @property
    def is_current(self) -> bool:
        """Whether `run` is of the run that is being watched, and not of one before it."""
        observer = self._session.controller.observer
        return bool(observer) and self._of == (observer.run if observer else 0)

    def catch_up(self) -> None:
        controller = self._session.controller
        jobs = self._session.jobs
        frame = controller.frame
        observer = controller.observer
        if not (frame and observer and frame.run == observer.run and self._tab.isVisible()):
            return
        moment = frame.run, frame.cursor, frame.end, self._session.edition
        busy = jobs.busy_with(self)
        if moment != self._taken and not busy and (controller.still or not self._pause.isActive()):
            self._taken = moment
            run = controller.snapshot()
            task = Task(mark("Reading the run"), group=self)
            deliver = partial(self._deliver, frame.run)
            jobs.start(task, lambda _: run.result(), deliver, self._session.complain)

    def _deliver(self, number: int, run: Snapshot) -> None:
        self.run = run
        self._of = number
        self._pause.start()
        self.changed.emit()
