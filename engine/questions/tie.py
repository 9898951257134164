"""Are two words alike, and would they be in another text like this one?"""

from dataclasses import dataclass

from engine.base.i18n import mark
from engine.base.progress import Progress
from engine.questions.columns import COSINE, HIGH, LOW
from engine.questions.request import VectorsRequest, argument
from engine.study.answer import Answer, AnswerTable, Column
from engine.study.study import Study
from engine.vectors.query import rare_among
from engine.vectors.table import find, with_unseen
from engine.vectors.ties import tie_between

_TIE = Column("tie", mark("Tie"))
_RANK = Column("rank", mark("Rank"))


@dataclass(frozen=True, kw_only=True)
class TieRequest(VectorsRequest):
    """The strength of the tie from a to b, with its cosine, rank and interval."""

    key = "tie"
    summary = mark("say whether two words are alike, and whether that holds beyond this text")
    header = True
    has_intervals = True

    a: str = argument("", mark("a word"), positional=True, metavar="A")
    b: str = argument("", mark("the word that it is compared with"), positional=True, metavar="B")

    def answer(self, study: Study, progress: Progress) -> Answer:
        vectors = with_unseen(self.vectors(study), [self.a, self.b])
        tie = tie_between(vectors, self.a, self.b)
        row = {
            _TIE: tie.strength.value,
            COSINE: tie.cosine,
            _RANK: tie.rank,
            LOW: tie.low,
            HIGH: tie.high,
        }
        return Answer(
            AnswerTable.of({column: [cell] for column, cell in row.items() if cell is not None}),
            verdict=tie.verdict,
            notices=tuple(rare_among(vectors, [find(vectors, tie.a), find(vectors, tie.b)])),
            method=tie.grounds,
        )
