"""Copying unsaved work to the recovery folder, in the background."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress, silent
from engine.formats.runs.run_file import bytes_of, write_run
from engine.training.history import Snapshot
from w2v_gui.state import recovery_folder
from w2v_gui.state.explore import ExploreState
from w2v_gui.state.items import KeptRun, LiveRun, OpenRun
from w2v_gui.state.recovery_folder import KEPT, OWN, VECTORS, IndexEntry, RecoveryFolder
from w2v_gui.threads.jobs import Jobs, Task
from w2v_gui.threads.session import Session

EVERY = 20_000  # milliseconds, which leaves 40 seconds of a minute for the writing
_COPYING = Task("")


@dataclass(frozen=True)
class _Plan:
    """What the folder is to hold, as decided on the GUI thread."""

    entries: list[IndexEntry] = field(default_factory=list)
    moments: dict[str, Future[Snapshot]] = field(default_factory=dict)  # by the files to write
    copies: dict[tuple[object, ...], str] = field(default_factory=dict)  # files, by what they hold


class Autosaver(QObject):
    """A run is written again only if it has moved, and Explore's state only if it has changed."""

    def __init__(self, session: Session, root: Path) -> None:
        super().__init__(session)
        self.jobs = Jobs(self)
        self.timer = QTimer(self, interval=EVERY)
        self.timer.timeout.connect(self.copy)
        self._session = session
        self._root = root
        self._folder: RecoveryFolder | None = None
        self._held = _Plan()
        self._unprotected: set[int] = set()  # the runs that have been named as such
        self._failing = False
        self._turn = threading.Lock()

    def copy(self) -> None:
        if not self.jobs.running and (plan := self._plan()):
            self.jobs.start(_COPYING, partial(self._write, plan), self._note, self._complain)

    def copy_now(self) -> None:
        """For when the process is about to end."""
        self._session.controller.pause()
        self.jobs.cancel(_COPYING)
        with self._turn:
            self._held = _Plan()  # the cancelled copy may have replaced its files
        if plan := self._plan():
            try:
                self._note(self._write(plan, silent))
            except UserError as error:
                self._complain(error)

    def take_over(self, folder: RecoveryFolder) -> None:
        """What was recovered from a folder stays in it until there is a newer copy."""
        self.clear()
        self._folder = folder
        self._held = _Plan(folder.entries())

    def clear(self) -> None:
        self._let_go(RecoveryFolder.remove)

    def abandon(self) -> None:
        """Leave the folder for the next launch to offer."""
        self._let_go(RecoveryFolder.release)

    def _let_go(self, how: Callable[[RecoveryFolder], None]) -> None:
        self.jobs.cancel(_COPYING)
        with self._turn:
            if self._folder:
                how(self._folder)
            self._folder = None
            self._held = _Plan()

    def _plan(self) -> _Plan | None:
        """None if the folder is up to date."""
        items = self._session.open
        plan = _Plan()
        try:
            for role, run in ((OWN, items.own), (KEPT, items.kept)):
                if run and _is_touched(run):
                    self._add(plan, role, run)
            if (imported := items.imported) and imported.explore != ExploreState():
                files = [str(path.resolve()) for path in imported.files]
                entry = IndexEntry(VECTORS, imported.name, files, asdict(imported.explore))
                plan.entries.append(replace(entry, words=len(imported.vectors.words)))
            if plan.entries == self._held.entries:
                return None
            self._open_folder()
        except OSError as error:
            self._complain(UserError(f"{self._root}: {error.strerror or error}."))
            return None
        return plan

    def _open_folder(self) -> RecoveryFolder:
        self._folder = self._folder or RecoveryFolder.new_in(self._root)
        return self._folder

    def _add(self, plan: _Plan, role: str, run: OpenRun) -> None:
        saved = [path for path, cursor in run.saves.cursors.items() if cursor >= run.cursor]
        state = run.number, run.cursor, run.repeat_seconds
        if saved and not run.repeat_seconds and saved[0].exists():
            file = str(saved[0])
        elif state in self._held.copies:
            file = plan.copies[state] = self._held.copies[state]
        else:
            folder = self._open_folder()
            others = (self._session.open.own,) if role == KEPT and plan.copies else ()
            if sum(_size(each) for each in (run, *others) if each) > folder.room():
                self._name_as_unprotected(run)
                return
            file = plan.copies[state] = folder.unused_name(role)
            plan.moments[file] = self._session.snapshot_of(run, furthest=True)
        source = run.source
        plan.entries.append(
            IndexEntry(role, source.name, [file], asdict(run.explore), source.example)
        )

    def _write(self, plan: _Plan, progress: Progress) -> _Plan:
        moments = {file: moment.result() for file, moment in plan.moments.items()}
        with self._turn:
            progress(0)  # it may have been cancelled while it waited
            assert self._folder
            try:
                for file, moment in moments.items():
                    write_run(moment, self._folder.path / file, progress)
                self._folder.commit(plan.entries)
            except OSError as error:
                raise UserError(f"{self._root}: {error.strerror or error}.") from error
        return replace(plan, moments={})

    def _note(self, plan: _Plan) -> None:
        self._held = plan
        self._failing = False

    def _name_as_unprotected(self, run: OpenRun) -> None:
        if run.number not in self._unprotected:
            self._unprotected.add(run.number)
            text = tr(
                "{name} is not protected against a crash: it does not fit in the {limit:,} MB "
                "that recovery may use. Save it yourself."
            )
            limit = recovery_folder.LIMIT // 1024**2
            self._session.notified.emit(text.format(name=run.source.title, limit=limit))

    def _complain(self, error: UserError) -> None:
        """Once, and not at every try."""
        if not self._failing:
            self._failing = True
            text = tr("Your work is not protected against a crash, as no copy could be kept: {why}")
            cause = getattr(error.__cause__, "strerror", None)
            self._session.notified.emit(text.format(why=f"{cause}." if cause else error))


def _is_touched(run: OpenRun) -> bool:
    """A typed text exists nowhere else, so it counts even before its first step."""
    typed = not (run.source.example or run.source.files or run.saves.cursors)
    return typed or run.cursor > 0 or run.explore != ExploreState()


def _size(run: OpenRun) -> int:
    if isinstance(run, KeptRun):
        snapshot = run.snapshot
        repeats = run.snapshot.repeats
        return bytes_of(snapshot.corpus, snapshot.now.tables, repeats)
    assert isinstance(run, LiveRun)
    trainer = run.observer.trainer  # only sizes are read, and those never change
    return bytes_of(trainer.corpus, trainer.tables, trainer.repeats)
