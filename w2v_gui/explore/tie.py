"""The lines with which Why leads: whether two words are alike at all."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.base.errors import UserError
from engine.questions import ask
from engine.questions.tie import TieRequest
from engine.study.answer import Answer, Basis
from engine.vectors.ties import Strength
from w2v_gui.explore.model import ExploreModel
from w2v_gui.threads.jobs import Task
from w2v_gui.widgets import controls


class TieLines(QWidget):
    """The verdict on a pair, with its figures. It needs no replay, so it is there at once."""

    changed = Signal()

    def __init__(self, model: ExploreModel) -> None:
        super().__init__()
        self._model = model
        self._asked: tuple[TieRequest, Basis] | None = None
        self.waiting = False
        self.strength: Strength | None = None  # None while waiting, or if there is no answer
        self.verdict = controls.Note("heading")
        self.grounds = controls.Note("")
        self.setLayout(controls.column(self.verdict, self.grounds, spacing=2))

    def follow(self, a: str, b: str) -> None:
        study = self._model.study
        request = TieRequest(a=a, b=b)
        if study is None or self._asked == (request, request.basis(study)):
            return
        is_new_pair = self._asked is None or self._asked[0] != request
        self._asked = (request, request.basis(study))
        if is_new_pair:  # the same pair's lines stay meanwhile, or they would flicker in training
            self._say(None)
        self.waiting = is_new_pair
        task = Task(request.activity, self, group=self._model)
        self._model.session.jobs.start(task, partial(ask, study, request), self._show, self._refuse)

    def _refuse(self, error: UserError) -> None:
        """Why is refused for the same cause, and says so."""
        self._show(None)

    def _show(self, answer: Answer | None) -> None:
        self._say(answer)
        self.waiting = False
        self.changed.emit()

    def _say(self, answer: Answer | None) -> None:
        self.strength = Strength(answer.rows[0]["tie"]) if answer else None
        self.verdict.say(answer.verdict if answer else "")
        self.grounds.say(" ".join([answer.method, *answer.notices]) if answer else "")
