"""The vectors that the Explore tab is asking about, and the latest answer."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.errors import UserError
from engine.explain import with_chosen_matrix
from engine.history import Snapshot
from engine.i18n import tr
from engine.progress import Progress
from engine.query import Answer, ask
from engine.vectors import Vectors
from w2v_gui.follower import Follower
from w2v_gui.session import Session

NEIGHBOURS = 20


class Subject(QObject):
    replaced = Signal()  # other words altogether
    changed = Signal()  # other words, or only other numbers
    answered = Signal()

    def __init__(self, session: Session, tab: QWidget) -> None:
        super().__init__(tab)
        self.session = session
        self.vectors: Vectors | None = None
        self.run: Snapshot | None = None  # None for imported vectors
        self.matrix, self.query, self.keep_inputs = "V", "", False
        self.first_query = ""  # in place of the usual one, for the next vectors
        self.answer: Answer | None = None
        self.problem = ""  # why there is no answer
        self.follower = Follower(session, tab, "explore live")
        self.follower.changed.connect(self._follow)
        session.imported_changed.connect(self.choose)

    @property
    def whole(self) -> Vectors | None:
        """V, with U if there is one."""
        if self.session.imported:
            return self.session.imported.vectors
        return self.follower.run.vectors if self.follower.run else None

    def work(
        self,
        key: str,
        label: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], None],
        failed: Callable[[UserError], None],
    ) -> None:
        """A job that is redone as training goes on. The next snapshot waits for it."""
        self.session.jobs.start("explore live " + key, label, work, done, failed)

    def _follow(self) -> None:
        if not self.session.imported:
            self.choose()

    def choose(self, matrix: str = "") -> None:
        self.matrix = matrix or self.matrix
        whole, run = self.whole, None if self.session.imported else self.follower.run
        if whole is None:
            return
        if whole.outside is None:
            self.matrix = "V"

        def take(vectors: Vectors) -> None:
            same_words = self.vectors is not None and self.vectors.words == vectors.words
            self.vectors, self.run = vectors, run
            if not same_words:
                self.answer = None
                first = vectors.words[min(len(vectors) // 10, 500)]
                usual = self.session.controller.focus.query if run else first
                self.query, self.first_query = self.first_query or usual, ""
                self.replaced.emit()
            self.changed.emit()
            self.ask(self.query)

        chosen, label = self.matrix, tr("Reading the run")
        self.work("matrix", label, lambda _: with_chosen_matrix(whole, chosen), take, self._refuse)

    def ask(self, query: str) -> None:
        self.query, vectors, keep = query, self.vectors, self.keep_inputs
        if vectors is None:
            return
        top = min(NEIGHBOURS, max(1, len(vectors) // 2)) if len(vectors) > 12 else NEIGHBOURS

        def take(answer: Answer) -> None:
            self.answer, self.problem = answer, ""
            self.answered.emit()

        def work(_: Progress) -> Answer:
            return ask(vectors, query, top=top, keep_inputs=keep)

        self.work("query", tr("Searching"), work, take, self._refuse)

    def _refuse(self, error: UserError) -> None:
        self.answer, self.problem = None, str(error)
        self.answered.emit()


def needs_a_run() -> str:
    return tr("This needs a run, with its text. The open file holds vectors only.")
