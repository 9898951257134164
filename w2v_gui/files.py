"""One Open for everything, and the question before a run is lost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.advice import understood
from engine.corpus import Corpus
from engine.defaults import SMALL_TEXT
from engine.errors import UserError
from engine.formats.detect import Kind
from engine.formats.reading import CompanionNeeded, input_paths
from engine.history import Snapshot
from engine.i18n import tr
from engine.opening import Opened, kind_of, open_files
from engine.progress import Progress
from engine.text import ColumnNeeded, Reading, ReadResult
from engine.trainer import Trainer
from engine.vectors import Vectors, lexicon, scales
from w2v_gui.controller import FLAT_OUT
from w2v_gui.dialogs import paths
from w2v_gui.dialogs.base import ask
from w2v_gui.dialogs.preview import PreviewDialog
from w2v_gui.dialogs.small import LimitDialog
from w2v_gui.dialogs.typing import TypingDialog
from w2v_gui.preferences import Preferences
from w2v_gui.saving import Saver
from w2v_gui.session import WORTH_KEEPING, Imported, Session, Source

LARGE_FILE = 50_000_000  # bytes of vectors from which "first N words" is offered
_WATCHABLE = 5  # steps a second


@dataclass(frozen=True)
class _Request:
    paths: list[Path]
    reading: Reading = field(default_factory=Reading)
    wanted: dict[str, Any] = field(default_factory=dict)
    then: Callable[[], None] = lambda: None
    preview: bool = True


class Files(QObject):
    opened = Signal(str)  # with the tab that shows it
    replacing = Signal()  # the run is about to be replaced, so a lesson has to end

    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        super().__init__(window)
        self.attended = True  # whether there is anyone to ask
        self.saver = Saver(window, session, preferences)
        self._window, self._session, self._preferences = window, session, preferences
        self._typed = ""

    def before_losing_run(self, go_on: Callable[[], object]) -> None:
        self.replacing.emit()
        text = tr("This run has {seconds:,.0f} seconds of training that are not saved.")
        save = partial(self.saver.save_run, go_on, furthest=True)
        self._ask_first(self._session.unsaved_seconds(), text, go_on, save)

    def before_losing_kept(self, go_on: Callable[[], object]) -> None:
        text = tr(
            "The run kept in Compare has {seconds:,.0f} seconds of training that are not saved."
        )
        save = partial(self.saver.save_kept, go_on)
        self._ask_first(self._session.unsaved_kept_seconds(), text, go_on, save)

    def keep_run(self) -> None:
        self.before_losing_kept(self._session.keep)

    def _ask_first(
        self, seconds: float, text: str, go_on: Callable[[], object], save: Callable[[], object]
    ) -> None:
        if seconds < WORTH_KEEPING:
            go_on()
            return
        self._session.controller.pause()
        choices = (tr("Discard"), go_on), (tr("Save…"), save)
        ask(self._window, tr("Keep this run?"), text.format(seconds=seconds), *choices)

    def start_example(self, name: str) -> None:
        self.before_losing_run(lambda: self._session.start_example(name, then=self._show_run))

    def start_first_example(
        self, name: str, wanted: dict[str, Any], then: Callable[[], None]
    ) -> None:
        self._session.start_example(name, wanted, then=then, failed=self._refuse)

    def type_text(self, text: str = "") -> None:
        def use(corpus: Corpus, typed: str) -> None:
            self._typed, source = typed, Source(corpus.name, speed=_speed_for(corpus))
            start = partial(self._session.start_text, corpus, source, {}, then=self._show_run)
            self.before_losing_run(start)

        TypingDialog(self._window, text or self._typed, use).open()

    def choose_files(self) -> None:
        self.open(paths.several_to_open(self._window, tr("Open text, a run or vectors")))

    def choose_folder(self) -> None:
        self.open(paths.folder_to_open(self._window, tr("Open a folder of texts")))

    def open(self, files: Sequence[Path]) -> None:
        if files:
            self._identify(_Request(list(files)))

    def open_at_launch(
        self, files: list[Path], reading: Reading, wanted: dict[str, Any], then: Callable[[], None]
    ) -> None:
        """The flags have said how to read them, so there is no preview unless it is needed."""
        self._identify(_Request(files, reading, wanted, then, preview=False))

    def preview_again(self) -> None:
        source = self._session.run.source if self._session.run else None
        if source and source.reading:
            self._preview(_Request(list(source.files), source.reading))
        else:
            self._session.notified.emit(tr("This run’s text was not read from a text file."))

    def _identify(self, request: _Request) -> None:
        def route(kind: Kind) -> None:
            path = request.paths[0]
            if kind is Kind.TEXT and request.preview:
                self._preview(request)
            elif kind.is_vectors and self.attended and path.stat().st_size > LARGE_FILE:
                self._ensure_a_run()
                LimitDialog(self._window, path, partial(self._read, request)).open()
            else:
                self._read(request, None)

        def work(_: Progress) -> Kind:
            return kind_of(request.paths, request.reading)

        self._session.jobs.start("open", tr("Reading"), work, route, self._refuse)

    def _preview(self, request: _Request) -> None:
        def train(result: ReadResult, reading: Reading) -> None:
            self._use_text(
                result, replace(request, reading=reading, then=self._session.controller.play)
            )

        PreviewDialog(self._window, request.paths, request.reading, request.wanted, train).open()

    def _read(self, request: _Request, limit: int | None) -> None:
        def work(progress: Progress) -> Opened:
            opened = open_files(request.paths, request.reading, progress, limit)
            if request.wanted and not isinstance(opened, ReadResult):
                raise UserError(tr("Settings can be given only with a text. Leave them out."))
            if isinstance(opened, Vectors):  # so that the first query is as quick as the rest
                scales(opened), lexicon(opened).row(opened.words[0])
            return opened

        def use(opened: Opened) -> None:
            if isinstance(opened, ReadResult):
                self._use_text(opened, request)
            elif isinstance(opened, Snapshot):
                self._use_run(opened, request)
            else:
                self._use_vectors(opened, request)

        def refuse(error: UserError) -> None:
            self._refuse(error)
            if self.attended and isinstance(error, ColumnNeeded):
                self._preview(request)
            elif self.attended and isinstance(error, CompanionNeeded):
                choose = partial(self._read_with_companion, request, limit)
                ask(self._window, tr("Open"), str(error), (tr("Choose…"), choose))

        self._session.jobs.start("open", tr("Reading"), work, use, refuse)

    def _read_with_companion(self, request: _Request, limit: int | None) -> None:
        if words := paths.to_open(self._window, tr("Choose the file with the words")):
            self._read(replace(request, paths=[request.paths[0], words]), limit)

    def _use_text(self, result: ReadResult, request: _Request) -> None:
        def started() -> None:
            self._remember(request)
            self._show_run()
            if not request.preview and result.notices:
                self._session.notified.emit(understood(result))
            request.then()

        source = Source(result.corpus.name, files=result.files, reading=request.reading)
        start = partial(self._session.start_text, result.corpus, source, request.wanted)
        self.before_losing_run(lambda: start(then=started, failed=self._refuse))

    def _use_run(self, run: Snapshot, request: _Request) -> None:
        def started() -> None:
            self._remember(request)
            self._show_run()
            request.then()

        source = Source(request.paths[0].name, speed=_speed_for(run.corpus))
        start = partial(self._session.start, partial(Trainer.resume, run), source)
        self.before_losing_run(lambda: start(started, self._refuse, saved=True))

    def _use_vectors(self, vectors: Vectors, request: _Request) -> None:
        self._ensure_a_run()
        self._remember(request)
        self._session.controller.pause()
        files = tuple(input_paths(*request.paths[:2]))
        self._session.set_imported(Imported(request.paths[0].name, vectors, files))
        self.opened.emit("explore")
        self._session.notified.emit(" ".join(vectors.notices))
        request.then()

    def _show_run(self) -> None:
        if self._session.imported:
            self._session.set_imported(None)
        self.opened.emit("train")

    def _remember(self, request: _Request) -> None:
        self._preferences.remember([str(path.resolve()) for path in request.paths])

    def _refuse(self, error: UserError) -> None:
        self._ensure_a_run()
        self._session.complain(error)

    def _ensure_a_run(self) -> None:
        """The window is never empty, even if what it was launched with cannot be trained."""
        if self._session.run is None and "start" not in self._session.jobs.running:
            self._session.start_example("banking")


def _speed_for(corpus: Corpus) -> int | None:
    return _WATCHABLE if len(corpus) <= SMALL_TEXT else FLAT_OUT
