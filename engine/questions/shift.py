"""Which words are used differently in two texts, or in two parts of one?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.analysis.shift import Shifts, Subcorpus, find_shifts, parted
from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.base.paths import expanded
from engine.base.progress import Progress, part
from engine.base.ranking import how_many
from engine.formats.opening import Inputs
from engine.models import defaults
from engine.questions.columns import DOCUMENT, PASSAGE, PASSAGE_NUMBER, WORD
from engine.questions.request import Kind, Needs, Request, argument, settings_argument, top_argument
from engine.study.answer import Answer, AnswerTable, Cell, Column, Use
from engine.study.study import Study
from engine.text import Reading
from engine.training import advice
from engine.vectors import query
from engine.vectors.expression import Term

_Z = Column("z", form=".2f")
_COUNTS = Column("count_a"), Column("count_b")
_SIDE = Column("side", use=Use.WINDOW)
_FROM_THE_RUN = ("model", "objective", "subwords", "radius", "seed")  # the rest must suit each side
_ILLUSTRATED = 100  # words that come with their neighbours and passages
_EXAMPLES = 20  # passages of a word on each side


@dataclass(frozen=True, kw_only=True)
class ShiftRequest(Request):
    """Words ranked by how much more their use differs than chance would give."""

    key = "shift"
    summary = mark("rank the words whose use differs between two texts by more than chance")
    needs = Needs.TEXT
    activity = mark("Training both texts and the controls")

    other: str = argument(
        "", mark("the other text"), kind=Kind.PATH, positional=True, nargs="?", metavar="TEXT"
    )
    by: str = argument(
        "",
        mark("part one text: these documents against the rest"),
        kind=Kind.CONDITION,
        metavar="FIELD=VALUE",
    )
    kept: bool = argument(False, mark("compare with the text of the kept run"))
    top: int = top_argument()
    settings: Mapping[str, Any] = settings_argument()

    @property
    def slow(self) -> bool:
        return True

    @property
    def is_complete(self) -> bool:
        return bool(self.other or self.by or self.kept)

    def seconds(self, study: Study) -> float:
        return math.inf

    def answer(self, study: Study, progress: Progress) -> Answer:
        how_many(self.top, 0)  # a bad number is refused before any training
        sides, notices = self._sides(study, part(progress, 0, 20))
        wanted = dict(self.settings)
        notices += advice.on_ignored(defaults.choose(study.corpus, **wanted), wanted)
        if study.run:
            wanted = {name: study.run.settings[name] for name in _FROM_THE_RUN} | wanted
        found = find_shifts(*sides, wanted, progress)
        listed = how_many(self.top, len(found.words))
        columns = {
            WORD: found.words[:listed],
            _Z: found.z[:listed],
            _COUNTS[0]: found.counts[:listed, 0],
            _COUNTS[1]: found.counts[:listed, 1],
        }
        return Answer(
            AnswerTable.of(columns),
            verdict=found.verdict,
            notices=tuple(notices),
            facts={"a": sides[0].name, "b": sides[1].name},
            details=_illustrations(found, found.words[: min(listed, _ILLUSTRATED)]),
        )

    def _sides(
        self, study: Study, progress: Progress
    ) -> tuple[tuple[Subcorpus, Subcorpus], list[str]]:
        corpus = study.corpus
        if sum(map(bool, (self.other, self.by, self.kept and study.kept))) != 1:
            raise UserError(
                tr("Give two texts, or one text and the FIELD=VALUE by which to part it.")
            )
        if self.by:
            return parted(corpus, self.by), []
        if self.kept and study.kept:
            return (Subcorpus.whole(corpus), Subcorpus.whole(study.kept.corpus)), []
        reading = corpus.reading or Reading()
        if study.run:  # how the run's own files were laid out says nothing of this one
            reading = replace(reading, encoding=None, column=None, where=(), phrases=corpus.terms)
        other = Inputs.of([expanded(self.other)], reading).open_text(progress)
        return (Subcorpus.whole(corpus), Subcorpus.whole(other.study.corpus)), list(other.notices)


def _illustrations(found: Shifts, words: Sequence[str]) -> dict[str, AnswerTable]:
    nearest: list[tuple[Cell, ...]] = []
    passages: list[tuple[Cell, ...]] = []
    for word in words:
        for side, (text, vectors) in enumerate(zip(found.sides, found.vectors, strict=True)):
            near = query.neighbours_of_terms(vectors, [Term(1, word)], top=8)
            nearest.append((word, side, ", ".join(near.words)))
            for number in text.passages_with(word)[:_EXAMPLES].tolist():
                corpus = text.corpus
                passages.append(
                    (word, side, corpus.document_at(number), corpus.line(number), number)
                )

    def for_window(*columns: Column) -> tuple[Column, ...]:
        return tuple(replace(column, use=Use.WINDOW) for column in columns)

    return {
        "nearest": AnswerTable(for_window(WORD, _SIDE, Column("nearest")), tuple(nearest)),
        "passages": AnswerTable(
            for_window(WORD, _SIDE, DOCUMENT, PASSAGE, PASSAGE_NUMBER), tuple(passages)
        ),
    }
