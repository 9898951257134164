"""How alike are the words of a list, and which is the odd one out?"""

from dataclasses import dataclass

from engine.analysis.lists import Listed, name_and_words
from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.questions.columns import COSINE, WORD
from engine.questions.request import VectorsRequest, words_argument
from engine.study.answer import Answer, AnswerTable, Column
from engine.study.study import Study
from engine.vectors import query

_FIT = Column("fit", mark("Fit"))
_OTHER = Column("other")


@dataclass(frozen=True, kw_only=True)
class WordListRequest(VectorsRequest):
    """Each word's cosine with the mean of its list, and with each of the other words."""

    key = "odd"
    summary = mark("find the odd one out in a list of words")

    words: Listed = words_argument("LIST")

    def answer(self, study: Study, progress: Progress) -> Answer:
        listed = name_and_words(self.words)[1] if isinstance(self.words, str) else self.words
        found = query.compare(self.vectors(study), listed)
        odd = None if found.odd_one_out is None else found.words[found.odd_one_out]
        pairs = {
            WORD: [word for word in found.words for _ in found.words],
            _OTHER: found.words * len(found.words),
            COSINE: found.cosines.ravel(),
        }
        return Answer(
            AnswerTable.of({WORD: found.words, _FIT: found.fit}),
            verdict="" if odd is None else tr("Odd one out: {word}").format(word=odd),
            notices=found.notes,
            method=tr("A word’s fit is its cosine with the mean of the list."),
            facts={"odd_one_out": odd},
            details={"pairs": AnswerTable.of(pairs)},
        )
