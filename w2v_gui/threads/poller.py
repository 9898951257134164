"""The study as the engine takes it, for a tab that asks slow questions, also in mid-training."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from engine.base.i18n import mark
from engine.base.progress import Progress
from engine.study.study import Study
from engine.training.history import Snapshot
from engine.vectors.table import WordVectors
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.session import Session

_PAUSE_MILLISECONDS = 700


class StudyPoller(QObject):
    """Takes snapshots of the watched run. It waits for the jobs in its group before the next."""

    changed = Signal()  # there is a new snapshot, or other vectors are open

    def __init__(self, session: Session, tab: QWidget) -> None:
        """It polls while `tab` is visible."""
        super().__init__(tab)
        self.session = session
        self._tab = tab
        self._snapshot: Snapshot | None = None
        self._taken_from = 0  # the number of that snapshot's run
        self._wanted: tuple[object, ...] = ()  # the moment that was last asked for
        self._pause = QTimer(self, interval=_PAUSE_MILLISECONDS, singleShot=True)
        self._pause.timeout.connect(self.catch_up)
        session.controller.shown.connect(self.catch_up)
        session.jobs.changed.connect(self.catch_up)
        session.study.watch(self._announce, "opened", "kept")

    @property
    def run(self) -> Snapshot | None:
        """None until there is a snapshot of the run that is being watched."""
        observer = self.session.controller.observer
        return self._snapshot if observer and observer.run == self._taken_from else None

    @property
    def study(self) -> Study | None:
        state = self.session.study
        if self.run is None and state.opened is None:
            return None
        return Study(
            run=self.run,
            kept=state.kept.snapshot if state.kept else None,
            opened=state.opened.vectors if state.opened else None,
            notebook=state.notebook(),
        )

    @property
    def whole(self) -> WordVectors | None:
        """V, with U if there is one: the opened vectors, or else the run's."""
        if opened := self.session.study.opened:
            return opened.vectors
        return self.run.vectors if self.run else None

    @property
    def matrix(self) -> str:
        """The one that the user has chosen, if these vectors have it."""
        whole = self.whole
        return "V" if whole is None or whole.outside is None else self.session.view.matrix

    @property
    def vectors(self) -> WordVectors | None:
        whole = self.whole
        return None if whole is None else whole.using(self.matrix)

    def catch_up(self) -> None:
        controller = self.session.controller
        jobs = self.session.jobs
        frame = controller.frame
        observer = controller.observer
        if not (frame and observer and frame.run == observer.run and self._tab.isVisible()):
            return
        moment = (frame.run, frame.cursor, frame.end, frame.repeats, frame.halves)
        resting = self._pause.isActive() and not controller.still
        if moment == self._wanted or resting or jobs.busy_with(self):
            return
        self._wanted = moment
        snapshot = controller.snapshot()

        def work(progress: Progress) -> Snapshot:
            run = snapshot.result()
            # Worked out here, since the cards ask for them on the GUI thread.
            _ = run.corpus.fingerprint, run.vectors.fingerprint
            return run

        task = Task(mark("Reading the run"), self, group=self)
        jobs.start(task, work, partial(self._deliver, frame.run), self.session.notices.complain)

    def _deliver(self, number: int, run: Snapshot) -> None:
        self._snapshot = run
        self._taken_from = number
        self._pause.start()
        self._announce()

    def _announce(self) -> None:
        self.changed.emit()
