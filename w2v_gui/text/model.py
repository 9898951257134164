"""The text that the Text tab shows, and reading it another way."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from engine.base.errors import UserError
from engine.base.i18n import mark
from engine.base.progress import Progress, part
from engine.formats.opening import is_not_text
from engine.models import defaults
from engine.models.settings import Settings
from engine.text import ColumnNeeded, Reading, ReadResult
from engine.text.corpus import Corpus
from engine.text.documents import Documents
from engine.text.gathering import Gathered, gather
from engine.text.sources import build_corpus, gathered_from
from w2v_gui.dialogs.unsaved import UnsavedWorkPrompt
from w2v_gui.state.items import OpenText, Source, speed_for
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.session import Session, Then

_READING = Task(mark("Reading"), "the Text tab", lasting=True)


class TextTabModel(QObject):
    """Shows a reading that waits to be trained on or, if none does, the text of the run."""

    changed = Signal()

    def __init__(self, session: Session, prompt: UnsavedWorkPrompt) -> None:
        super().__init__(session)
        self.session = session
        self._prompt = prompt
        self._shown: tuple[object, ...] = ()
        session.items_changed.connect(self._follow)

    @property
    def waiting(self) -> OpenText | None:
        return self.session.open.text

    @property
    def source(self) -> Source | None:
        item = self.waiting or self.session.open.watched
        return item.source if item else None

    @property
    def corpus(self) -> Corpus | None:
        if self.waiting:
            return self.waiting.source.read.corpus if self.waiting.source.read else None
        run = self.session.open.watched
        return run.observer.trainer.corpus if run else None

    @property
    def reading(self) -> Reading:
        if self.waiting:
            return self.waiting.reading
        return (self.corpus.reading if self.corpus else None) or Reading()

    @property
    def gathered(self) -> Gathered | None:
        """All the documents, with any that the filter leaves out."""
        source = self.source
        if source and source.gathered:
            return source.gathered
        return gathered_from(self.corpus) if self.corpus else None

    @property
    def documents(self) -> Documents | None:
        return self.gathered.documents if self.gathered else None

    @property
    def settings(self) -> Settings | None:
        """Those that the text is, or would be, trained with."""
        run = self.session.open.watched
        if not self.waiting:
            return run.observer.trainer.schedule.settings(0) if run else None
        return defaults.choose(self.corpus, **self.waiting.source.wanted) if self.corpus else None

    def read_again(self, **changes: object) -> None:
        """A run that has not begun takes up the new reading at once."""
        source = self.source
        before = self.reading
        gathered = self.gathered
        if source is None:
            return
        reading = replace(before, **changes)  # type: ignore[arg-type]
        if source.files and (reading.encoding, reading.column) != (before.encoding, before.column):
            gathered = None
        if reading != before:
            self.read(replace(source, gathered=gathered), reading, self._train_if_unstarted)

    def read(self, source: Source, reading: Reading, then: Then) -> None:
        def work(progress: Progress) -> OpenText:
            gathered = source.gathered
            read = None
            try:
                gathered = gathered or gather(
                    source.files, reading, part(progress, 0, 2), is_not_text
                )
                read = build_corpus(gathered, reading, part(progress, 1, 2))
                defaults.check_trainable(read.corpus, defaults.choose(read.corpus, **source.wanted))
            except UserError as error:
                columns = error.columns if isinstance(error, ColumnNeeded) else ()
                return OpenText(_with(source, gathered, read), reading, str(error), columns)
            return OpenText(_with(source, gathered, read), reading)

        def done(text: OpenText) -> None:
            self.session.replace([self.waiting], text)
            then()

        self.session.jobs.start(_READING, work, done, self.session.complain)

    def train(self, then: Then = lambda: None) -> None:
        """Make the waiting reading the run."""
        text = self.waiting
        if text and text.source.read and not text.problem:
            corpus = text.source.read.corpus
            source = text.source
            refuse = partial(self._refuse, text)
            start = partial(
                self.session.start_text,
                corpus,
                source,
                dict(source.wanted),
                then=then,
                failed=refuse,
            )
            self._prompt.before_losing_own(start)
        elif not text:
            then()

    def forget(self) -> None:
        self.session.jobs.cancel(_READING)
        self.session.replace([self.waiting])

    def _train_if_unstarted(self) -> None:
        run = self.session.open.watched
        if run and not run.cursor and not run.for_lesson:
            self.train()

    def _refuse(self, text: OpenText, error: UserError) -> None:
        self.session.replace([self.waiting], replace(text, problem=str(error)))

    def _follow(self) -> None:
        shown = self.waiting, self.corpus, self.settings
        if shown != self._shown:
            if shown[1:2] != self._shown[1:2]:
                self.session.view.passage = None
            self._shown = shown
            self.changed.emit()


def _with(source: Source, gathered: Gathered | None, read: ReadResult | None) -> Source:
    speed = speed_for(read.corpus) if read and not source.example else source.speed
    name = gathered.name if gathered and source.files else source.name
    return replace(source, name=name, gathered=gathered, read=read, speed=speed)
