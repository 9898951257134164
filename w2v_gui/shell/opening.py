"""One Open for everything. A request goes down to one job, and what it made comes back."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.base.progress import Progress, part
from engine.formats.format import WordsNeeded
from engine.formats.opening import Inputs
from engine.models import defaults
from engine.text import ColumnNeeded, Reading
from engine.text.corpus import Corpus
from engine.text.decoding import EncodingNeeded
from engine.training.advice import understood
from engine.training.history import Snapshot
from engine.training.trainer import Trainer
from engine.vectors.table import WordVectors
from engine.watch.observer import Observer
from w2v_gui.dialogs import paths
from w2v_gui.dialogs.base import ask
from w2v_gui.dialogs.small import LimitDialog
from w2v_gui.dialogs.typing import TypingDialog
from w2v_gui.dialogs.unsaved import UnsavedWorkPrompt
from w2v_gui.state.explore import ExploreState
from w2v_gui.state.items import OpenText, OpenVectors, Source, speed_for
from w2v_gui.state.preferences import Preferences
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.session import STARTING, Session, Then

OPENING = Task(mark("Reading"), lasting=True)
LARGE_FILE = 50_000_000  # bytes of vectors from which "first N words" is offered


@dataclass(frozen=True)
class Request:
    """Files to open, with the answers so far to any questions about them."""

    paths: Sequence[Path]
    reading: Reading = field(default_factory=Reading)
    wanted: dict[str, Any] = field(default_factory=dict)
    then: Then = lambda: None
    tab: str = "train"  # on which a text is shown
    limit: int | None = None
    limit_asked: bool = False
    explore: ExploreState = field(default_factory=ExploreState)  # for vectors


@dataclass(frozen=True)
class _ReadyRun:
    observer: Observer
    source: Source
    tab: str = "train"
    saved_in: Path | None = None
    notice: str = ""


class _Untrainable(UserError):
    """The text was read, and other options may make a run of it."""

    def __init__(self, why: UserError, source: Source) -> None:
        super().__init__(why)
        self.source = source


class _LimitFirst(UserError):
    pass


class Opener(QObject):
    """Opens files, examples and typed text."""

    opened = Signal(str)  # with the tab that shows it

    def __init__(
        self, window: QWidget, session: Session, prompt: UnsavedWorkPrompt, preferences: Preferences
    ) -> None:
        super().__init__(window)
        self.attended = True  # whether there is anyone to ask
        self._window = window
        self._session = session
        self._prompt = prompt
        self._preferences = preferences
        self._typed = ""

    def start_example(self, name: str) -> None:
        start = partial(self._session.start_example, name, then=partial(self.opened.emit, "train"))
        self._prompt.before_losing_own(start)

    def start_first_example(self, name: str, wanted: dict[str, Any], then: Then) -> None:
        self._session.start_example(name, wanted, then=then, failed=self._refuse)

    def type_text(self, text: str = "") -> None:
        def use(corpus: Corpus, typed: str) -> None:
            self._typed = typed
            source = Source(corpus.name, speed=speed_for(corpus))
            show = partial(self.opened.emit, "train")
            self._prompt.before_losing_own(
                partial(self._session.start_text, corpus, source, {}, then=show)
            )

        TypingDialog(self._window, text or self._typed, use).open()

    def choose_files(self) -> None:
        self.open_files(paths.several_to_open(self._window, tr("Open text, a run or vectors")))

    def choose_folder(self) -> None:
        self.open_files(paths.folder_to_open(self._window, tr("Open a folder of texts")))

    def open_files(self, files: Sequence[Path]) -> None:
        if files:
            self.open(Request(files, tab="text"))

    def open(self, request: Request) -> None:
        work = partial(self._load, request)
        arrive = partial(self._arrive, request)
        self._session.jobs.start(OPENING, work, arrive, partial(self._ask, request))

    def _load(self, request: Request, progress: Progress) -> _ReadyRun | OpenVectors:
        """All the slow work, on the job's thread."""
        inputs = Inputs.of(request.paths, request.reading)
        path = inputs.paths[0]
        if request.wanted and inputs.found:
            raise UserError(tr("Settings can be given only with a text. Leave them out."))
        large = inputs.holds_vectors and path.stat().st_size > LARGE_FILE
        if large and self.attended and not request.limit_asked:
            raise _LimitFirst
        reading = progress if inputs.holds_vectors else part(progress, 0, 2)
        read = inputs.read(reading, request.limit)
        if isinstance(read, WordVectors):
            read.scales, read.lexicon.row(read.words[0])  # so that the first query is quick too
            return OpenVectors(path.name, read, inputs.paths, request.explore)
        prepare = partial(self._session.prepare, progress=part(progress, 1, 2))
        if isinstance(read, Snapshot):
            source = Source(path.name, speed=speed_for(read.corpus))
            return _ReadyRun(prepare(Trainer.resume(read)), source, saved_in=path.resolve())
        corpus = read.corpus
        files = tuple(request.paths)
        source = Source(
            corpus.name, None, speed_for(corpus), "", files, read.gathered, read, request.wanted
        )
        try:
            trainer = Trainer.start(corpus, defaults.choose(corpus, **request.wanted))
        except UserError as error:
            raise _Untrainable(error, source) from error
        notice = understood(read) if read.notices and request.tab != "text" else ""
        return _ReadyRun(prepare(trainer), source, request.tab, notice=notice)

    def _arrive(self, request: Request, loaded: _ReadyRun | OpenVectors) -> None:
        session = self._session

        def show(tab: str, notice: str) -> None:
            self._preferences.remember([str(path.resolve()) for path in request.paths])
            self.opened.emit(tab)
            session.notified.emit(notice)
            request.then()

        def watch(ready: _ReadyRun) -> None:
            session.jobs.cancel(STARTING)
            run = session.adopt(ready.observer, ready.source)
            if ready.saved_in:
                run.saves.cursors[ready.saved_in] = run.cursor
            show(ready.tab, ready.notice)

        if isinstance(loaded, _ReadyRun):
            self._prompt.before_losing_own(partial(watch, loaded))
        else:
            session.controller.pause()
            session.replace([session.open.imported], loaded)
            self._ensure_a_run()
            show("explore", " ".join(loaded.vectors.notices))

    def _ask(self, request: Request, error: UserError) -> None:
        """Some refusals are questions. The answer goes down again, as a fuller request."""

        def again(**answers: Any) -> None:
            self.open(replace(request, **answers))

        def choose_words() -> None:
            if words := paths.to_open(self._window, tr("Choose the file with the words")):
                again(paths=[request.paths[0], words])

        self._refuse(error)
        if not self.attended:
            return
        if isinstance(error, _Untrainable | ColumnNeeded | EncodingNeeded):
            files = tuple(request.paths)
            columns = getattr(error, "columns", ())
            source = getattr(
                error, "source", Source(files[0].name, files=files, wanted=request.wanted)
            )
            text = OpenText(source, request.reading, str(error), columns)
            self._session.replace([self._session.open.text], text)
            self._session.notified.emit("")  # the Text tab says it, beside the options that help
            self.opened.emit("text")
        elif isinstance(error, _LimitFirst):
            LimitDialog(
                self._window, request.paths[0], lambda n: again(limit=n, limit_asked=True)
            ).open()
        elif isinstance(error, WordsNeeded):
            ask(self._window, tr("Open"), str(error), (tr("Choose…"), choose_words))

    def _refuse(self, error: UserError) -> None:
        self._ensure_a_run()
        self._session.complain(error)

    def _ensure_a_run(self) -> None:
        """The window is never empty, even if what it was launched with cannot be trained."""
        if not self._session.open.watched and STARTING not in self._session.jobs.running:
            self._session.start_example("banking")
