"""Snapshots of the run for a tab that asks slow questions of it, also in mid-training."""

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from engine.history import Snapshot
from engine.i18n import tr
from w2v_gui.session import Session

_PAUSE_MILLISECONDS = 700


class Follower(QObject):
    changed = Signal()

    def __init__(self, session: Session, tab: QWidget, key: str) -> None:
        """It follows while `tab` is visible, and waits for the jobs whose keys begin with `key`."""
        super().__init__(tab)
        self.run: Snapshot | None = None
        self._session, self._tab, self._key = session, tab, key
        self._taken: tuple[int, int, int] | None = None
        self._pause = QTimer(self, interval=_PAUSE_MILLISECONDS, singleShot=True)
        self._pause.timeout.connect(self.catch_up)
        session.controller.shown.connect(self.catch_up)
        session.jobs.changed.connect(self.catch_up)

    def catch_up(self) -> None:
        controller, jobs = self._session.controller, self._session.jobs
        frame = controller.frame
        if not (frame and controller.observer and self._tab.isVisible()):
            return
        moment = frame.run, frame.cursor, frame.end
        busy = any(key.startswith(self._key) for key in jobs.running)
        if moment != self._taken and not busy and (controller.still or not self._pause.isActive()):
            self._taken, run = moment, controller.snapshot()
            label, failed = tr("Reading the run"), self._session.complain
            jobs.start(self._key, label, lambda _: run.result(), self._deliver, failed)

    def _deliver(self, run: Snapshot) -> None:
        self.run = run
        self._pause.start()
        self.changed.emit()
