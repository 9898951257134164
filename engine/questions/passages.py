"""Which passages hold this word or phrase?"""

from dataclasses import dataclass

from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.base.ranking import how_many
from engine.questions.columns import CITATION, DOCUMENT, PASSAGE
from engine.questions.request import Needs, Request, argument, top_argument
from engine.study.answer import Answer, AnswerTable
from engine.study.study import Study
from engine.text.concordance import concordance
from engine.training import advice


@dataclass(frozen=True, kw_only=True)
class PassagesRequest(Request):
    """The passages that hold a word or a phrase, as written and in the order of the text."""

    key = "passages"
    summary = mark("list the passages that hold a word or a phrase, as written")
    needs = Needs.TEXT
    activity = mark("Searching")

    word: str = argument(
        "", mark("a word or a phrase; * stands for any letters"), positional=True, metavar="WORD"
    )
    top: int = top_argument()

    def answer(self, study: Study, progress: Progress) -> Answer:
        corpus = study.corpus
        occurrences = concordance(corpus, self.word)
        found = occurrences.distinct_passages
        shown = found[: how_many(self.top, len(found))].tolist()
        method = ""
        if len(shown) < len(found):
            message = tr("These are the first {shown:,} of {count:,}. --top 0 lists them all.")
            method = message.format(shown=len(shown), count=len(found))
        return Answer(
            AnswerTable.of(
                {
                    DOCUMENT: list(map(corpus.document_at, shown)),
                    PASSAGE: list(map(corpus.line, shown)),
                    CITATION: list(map(corpus.citation, shown)),
                }
            ),
            notices=tuple(advice.on_passages(corpus)),
            method=method,
            facts={"passages": len(found), "count": len(occurrences), "rate": occurrences.rate},
        )
