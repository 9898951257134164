"""Into which groups do the words fall?"""

from dataclasses import dataclass

from engine.analysis.groups import find_groups
from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.questions.columns import WORD
from engine.questions.request import VectorsRequest, argument
from engine.study.answer import Answer, AnswerTable, Column
from engine.study.study import Study

_GROUP = Column("group", mark("Group"))
_SIZE = Column("words", mark("Words"))


@dataclass(frozen=True, kw_only=True)
class GroupsRequest(VectorsRequest):
    """Clusters of words, the largest first, each named by its central words."""

    key = "groups"
    summary = mark("sort the words into groups, each named by its central words")
    activity = mark("Grouping")

    groups: int | None = argument(None, mark("how many groups to make"), type=int, metavar="N")

    def answer(self, study: Study, progress: Progress) -> Answer:
        vectors = self.vectors(study)
        found = find_groups(vectors, self.groups, progress)
        rows = found.in_order.tolist()
        notices = []
        if left_out := len(vectors) - len(rows):
            message = tr("Words with no direction, and so no group: {count:,}.")
            notices.append(message.format(count=left_out))
        names = [found.names[group] for group in found.of_row[rows].tolist()]
        sizes = [len(members) for members in found.members]
        return Answer(
            AnswerTable.of({_GROUP: names, WORD: [vectors.words[row] for row in rows]}),
            notices=tuple(notices),
            details={"groups": AnswerTable.of({_GROUP: found.names, _SIZE: sizes})},
        )
