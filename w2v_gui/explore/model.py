"""What the Explore tab's cards share: the vectors, and what is marked on the map."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from engine.questions.near import NearRequest
from engine.study.answer import Answer
from engine.vectors.table import WordVectors
from w2v_gui.state.evented import Evented
from w2v_gui.threads.poller import StudyPoller
from w2v_gui.threads.session import Session

MARKED = 10  # nearest words on the map


@dataclass(frozen=True)
class MapMarks:
    """The words that the question beside the map is about, by their rows."""

    inputs: tuple[int, ...]
    nearest: tuple[int, ...]


@dataclass(eq=False)
class Selection(Evented):
    """What one card has found, and others follow."""

    near: Answer | None = None
    pair: tuple[str, str] = ("", "")  # that Why is about
    group: int | None = None  # the one that is lit


class ExploreModel(StudyPoller):
    """The study as the Explore tab sees it."""

    def __init__(self, session: Session, tab: QWidget) -> None:
        super().__init__(session, tab)
        self.tab = tab
        self.selection = Selection()
        session.view.watch(self._note_matrix, "matrix")

    def look_up(self, typed: str) -> None:
        """Make this the query."""
        study = self.session.study
        request = NearRequest.restored(study.questions.get(NearRequest.key))
        request = replace(request, words=(typed,), minus=(), vector=(), matrix=self.matrix)
        study.note_question(request.as_asked())

    @property
    def marks(self) -> MapMarks | None:
        vectors = self.vectors
        page = self.session.view.explore_page
        near = self.selection.near
        if vectors is None or near is None:
            return None
        if page == "why":
            a, b = self.selection.pair
            return MapMarks(_rows(vectors, [a]), _rows(vectors, [b]))
        if page == "near":
            inputs = near.details["terms"]["word"]
            return MapMarks(_rows(vectors, inputs), _rows(vectors, near.table["word"][:MARKED]))
        return None

    def _note_matrix(self) -> None:
        """The study's requests say which vectors they were asked of."""
        study = self.session.study
        study.questions = {
            key: replace(asked, arguments={**asked.arguments, "matrix": self.matrix})
            if "matrix" in asked.arguments
            else asked
            for key, asked in study.questions.items()
        }


def _rows(vectors: WordVectors, words: Sequence[str]) -> tuple[int, ...]:
    return tuple(row for word in words if (row := vectors.lexicon.row(word)) is not None)
