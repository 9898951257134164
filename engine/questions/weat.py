"""Does one list of words lean towards an attribute more than another does?"""

from dataclasses import dataclass
from typing import Any

from engine.analysis.lists import Listed
from engine.analysis.weat import associate
from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.questions.columns import HIGH, LOW, WORD, on_intervals
from engine.questions.request import VectorsRequest, on_one_line, words_argument
from engine.study.answer import Answer, AnswerTable, Column, Use
from engine.study.study import Study

_EFFECT_SIZE = Column("effect size", mark("Effect size"))
_P = Column("p")
_LIST = Column("list", mark("List"))
_LEANING = Column("s")
_SIDE = Column("side", use=Use.WINDOW)


@dataclass(frozen=True, kw_only=True)
class WeatRequest(VectorsRequest):
    """The word embedding association test of the targets X and Y, and the attributes A and B."""

    key = "weat"
    summary = mark(
        "test whether the words of X lean towards A, and away from B, more than those of Y"
    )
    header = True
    has_intervals = True

    x: Listed = words_argument("X")
    y: Listed = words_argument("Y")
    a: Listed = words_argument("A")
    b: Listed = words_argument("B")

    def for_methods(self, study: Study) -> str:
        text = tr(
            "WEAT (Caliskan, Bryson and Narayanan, 2017) compared ({x}) with ({y}), on ({a}) "
            "against ({b})."
        )
        return text.format(**{name: on_one_line(getattr(self, name)) for name in "xyab"})

    def answer(self, study: Study, progress: Progress) -> Answer:
        vectors = self.vectors(study)
        found = associate(vectors, self.x, self.y, self.a, self.b)
        sides = [0 if index < found.in_x else 1 for index in range(len(found.words))]
        figures: dict[Column, Any] = {_EFFECT_SIZE: [found.effect_size], _P: [found.p]}
        words = {WORD: found.words, _LIST: [found.names[side] for side in sides], _LEANING: found.s}
        method = found.method
        if found.s_bounds:
            figures |= {LOW: [found.low], HIGH: [found.high]}
            words |= {LOW: found.s_bounds[0], HIGH: found.s_bounds[1]}
            method += " " + on_intervals()
        return Answer(
            AnswerTable.of(figures),
            verdict=found.verdict,
            notices=found.notes,
            method=method,
            facts=dict(zip("xyab", found.names, strict=True)),
            details={"words": AnswerTable.of({**words, _SIDE: sides})},
        )
