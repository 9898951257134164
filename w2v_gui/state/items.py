"""The list of what is open: runs and vectors, and how much of each is not saved."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from engine.base.i18n import tr
from engine.models.sizes import SMALL_TEXT
from engine.text import Reading, ReadResult
from engine.text.corpus import Corpus
from engine.text.examples import EXAMPLES
from engine.text.gathering import Gathered
from engine.training.history import Snapshot
from engine.vectors.table import WordVectors
from engine.watch.observer import Observer
from w2v_gui.state.explore import ExploreState

WORTH_KEEPING = 8.0  # seconds of training that are not thrown away without asking
FLAT_OUT = None  # as a speed
_WATCHABLE = 5  # steps a second


def speed_for(corpus: Corpus) -> int | None:
    return _WATCHABLE if len(corpus) <= SMALL_TEXT else FLAT_OUT


@dataclass(frozen=True)
class Source:
    """Where a run's text came from, and how to show it at first."""

    name: str
    word: str | None = None  # for the nearest words; None for a common one
    speed: int | None = FLAT_OUT
    example: str = ""  # its key, if it is one
    files: tuple[Path, ...] = ()
    gathered: Gathered | None = None  # its documents, unless it came with a saved run
    read: ReadResult | None = None  # and how they were understood
    wanted: Mapping[str, Any] = field(default_factory=dict)  # the settings that were not left open

    @classmethod
    def of_example(cls, name: str) -> "Source":
        example = EXAMPLES[name]
        return cls(example.title, example.word, example.steps_per_second, name)

    @property
    def title(self) -> str:
        return tr(self.name) if self.example else self.name


@dataclass(eq=False)
class Saves:
    """The files that hold a run. A run shares this with the copy of it that is kept."""

    cursors: dict[Path, int] = field(default_factory=dict)  # how far each file has it trained
    overwritten: bool = False  # whether a later save has taken one of them away


@dataclass(eq=False, kw_only=True)
class OpenRun:
    """A run, and what is known of it beyond its frames."""

    source: Source
    cursor: int  # the furthest that it has been trained
    seconds: float  # and how long that took
    repeat_seconds: float = 0.0  # spent on repeats since it was last saved
    saves: Saves = field(default_factory=Saves)
    explore: ExploreState = field(default_factory=ExploreState)
    number: int = field(default_factory=count().__next__)  # names it without keeping it alive


def notes_of(run: OpenRun) -> dict[str, Any]:
    """What is saved with a run. It may be shared, so it holds no path on this machine."""
    return {"explore": asdict(replace(run.explore, scored_on=""))}


@dataclass(eq=False, kw_only=True)
class LiveRun(OpenRun):
    """One that can move. Only the worker may touch what is inside `observer`."""

    observer: Observer
    for_lesson: bool = False
    query: str = ""  # and `speed`: as they were when a lesson took over
    speed: int | None = FLAT_OUT


@dataclass(eq=False, kw_only=True)
class KeptRun(OpenRun):
    """One that is set aside for comparison."""

    snapshot: Snapshot
    chosen: bool  # by the user, and not just left over from a change of settings


@dataclass(eq=False)
class OpenVectors:
    """Vectors from a file, with no run behind them."""

    name: str
    vectors: WordVectors
    files: tuple[Path, ...]
    explore: ExploreState = field(default_factory=ExploreState)

    @property
    def description(self) -> str:
        words, dim = self.vectors.matrix.shape
        text = tr("{name}. Words: {words:,}. Dimensions: {dim:,}.")
        return text.format(name=self.name, words=words, dim=dim)


@dataclass(frozen=True, eq=False)
class OpenText:
    """A reading of some text that no run has taken up yet."""

    source: Source  # its `read` is None if the reading was refused
    reading: Reading
    problem: str = ""
    columns: tuple[str, ...] = ()  # to choose from, if that is the problem


Item = OpenRun | OpenVectors | OpenText
T = TypeVar("T", bound=Item)


class OpenItems:
    """Oldest first. The window shows the newest of each kind."""

    def __init__(self) -> None:
        self.items: list[Item] = []

    def all(self, kind: type[T]) -> list[T]:
        return [item for item in self.items if isinstance(item, kind)]

    def newest(self, kind: type[T]) -> T | None:
        return next(reversed(self.all(kind)), None)

    @property
    def watched(self) -> LiveRun | None:
        """The run that the worker has: a lesson's, or else the user's own."""
        return self.newest(LiveRun)

    @property
    def own(self) -> LiveRun | None:
        return next((run for run in self.all(LiveRun) if not run.for_lesson), None)

    @property
    def kept(self) -> KeptRun | None:
        return self.newest(KeptRun)

    @property
    def imported(self) -> OpenVectors | None:
        return self.newest(OpenVectors)

    @property
    def text(self) -> OpenText | None:
        return self.newest(OpenText)

    @property
    def explored(self) -> LiveRun | OpenVectors | None:
        return self.imported or self.watched

    def replace(self, old: Iterable[Item | None], *new: Item) -> None:
        leaving = list(old)
        self.items = [*(item for item in self.items if item not in leaving), *new]

    def note_save(self, run: OpenRun, path: Path, cursor: int) -> None:
        """The file now holds this run up to `cursor`, and nothing that it held before."""
        for saves in {other.saves for other in self.all(OpenRun)} | {run.saves}:
            held = saves.cursors.pop(path, 0)
            saves.overwritten |= held > (cursor if saves is run.saves else 0)
        run.saves.cursors[path] = cursor
        run.repeat_seconds *= cursor < run.cursor

    def unsaved_seconds(self, run: OpenRun, leaving: Iterable[Item] = ()) -> float:
        """The training time that would be lost with this run, if those `leaving` go too."""
        gone = [run, *leaving]
        copies = [o.cursor for o in self.all(OpenRun) if o.saves is run.saves and o not in gone]
        safe = max([0, *run.saves.cursors.values(), *copies])
        return run.repeat_seconds + (
            run.seconds * (1 - safe / run.cursor) if safe < run.cursor else 0.0
        )

    def at_risk(self, leaving: Iterable[Item | None]) -> list[OpenRun]:
        """Those among them that must not be lost unasked. Of two copies, the further one."""
        going = [item for item in leaving if isinstance(item, OpenRun)]
        going.sort(key=lambda run: run.cursor)
        return [
            run
            for index, run in reversed(list(enumerate(going)))
            if not (isinstance(run, LiveRun) and run.for_lesson)
            and self.unsaved_seconds(run, going[:index])
            > (0 if run.saves.overwritten else WORTH_KEEPING)
        ]
