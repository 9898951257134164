"""What is open, and the work of starting, changing, keeping and swapping runs."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from copy import deepcopy
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from engine.base.atomic import check_output
from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.models import defaults
from engine.models.settings import Settings
from engine.text.corpus import Corpus
from engine.text.examples import EXAMPLES
from engine.training.history import Repeats, Snapshot
from engine.training.repeats import must_resample, train_repeats
from engine.training.trainer import Trainer
from engine.watch.observer import Observer
from w2v_gui.state.explore import ExploreState
from w2v_gui.state.items import (
    Item,
    KeptRun,
    LiveRun,
    OpenItems,
    OpenRun,
    OpenText,
    OpenVectors,
    Source,
)
from w2v_gui.state.view import ViewState
from w2v_gui.threads.controller import Controller
from w2v_gui.threads.jobs import Jobs, Task

STARTING = Task(mark("Preparing the run"), lasting=True)
KEEPING = Task(mark("Keeping the run"), lasting=True)
FINISHING = Task(mark("Finishing the kept run"), lasting=True)
REPEATING = Task(mark("Training the repeats"), lasting=True)
_FINISHING_NEWS = 1.0  # seconds between snapshots of a kept run that is being finished

Then = Callable[[], object]


class Session(QObject):
    """All that outlives the widgets: the open items, the view, the worker and the jobs."""

    items_changed = Signal()
    settings_edited = Signal()  # `view.edits`, by something other than the form
    passages_asked = Signal()  # `view.sought` or `view.passage` is to be shown in the Text tab
    step_asked = Signal()  # the run is going to a step that is to be seen in the Train tab
    notified = Signal(str)
    failed = Signal(str)
    change_refused = Signal(str)
    _kept_advanced = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.controller = Controller(self)
        self.jobs = Jobs(self)
        self.open = OpenItems()
        self.view = ViewState()
        self.edition = 0  # rises when the watched run changes without moving
        self._numbers = count(1)
        self._turn = threading.Lock()  # so that of two saves to one file, the later one stands
        self.controller.shown.connect(self._note_progress)
        self.controller.failed.connect(self.failed)
        self._kept_advanced.connect(self._advance_kept, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return self.controller.still and not self.jobs.running

    def close(self) -> None:
        self.controller.close()
        self.jobs.close()

    def complain(self, error: UserError) -> None:
        self.failed.emit(str(error))

    def replace(self, old: list[Any], *new: Item) -> None:
        if any(isinstance(item, KeptRun) for item in old):
            self.jobs.cancel(FINISHING)
        self.open.replace(old, *new)
        self.items_changed.emit()

    def show_in_text(self, sought: str, passage: int | None = None) -> None:
        self.view.sought = sought
        self.view.passage = passage
        self.passages_asked.emit()

    def show_step(self, cursor: int) -> None:
        self.controller.seek(cursor)
        self.step_asked.emit()

    def edit_settings(self, **edits: Any) -> None:
        self.view.edits |= edits
        self.settings_edited.emit()

    def save(
        self,
        targets: list[Path],
        write: Callable[[Progress], object],
        then: Callable[[], object] = lambda: None,
        failed: Callable[[UserError], None] | None = None,
    ) -> None:
        """Write in a job that closing the window waits for. No input is overwritten."""
        inputs = [path for run in self.open.all(OpenRun) for path in run.source.files]
        inputs += [path for item in self.open.all(OpenVectors) for path in item.files]

        def work(progress: Progress) -> None:
            for target in targets:
                check_output(target, inputs)
            with self._turn:
                write(progress)

        def done(_: None) -> None:
            self.announce(*targets)
            then()

        task = Task(mark("Saving"), targets[0], lasting=True, awaited=True)
        self.jobs.start(task, work, done, failed or self.complain)

    def announce(self, *saved: Path, more: str = "") -> None:
        names = ", ".join(map(str, saved))
        self.notified.emit(f"{tr('Saved {names}.').format(names=names)} {more}".strip())

    def snapshot_of(self, run: OpenRun, furthest: bool = False) -> Future[Snapshot]:
        """Wait for it in a job. A run that waits for a lesson is still read on the worker."""
        if isinstance(run, LiveRun):
            return self.controller.inspect(lambda _: run.observer.trainer.snapshot(furthest))
        assert isinstance(run, KeptRun)
        ready: Future[Snapshot] = Future()
        ready.set_result(run.snapshot)
        return ready

    def prepare(self, trainer: Trainer, progress: Progress) -> Observer:
        """Make a run ready to be watched. This is slow, so it is for a job to call."""
        observer = Observer(trainer, next(self._numbers), progress)
        trainer.prepare()
        return observer

    def adopt(self, observer: Observer, source: Source | None, for_lesson: bool = False) -> LiveRun:
        """Watch a prepared run. Without a `source`, its text is that of the last one."""
        trainer = observer.trainer
        controller = self.controller
        last = self.open.watched
        done: dict[str, Any] = {
            "observer": observer,
            "cursor": trainer.cursor,
            "seconds": trainer.seconds,
        }
        if last and not last.for_lesson:
            last.query = controller.focus.query
            last.speed = controller.speed
        if source is None and last:
            run = LiveRun(
                source=last.source, explore=last.explore, for_lesson=last.for_lesson, **done
            )
        else:
            run = LiveRun(
                source=source or Source(trainer.corpus.name),
                for_lesson=for_lesson,
                explore=ExploreState.restored(deepcopy(trainer.notes.get("explore"))),
                **done,
            )
        old: list[Item] = [r for r in self.open.all(LiveRun) if r.for_lesson or not run.for_lesson]
        if source and last and not for_lesson:  # the first run only fills an empty window
            old += self.open.all(OpenVectors)
        if source and last:
            old += self.open.all(OpenText)
        self.jobs.cancel(REPEATING)
        eager = controller.playing and not source  # Play was pressed in the meantime
        if source:
            controller.set_speed(source.speed)
        controller.adopt(observer, (source.word or _interesting_word(trainer)) if source else None)
        self.replace(old, run)
        if eager:
            controller.play()
        return run

    def start(
        self,
        make: Callable[[], Trainer],
        source: Source | None = None,
        then: Then = lambda: None,
        failed: Callable[[UserError], object] | None = None,
        for_lesson: bool = False,
    ) -> None:
        """Replace the run once the new one is ready, so that a start that fails costs nothing."""

        def adopt(observer: Observer) -> None:
            self.adopt(observer, source, for_lesson)
            then()

        self.controller.pause()
        failed = failed or self.complain
        self.jobs.start(STARTING, lambda progress: self.prepare(make(), progress), adopt, failed)

    def start_example(
        self, name: str, wanted: dict[str, Any] | None = None, **options: Any
    ) -> None:
        example = EXAMPLES[name]
        settings = {**example.settings, **(wanted or {})}
        self.start_text(example.corpus(), Source.of_example(name), settings, **options)

    def start_text(
        self, corpus: Corpus, source: Source, wanted: dict[str, Any], **options: Any
    ) -> None:
        source = replace(source, wanted=wanted)
        self.start(
            lambda: Trainer.start(corpus, defaults.choose(corpus, **wanted)), source, **options
        )

    def change(self, settings: Settings, fork: bool, then: Then = lambda: None) -> None:
        """Run the same text with other settings, from the start or from this step."""
        assert self.controller.frame
        corpus = self.controller.frame.corpus
        before = self.controller.frame.settings
        settings = defaults.choose(corpus, **vars(settings))
        self.controller.pause()
        moment = self.controller.snapshot() if fork else None

        def make() -> Trainer:
            if moment is None:
                return Trainer.start(corpus, settings)
            trainer = Trainer.resume(moment.result())
            trainer.fork(settings)
            return trainer

        def started() -> None:
            if run := self.open.watched:  # so that another reading of the text keeps these too
                changes = {name: getattr(settings, name) for name in settings.differences(before)}
                run.source = replace(run.source, wanted={**run.source.wanted, **changes})
            then()

        self.start(make, then=started, failed=lambda error: self.change_refused.emit(str(error)))

    @property
    def can_keep_unasked(self) -> bool:
        """Whether keeping this run would replace none that the user wants."""
        kept = self.open.kept
        run = self.open.watched
        if kept is None or not run:
            return True
        return (kept.saves is run.saves or not kept.chosen) and not self.open.at_risk([kept])

    def keep(self, chosen: bool = True) -> None:
        """Set this run aside for the Compare tab, in place of the one that was."""
        if not (run := self.open.watched):
            return
        kept = self.open.kept
        moment = self.snapshot_of(run, furthest=True)
        chosen = chosen or bool(kept and kept.chosen and kept.saves is run.saves)

        def take(snapshot: Snapshot) -> None:
            self.replace([self.open.kept], _kept(run, snapshot, chosen))

        self.jobs.start(KEEPING, lambda _: moment.result(), take, self.complain)

    def swap(self) -> None:
        """Go back to the kept run, and keep the current one in its place."""
        kept = self.open.kept
        run = self.open.watched
        if not (kept and run):
            return
        self.jobs.cancel(FINISHING)
        self.controller.pause()
        current = self.snapshot_of(run, furthest=True)

        def prepare(progress: Progress) -> tuple[Observer, Snapshot]:
            return self.prepare(Trainer.resume(kept.snapshot), progress), current.result()

        def swapped(both: tuple[Observer, Snapshot]) -> None:
            resumed = self.adopt(both[0], kept.source, run.for_lesson)
            resumed.saves = kept.saves
            resumed.explore = kept.explore
            self.replace([kept], _kept(run, both[1], chosen=True))

        self.jobs.start(STARTING, prepare, swapped, self.complain)

    def finish_kept(self) -> None:
        """Train the kept run to its end. What is done counts, even if the rest is cancelled."""
        if not (kept := self.open.kept):
            return

        def train(progress: Progress) -> Snapshot:
            trainer = Trainer.resume(kept.snapshot)
            due = time.monotonic() + _FINISHING_NEWS

            def report(fraction: float) -> None:
                nonlocal due
                progress(fraction)
                if time.monotonic() > due:
                    self._kept_advanced.emit(kept, trainer.snapshot())
                    due = time.monotonic() + _FINISHING_NEWS

            trainer.train(progress=report)
            return trainer.snapshot()

        self.jobs.start(FINISHING, train, lambda run: self._advance_kept(kept, run), self.complain)

    def _advance_kept(self, kept: KeptRun, run: Snapshot) -> None:
        kept.seconds += run.now.seconds - kept.snapshot.now.seconds
        kept.snapshot = run
        kept.cursor = run.now.cursor
        self.items_changed.emit()

    def repeat(self, count: int, resample: bool) -> None:
        """Train further seeds of the watched run, up to the moment on the screen."""
        if not (run := self.open.watched):
            return
        self.controller.pause()
        trainer = run.observer.trainer
        moment = self.snapshot_of(run)
        began = time.monotonic()

        def train(progress: Progress) -> Repeats | None:
            if count == 1:
                return None
            drawn = resample or must_resample(moment.result().settings)
            return train_repeats(moment.result(), count, drawn, progress, trainer.repeats)

        def take(repeats: Repeats | None) -> None:
            def attach(_: Observer) -> None:
                trainer.repeats = repeats
                trainer.wanted_repeats = (count, resample)

            self.controller.inspect(attach)
            run.repeat_seconds = (run.repeat_seconds + time.monotonic() - began) * (count > 1)
            self.edition += 1

        self.jobs.start(REPEATING, train, take, self.complain)

    def leave_lesson(self) -> None:
        """Go back to the user's own run, which has waited whole."""
        self.jobs.cancel(STARTING)
        run = self.open.watched
        own = self.open.own
        if run and own and run.for_lesson:
            self.controller.adopt(own.observer, own.query)
            self.controller.set_speed(own.speed)
            self.replace([run])

    def _note_progress(self) -> None:
        frame = self.controller.frame
        run = self.open.watched
        if run and frame and frame.run == run.observer.run and frame.cursor > run.cursor:
            run.cursor = frame.cursor
            run.seconds = max(run.seconds, frame.seconds)


def _kept(run: LiveRun, snapshot: Snapshot, chosen: bool) -> KeptRun:
    return KeptRun(
        source=run.source,
        cursor=snapshot.now.cursor,
        seconds=max(run.seconds, snapshot.now.seconds),
        saves=run.saves,
        explore=deepcopy(run.explore),
        repeat_seconds=run.repeat_seconds,
        snapshot=snapshot,
        chosen=chosen,
    )


def _interesting_word(trainer: Trainer) -> str:
    """A word that is common enough to be learned well, and past the likes of “the” and “of”."""
    words = trainer.corpus.words[: trainer.model.size]
    first = min(len(words) // 10, 60)
    return max(words[first : first + 10], key=len)
