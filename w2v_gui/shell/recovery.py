"""Offering back the work of a window that died, and the switches for recovery."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, QObject, QTimer
from PySide6.QtWidgets import QWidget

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress
from engine.formats.runs.run_file import read_run
from engine.text.examples import EXAMPLES
from engine.training.history import Snapshot
from engine.training.trainer import Trainer
from engine.watch.observer import Observer
from w2v_gui.dialogs.base import ask
from w2v_gui.dialogs.unsaved import UnsavedWorkPrompt
from w2v_gui.shell.opening import OPENING, Opener, Request
from w2v_gui.state.explore import ExploreState
from w2v_gui.state.items import KeptRun, OpenRun, Source, speed_for
from w2v_gui.state.preferences import Preferences
from w2v_gui.state.recovery_folder import OWN, VECTORS, IndexEntry, RecoveryFolder
from w2v_gui.threads.autosaver import Autosaver
from w2v_gui.threads.session import STARTING, Session

_Loaded = Observer | Snapshot | UserError


class Recovery(QObject):
    """It does nothing until it is given a place by `begin`."""

    def __init__(
        self,
        window: QWidget,
        session: Session,
        prompt: UnsavedWorkPrompt,
        opener: Opener,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._prompt = prompt
        self._opener = opener
        self._preferences = preferences
        self._root = Path()
        self.autosaver: Autosaver | None = None
        self._logging_out = QTimer(self, interval=60_000, singleShot=True)  # it may be called off

    def begin(self, root: Path) -> None:
        self._root = root
        self.autosaver = Autosaver(self._session, root)
        if self._preferences.recovery:
            self.autosaver.timer.start()
            self.offer(asked=False)

    def switch(self, on: bool) -> None:
        self._preferences.recovery = on
        if self.autosaver and on:
            self.autosaver.timer.start()
        elif self.autosaver:
            self.autosaver.timer.stop()
            self.clear()

    def clear(self) -> None:
        if not self.autosaver:
            return
        self.autosaver.clear()
        if waiting := self._waiting():
            text = tr("Delete the unsaved work that earlier windows left: {names}?")
            names = _names([entry for folder in waiting for entry in folder.entries()])
            ask(
                self._window, tr("Recovery"), text.format(names=names), (tr("Delete"), self._delete)
            )
        else:
            self._session.notified.emit(tr("The recovery folder is cleared."))

    def before_logout(self) -> None:
        self._logging_out.start()
        if self.autosaver and self._preferences.recovery:
            self.autosaver.copy_now()

    def end(self) -> None:
        """Unless a logout closed the window, the user has agreed to lose what is unsaved."""
        if self.autosaver:
            self.autosaver.timer.stop()
            (self.autosaver.abandon if self._logging_out.isActive() else self.autosaver.clear)()

    def offer(self, asked: bool = True) -> None:
        """The newest work that no open window holds."""
        folder = next(RecoveryFolder.abandoned_in(self._root), None) if self.autosaver else None
        if folder is None:
            if asked:
                self._session.notified.emit(tr("There is nothing to recover."))
            return

        def discard() -> None:
            folder.remove()
            self.offer(asked=False)

        def recover() -> None:
            self._prompt.before_losing(self._session.open.items, partial(self._recover, folder))

        text = tr("A window ended with work that was not saved: {names}, as of {time}.")
        time = QDateTime.fromSecsSinceEpoch(int(folder.changed)).toString("yyyy-MM-dd HH:mm")
        text = text.format(names=_names(folder.entries()), time=time)
        choices = (tr("Discard"), discard), (tr("Recover"), recover)
        dialog = ask(self._window, tr("Recovery"), text, *choices)
        dialog.cancel.setText(tr("Later"))
        dialog.finished.connect(lambda: folder.release())

    def _waiting(self) -> list[RecoveryFolder]:
        folders = list(RecoveryFolder.abandoned_in(self._root))
        for folder in folders:
            folder.release()
        return folders

    def _delete(self) -> None:
        for folder in RecoveryFolder.abandoned_in(self._root):
            folder.remove()

    def _recover(self, folder: RecoveryFolder) -> None:
        session = self._session
        entries = folder.entries()
        runs = [entry for entry in entries if entry.role != VECTORS]

        def load(entry: IndexEntry, progress: Progress) -> _Loaded:
            try:
                run = read_run(folder.path / entry.files[0])
                return session.prepare(Trainer.resume(run), progress) if entry.role == OWN else run
            except UserError as error:  # the rest may still be whole
                return error

        def arrive(loaded: list[_Loaded]) -> None:
            for entry, each in zip(runs, loaded, strict=True):
                if not isinstance(each, UserError):
                    self._adopt(entry, each)
            for entry in entries:
                if entry.role == VECTORS:
                    self._reopen(entry)
            if errors := [each for each in loaded if isinstance(each, UserError)]:
                session.complain(errors[0])
                return
            if self.autosaver and folder.claim():
                self.autosaver.take_over(folder)
            session.notified.emit(tr("Recovered: {names}.").format(names=_names(entries)))

        session.jobs.start(
            OPENING, lambda progress: [load(e, progress) for e in runs], arrive, session.complain
        )

    def _adopt(self, entry: IndexEntry, loaded: Observer | Snapshot) -> None:
        session = self._session
        corpus = loaded.corpus if isinstance(loaded, Snapshot) else loaded.trainer.corpus
        source = Source(entry.name, speed=speed_for(corpus))
        if entry.example in EXAMPLES:
            source = Source.of_example(entry.example)
        if isinstance(loaded, Snapshot):
            now = loaded.now
            run: OpenRun = KeptRun(
                source=source, cursor=now.cursor, seconds=now.seconds, snapshot=loaded, chosen=True
            )
            session.replace([session.open.kept], run)
        else:
            session.jobs.cancel(STARTING)
            run = session.adopt(loaded, source)
        run.explore = ExploreState.restored(entry.explore)
        if (saved := Path(entry.files[0])).is_absolute():
            run.saves.cursors[saved] = run.cursor
        session.items_changed.emit()

    def _reopen(self, entry: IndexEntry) -> None:
        paths = list(map(Path, entry.files))
        explore = ExploreState.restored(entry.explore)
        self._opener.open(Request(paths, limit=entry.words, limit_asked=True, explore=explore))


def _names(entries: list[IndexEntry]) -> str:
    names = (tr(entry.name) if entry.example else entry.name for entry in entries)
    return tr(", ").join(dict.fromkeys(names))
