"""What is open: the run, a run kept for comparison, and imported vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from engine import defaults
from engine.corpus import Corpus
from engine.errors import UserError
from engine.examples import EXAMPLES
from engine.history import Snapshot
from engine.i18n import tr
from engine.progress import Progress
from engine.settings import Settings
from engine.text import Reading
from engine.trainer import Trainer
from engine.vectors import Vectors
from engine.watch.frame import Observer
from w2v_gui.controller import FLAT_OUT, Controller
from w2v_gui.jobs import Jobs

WORTH_KEEPING = 8.0  # seconds of training that are not thrown away without asking


@dataclass(frozen=True)
class Source:
    """Where a run's text came from, and how to show it at first."""

    name: str
    word: str | None = None  # for the nearest words; None for a common one
    speed: int | None = FLAT_OUT
    example: str = ""  # its key, if it is one
    files: tuple[Path, ...] = ()
    reading: Reading | None = None  # how `files` were read, if they are text

    @classmethod
    def of_example(cls, name: str) -> "Source":
        example = EXAMPLES[name]
        return cls(example.title, example.word, example.steps_per_second, name)

    @property
    def title(self) -> str:
        return tr(self.name) if self.example else self.name


@dataclass(frozen=True)
class Imported:
    name: str
    vectors: Vectors
    files: tuple[Path, ...]

    @property
    def description(self) -> str:
        words, dim = self.vectors.matrix.shape
        text = tr("{name}. Words: {words:,}. Dimensions: {dim:,}.")
        return text.format(name=self.name, words=words, dim=dim)


@dataclass
class Holding:
    """A run, and what is known of it beyond its frames."""

    observer: Observer
    source: Source
    seconds: float = 0.0  # the most training time that it has had
    saved_seconds: float = 0.0


@dataclass
class Kept:
    """A run that is set aside for comparison."""

    run: Snapshot
    source: Source
    number: int  # of the run that it was taken from
    chosen: bool  # by the user, and not just left over from a change of settings
    unsaved_seconds: float


class Session(QObject):
    kept_changed = Signal()
    imported_changed = Signal()
    notified = Signal(str)
    failed = Signal(str)
    change_refused = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.controller, self.jobs = Controller(self), Jobs(self)
        self.run: Holding | None = None
        self.parked: tuple[Holding, str, int | None] | None = None  # with its query and speed
        self.kept: Kept | None = None
        self.imported: Imported | None = None
        self._numbers = count(1)
        self.controller.shown.connect(self._count_time)
        self.controller.failed.connect(self.failed)

    @property
    def idle(self) -> bool:
        return self.controller.still and not self.jobs.running

    @property
    def _number(self) -> int:
        return self.run.observer.run if self.run else 0

    def unsaved_seconds(self) -> float:
        """Training time that would be lost with the user's own run."""
        run = self.parked[0] if self.parked else self.run
        return run.seconds - run.saved_seconds if run else 0.0

    def close(self) -> None:
        self.controller.close()
        self.jobs.close()

    def complain(self, error: UserError) -> None:
        self.failed.emit(str(error))

    def start_example(
        self, name: str, wanted: dict[str, Any] | None = None, **options: Any
    ) -> None:
        example = EXAMPLES[name]
        settings = {**example.settings, **(wanted or {})}
        self.start_text(example.corpus(), Source.of_example(name), settings, **options)

    def start_text(
        self, corpus: Corpus, source: Source, wanted: dict[str, Any], **options: Any
    ) -> None:
        self.start(lambda: Trainer(corpus, defaults.choose(corpus, **wanted)), source, **options)

    def start(
        self,
        make: Callable[[], Trainer],
        source: Source | None = None,
        then: Callable[[], None] = lambda: None,
        failed: Callable[[UserError], None] | None = None,
        saved: bool = False,
    ) -> None:
        """Replace the run, once the new one is ready. Without a `source`, the text stays."""
        number = next(self._numbers)

        def prepare(progress: Progress) -> Observer:
            observer = Observer(make(), number, progress)
            observer.trainer.prepare()
            return observer

        def adopt(observer: Observer) -> None:
            trainer, query = observer.trainer, None
            if source:
                query = source.word or _interesting_word(trainer)
                self.controller.set_speed(source.speed)
            origin = source or (self.run.source if self.run else Source(trainer.corpus.name))
            self.run = Holding(observer, origin, trainer.seconds, trainer.seconds * saved)
            eager = self.controller.playing and not source  # Play was pressed in the meantime
            self.controller.adopt(observer, query)
            if eager:
                self.controller.play()
            then()

        self.controller.pause()
        self.jobs.start("start", tr("Preparing the run"), prepare, adopt, failed or self.complain)

    def change(
        self, settings: Settings, fork: bool, then: Callable[[], None] = lambda: None
    ) -> None:
        """Run the same text with other settings, from the start or from this step."""
        assert self.controller.frame
        corpus = self.controller.frame.corpus
        settings = defaults.choose(corpus, **vars(settings))
        self.controller.pause()
        moment = self.controller.snapshot() if fork else None

        def make() -> Trainer:
            if moment is None:
                return Trainer(corpus, settings)
            trainer = Trainer.resume(moment.result())
            trainer.fork(settings)
            return trainer

        self.start(make, then=then, failed=lambda error: self.change_refused.emit(str(error)))

    def unsaved_kept_seconds(self) -> float:
        """Training time that only the kept run holds."""
        own = self.parked[0].observer.run if self.parked else self._number
        return self.kept.unsaved_seconds if self.kept and self.kept.number != own else 0.0

    @property
    def can_keep_unasked(self) -> bool:
        """Whether keeping this run would replace none that the user wants."""
        if self.kept is None or self.kept.number == self._number:
            return True
        return not self.kept.chosen and self.unsaved_kept_seconds() < WORTH_KEEPING

    def keep(self, chosen: bool = True) -> None:
        """Set this run aside for the Compare tab."""
        if not (holding := self.run):
            return
        number, run = self._number, self.controller.snapshot(furthest=True)
        chosen = chosen or bool(self.kept and self.kept.chosen and self.kept.number == number)

        def take(snapshot: Snapshot) -> None:
            unsaved = snapshot.now.seconds - holding.saved_seconds
            self.set_kept(Kept(snapshot, holding.source, number, chosen, unsaved))

        self.jobs.start("keep", tr("Keeping the run"), lambda _: run.result(), take, self.complain)

    def swap(self) -> None:
        """Go back to the kept run, and keep the current one in its place."""
        if not (kept := self.kept):
            return
        self.controller.pause()
        holding, number, current = self.run, self._number, self.controller.snapshot(furthest=True)

        def make() -> Trainer:
            current.result()  # so that it is there for `swapped`
            return Trainer.resume(kept.run)

        def swapped() -> None:
            assert holding and self.run
            self.run.saved_seconds = self.run.seconds - kept.unsaved_seconds
            unsaved = holding.seconds - holding.saved_seconds
            self.set_kept(Kept(current.result(), holding.source, number, True, unsaved))

        self.start(make, kept.source, swapped)

    def set_kept(self, kept: Kept | None) -> None:
        self.kept = kept
        self.kept_changed.emit()

    def set_imported(self, imported: Imported | None) -> None:
        self.imported = imported
        self.imported_changed.emit()

    def park(self) -> None:
        """Put the user's run aside, whole, while a lesson has the views."""
        if self.run and not self.parked:
            self.controller.pause()
            self.parked = self.run, self.controller.focus.query, self.controller.speed

    def unpark(self) -> None:
        if self.parked:
            self.jobs.cancel("start")
            (self.run, query, speed), self.parked = self.parked, None
            self.controller.adopt(self.run.observer, query)
            self.controller.set_speed(speed)

    def _count_time(self) -> None:
        frame = self.controller.frame
        if self.run and frame and frame.run == self._number:
            self.run.seconds = max(self.run.seconds, frame.seconds)


def _interesting_word(trainer: Trainer) -> str:
    """A word that is common enough to be learned well, and past the likes of “the” and “of”."""
    words = trainer.corpus.words[: trainer.size]
    first = min(len(words) // 10, 60)
    return max(words[first : first + 10], key=len)
