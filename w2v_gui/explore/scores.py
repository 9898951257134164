"""Scores on a file of word pairs or analogies."""

from pathlib import Path

from engine.analysis.evaluation import Evaluation, evaluate
from engine.base.i18n import mark, tr
from w2v_gui.dialogs import paths
from w2v_gui.explore.model import ExploreModel
from w2v_gui.threads.jobs import Task
from w2v_gui.widgets import controls
from w2v_gui.widgets.table import TableCard


class ScoresCard(TableCard):
    """Scores the vectors on request."""

    key = "scores"
    name = mark("Scores")

    def __init__(self, model: ExploreModel) -> None:
        super().__init__(tr("Scores"), tr("Agreement with people’s ratings, or with analogies"))
        self._model = model
        self._scored = False
        self.choose = controls.button(tr("Choose a set…"), self._choose, role="main")
        self.again = controls.button(tr("Score again"), self._score)
        self.again.setEnabled(False)
        self.note = controls.Note()
        self.add_above(controls.row(self.choose, self.again))
        self.add(self.note)
        self.say(tr("Choose a file of rated word pairs, such as WordSim-353, or of analogies."))
        model.changed.connect(self._outdate)

    def _choose(self) -> None:
        if path := paths.to_open(self, tr("Choose a set")):
            self._model.state.scored_on = str(path)
            self.again.setEnabled(True)
            self._score()

    def _score(self) -> None:
        vectors = self._model.vectors
        path = Path(self._model.state.scored_on)
        if vectors is None:
            return

        def show(result: Evaluation) -> None:
            measure = "ρ" if result.kind == "pairs" else tr("Right")
            parts = result.total, *result.sections
            rows = [[part.name, part.value, part.covered, part.items] for part in parts]
            headings = [tr("Section"), measure, tr("Covered"), tr("Items")]
            self.fill(headings, rows, [part.value or 0 for part in parts])
            coverage = tr("{name}: {share:.0%} of the items have all their words here.")
            coverage = coverage.format(name=path.name, share=result.total.coverage)
            self.note.say(" ".join([coverage, *result.notices]))
            self._scored = True
            if vectors is not self._model.vectors:
                self._outdate()

        self._scored = False
        self.note.say()
        self._model.session.jobs.start(
            Task(mark("Scoring")),
            lambda report: evaluate(vectors, path, report),
            show,
            self.say,
        )

    def _outdate(self) -> None:
        self.again.setEnabled(bool(self._model.state.scored_on))
        if self._scored:
            self.problem.say(tr("The vectors have changed since these scores."))
