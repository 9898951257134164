"""Scores on a file of word pairs or analogies."""

from dataclasses import replace

from engine.base.i18n import mark, tr
from engine.questions.scores import ScoresRequest
from engine.study.answer import Answer
from engine.study.study import Study
from w2v_gui.cards.answer_card import AnswerCard
from w2v_gui.dialogs import paths
from w2v_gui.explore.model import ExploreModel
from w2v_gui.widgets import controls


class ScoresCard(AnswerCard[ScoresRequest]):
    """Scores the vectors on request."""

    key = "scores"
    name = mark("Scores")
    question = ScoresRequest
    hint = mark("Choose a file of rated word pairs, such as WordSim-353, or of analogies.")

    def __init__(self, model: ExploreModel) -> None:
        super().__init__(
            model, tr("Scores"), tr("Agreement with people’s ratings, or with analogies")
        )
        self.choose = controls.button(tr("Choose a set…"), self._choose, role="main")
        self.add_form(self.choose, controls.STRETCH)

    def _choose(self) -> None:
        if path := paths.to_open(self, tr("Choose a set")):
            self.edit(set=path)
            self.ask_now()

    def asks_unbidden(self, request: ScoresRequest, study: Study) -> bool:
        return False

    def asking_text(self) -> str:
        return tr("Score again")

    def show_answer(self, answer: Answer | None) -> None:
        if answer:
            *sections, total = answer.table.rows
            rows = ((tr("Total"), *total[1:]), *sections)
            self.show_table(replace(answer.table, rows=rows), [float(row[1] or 0) for row in rows])
