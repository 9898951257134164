"""How well do the vectors agree with people's ratings of word pairs, or with analogies?"""

from dataclasses import dataclass

from engine.analysis.evaluation import evaluate
from engine.base.i18n import mark, tr
from engine.base.paths import expanded
from engine.base.progress import Progress
from engine.questions.request import Kind, VectorsRequest, argument
from engine.study.answer import Answer, AnswerTable, Column
from engine.study.study import Study

_SECTION = Column("section", mark("Section"))
_MEASURES = {
    "pairs": Column("spearman", "ρ", form=".4f"),
    "analogies": Column("accuracy", mark("Right"), form=".4f"),
}
_COVERED = Column("covered", mark("Covered"))
_ITEMS = Column("items", mark("Items"))


@dataclass(frozen=True, kw_only=True)
class ScoresRequest(VectorsRequest):
    """The score on each section of an evaluation set, and last on the whole of it."""

    key = "evaluate"
    summary = mark("score vectors on word pairs or analogies")
    activity = mark("Scoring")
    header = True

    set: str = argument(
        "",
        mark("a file of rated word pairs, or of analogies"),
        kind=Kind.PATH,
        positional=True,
        metavar="SET",
    )

    @property
    def slow(self) -> bool:
        return True

    def answer(self, study: Study, progress: Progress) -> Answer:
        path = expanded(self.set)
        result = evaluate(self.vectors(study), path, progress)
        scores = [*result.sections, result.total]
        columns = {
            _SECTION: [*(section.name for section in result.sections), "total"],
            _MEASURES[result.kind]: [score.value for score in scores],
            _COVERED: [score.covered for score in scores],
            _ITEMS: [score.items for score in scores],
        }
        coverage = tr("{name}: {share:.0%} of the items have all their words here.")
        return Answer(
            AnswerTable.of(columns),
            notices=result.notices,
            method=coverage.format(name=path.name, share=result.total.coverage),
        )
