"""The vectors that the Explore tab is asking about, and the latest answer."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.analysis.groups import Groups, find_groups
from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.training.history import Snapshot
from engine.vectors.query import Neighbours, ask
from engine.vectors.table import WordVectors, with_chosen_matrix
from w2v_gui.state.explore import ExploreState
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.poller import SnapshotPoller
from w2v_gui.threads.session import Session

T = TypeVar("T")
NEIGHBOURS = 1000


class ExploreModel(QObject):
    """The cards read their choices from `state`, and write them there."""

    replaced = Signal()  # another state, or other words altogether
    changed = Signal()  # that, or only other numbers
    answered = Signal()
    arranged = Signal()  # what the map is to show of the lists, axes or groups has changed
    page_asked = Signal(str)

    def __init__(self, session: Session, tab: QWidget) -> None:
        super().__init__(tab)
        self.session = session
        self.state = ExploreState()
        self.vectors: WordVectors | None = None
        self.run: Snapshot | None = None  # None for imported vectors
        self.answer: Neighbours | None = None
        self.lit_group: int | None = None
        self._groups: tuple[WordVectors, int, Groups] | None = None
        self.problem = ""  # why there is no answer
        self.poller = SnapshotPoller(session, tab)
        self.poller.changed.connect(self._follow)
        session.items_changed.connect(self.choose)

    @property
    def whole(self) -> WordVectors | None:
        """V, with U if there is one."""
        if imported := self.session.open.imported:
            return imported.vectors
        return self.poller.run.vectors if self.poller.run else None

    def work(
        self,
        asker: object,
        label: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[UserError], object],
    ) -> None:
        """A job that is redone as training goes on. The next snapshot waits for it."""
        self.session.jobs.start(self.task(asker, label), work, done, failed)

    def task(self, asker: object, label: str) -> Task:
        return Task(label, asker, group=self.poller)

    @property
    def on_map(self) -> Neighbours | None:
        """What the question beside the map marks on it: the nearest words, or Why's two."""
        if self.state.page == "why" and self.answer and self.vectors is not None:
            a, b = (self.vectors.lexicon.row(word) for word in self.pair)
            if a is not None and b is not None:
                return replace(self.answer, inputs=(a,), rows=np.array([b]))
        return self.answer if self.state.page == "near" else None

    @property
    def pair(self) -> list[str]:
        """The words that Why is about. Unless they are typed, the query and its nearest word."""
        if self.state.pair or not self.answer:
            return self.state.pair or ["", ""]
        first = self.answer.terms[0].word
        return [first, next((word for word in self.answer.words if word != first), "")]

    def groups_of(self, vectors: WordVectors, count: int) -> Groups:
        """For a job to call. The map and the Groups card share the result."""
        known = self._groups
        if not (known and known[0] is vectors and known[1] == count):
            known = self._groups = vectors, count, find_groups(vectors, count or None)
        return known[2]

    def _follow(self) -> None:
        if not self.session.open.imported:
            self.choose()

    def choose(self, matrix: str = "") -> None:
        item = self.session.open.explored
        whole = self.whole
        run = None if self.session.open.imported else self.poller.run
        if item is None or whole is None or (run and not self.poller.is_current):
            return
        state = item.explore
        state.matrix = "V" if whole.outside is None else matrix or state.matrix

        def take(vectors: WordVectors) -> None:
            same = (
                state is self.state
                and self.vectors is not None
                and self.vectors.words == vectors.words
            )
            self.vectors = vectors
            self.run = run
            self.state = state
            if not same:
                self.answer = self.lit_group = None
                first = vectors.words[min(len(vectors) // 10, 500)]
                usual = self.session.controller.focus.query if run else first
                state.query = state.query or usual or first
                self.replaced.emit()
            self.changed.emit()
            self.ask(state.query)

        chosen = state.matrix
        label = mark("Reading the run")
        self.work(self, label, lambda _: with_chosen_matrix(whole, chosen), take, self._refuse)

    def ask(self, query: str) -> None:
        state = self.state
        vectors = self.vectors
        keep = self.state.keep_inputs
        if query != state.query:
            state.query = query
            state.pair = []
        if vectors is None:
            return

        def take(answer: Neighbours) -> None:
            self.answer = answer
            self.problem = ""
            self.answered.emit()

        def work(_: Progress) -> Neighbours:
            return ask(vectors, query, top=NEIGHBOURS, keep_inputs=keep)

        self.work(self, mark("Searching"), work, take, self._refuse)

    def _refuse(self, error: UserError) -> None:
        self.answer = None
        self.problem = str(error)
        self.answered.emit()


def needs_a_run() -> str:
    return tr("This needs a run, with its text. The open file holds vectors only.")
