"""Copying the study to the recovery folder, in the background."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress, silent
from engine.formats.studies.study_file import bytes_of, write_study
from engine.study.notebook import Notebook
from w2v_gui.state import recovery_folder
from w2v_gui.state.recovery_folder import RecoveryFolder
from w2v_gui.threads.jobs import Jobs, Task
from w2v_gui.threads.session import Session
from w2v_gui.threads.studies import StudyCapture

EVERY = 20_000  # milliseconds, which leaves 40 seconds of a minute for the writing
_COPYING = Task("")


@dataclass(frozen=True)
class _Copy:
    """What the folder holds."""

    runs: tuple[object, ...] = ()  # equal for two copies only if their runs are the same
    files: tuple[str, ...] = ()
    notebook: Notebook | None = None
    too_large: bool = False


class Autosaver(QObject):
    """Writes the runs again only if they have moved, and the notebook only if it has changed."""

    def __init__(self, session: Session, root: Path) -> None:
        super().__init__(session.notices)
        self.jobs = Jobs(self)
        self.timer = QTimer(self, interval=EVERY)
        self.timer.timeout.connect(self.copy)
        self._session = session
        self._root = root
        self._folder: RecoveryFolder | None = None
        self._held = _Copy()
        self._failing = False

    def copy(self) -> None:
        if not self.jobs.running and (work := self._plan()):
            self.jobs.start(_COPYING, work, self._note, self._complain)

    def copy_now(self) -> None:
        """For when the process is about to end."""
        self._session.controller.pause()
        self._stop()
        if work := self._plan():
            try:
                self._note(work(silent))
            except UserError as error:
                self._complain(error)

    def take_over(self, folder: RecoveryFolder) -> None:
        """What was recovered from a folder stays in it until there is a newer copy."""
        self.clear()
        self._folder = folder

    def clear(self) -> None:
        self._let_go(RecoveryFolder.remove)

    def abandon(self) -> None:
        """Leave the folder for the next launch to offer."""
        self._let_go(RecoveryFolder.release)

    def _let_go(self, how: Callable[[RecoveryFolder], None]) -> None:
        self._stop()
        if self._folder:
            how(self._folder)
        self._folder = None

    def _stop(self) -> None:
        self.jobs.close(patience=None)
        self._held = _Copy()  # a cancelled copy may have replaced the files

    def _plan(self) -> Callable[[Progress], _Copy] | None:
        """The writing that is due, if any is."""
        session = self._session
        study = session.study
        played = study.own is not None and study.own.effort.cursor > 0
        if not (played or study.kept or study.works()):
            if study.own:  # what the folder holds has been given up
                self.clear()
            return None
        notebook = study.notebook(session.view.saved())
        runs = self._state_of_runs()
        held = self._held
        if runs == held.runs and notebook == held.notebook:
            return None
        try:
            self._folder = self._folder or RecoveryFolder.new_in(self._root)
        except OSError as error:
            self._complain(UserError(f"{self._root}: {error.strerror or error}."))
            return None
        capture = None if runs == held.runs else StudyCapture(session)
        return partial(
            self._write, self._folder, capture, replace(held, runs=runs, notebook=notebook)
        )

    def _state_of_runs(self) -> tuple[object, ...]:
        study = self._session.study
        frame = self._session.controller.frame
        own = study.own
        moment = (frame.cursor, frame.end) if frame and not study.lesson else None
        return (
            own and (own.lineage, own.effort, moment, study.opened is None),
            study.kept and (study.kept.lineage, study.kept.effort),
        )

    def _write(
        self, folder: RecoveryFolder, capture: StudyCapture | None, copy: _Copy, progress: Progress
    ) -> _Copy:
        try:
            if capture:
                study = capture.study()
                if bytes_of(study) > folder.room():
                    copy = replace(copy, files=(), too_large=True)
                else:
                    copy = replace(copy, files=(folder.unused_name(),), too_large=False)
                    write_study(study, folder.path / copy.files[0], progress)
            folder.commit(copy.files, copy.notebook or Notebook())
        except OSError as error:
            raise UserError(f"{self._root}: {error.strerror or error}.") from error
        return copy

    def _note(self, copy: _Copy) -> None:
        own = self._session.study.own
        if copy.too_large and not self._held.too_large and own:
            text = tr(
                "{name} is not protected against a crash: it does not fit in the {limit:,} MB "
                "that recovery may use. Save it yourself."
            )
            limit = recovery_folder.LIMIT // 1024**2
            self._session.notices.say(text.format(name=own.source.title, limit=limit))
        self._held = copy
        self._failing = False

    def _complain(self, error: UserError) -> None:
        """Once, and not at every try."""
        if not self._failing:
            self._failing = True
            text = tr("Your work is not protected against a crash, as no copy could be kept: {why}")
            cause = getattr(error.__cause__, "strerror", None)
            self._session.notices.say(text.format(why=f"{cause}." if cause else error))
