"""Where do words lie between two lists, such as he, him and she, her?"""

from dataclasses import dataclass

from engine.analysis.axes import place
from engine.analysis.lists import Listed
from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.questions.columns import HIGH, LOW, WORD, on_intervals
from engine.questions.request import Kind, VectorsRequest, argument, on_one_line, words_argument
from engine.study.answer import Answer, AnswerTable, Column
from engine.study.study import Study

_POSITION = Column("position", mark("Position"))


@dataclass(frozen=True, kw_only=True)
class AxisRequest(VectorsRequest):
    """Each word's cosine with the direction from one list to the other."""

    key = "axis"
    summary = mark("place words on the axis between two lists of words")
    has_intervals = True

    start: Listed = words_argument("FROM")
    end: Listed = words_argument("TO")
    words: Listed = argument(
        "",
        mark("without any, those at each end"),
        kind=Kind.WORDS,
        positional=True,
        nargs="*",
        metavar="WORD",
    )

    def answer(self, study: Study, progress: Progress) -> Answer:
        vectors = self.vectors(study)
        found = place(vectors, self.start, self.end, self.words or None)
        agreement = found.agreement
        said = [
            agreement.grounds if agreement else "",
            found.chosen_by,
            "" if found.low is None else on_intervals(),
        ]
        return Answer(
            AnswerTable.of(
                {WORD: found.words, _POSITION: found.positions, LOW: found.low, HIGH: found.high}
            ),
            verdict=agreement.verdict if agreement else too_few_poles(),
            notices=found.notes,
            method=" ".join(filter(None, said)),
            facts={
                "from": found.ends[0],
                "to": found.ends[1],
                "agreement": agreement.share if agreement else None,
                "by_chance": agreement.by_chance if agreement else None,
            },
        )

    def for_methods(self, study: Study) -> str:
        text = tr(
            "Words were placed by their cosine with the axis from ({start}) to ({end}), which is "
            "the difference of the two lists’ mean unit vectors (An, Kwak and Ahn, 2018)."
        )
        return text.format(start=on_one_line(self.start), end=on_one_line(self.end))


def too_few_poles() -> str:
    return tr("Any two words make an axis. List several at each end to test this one.")
