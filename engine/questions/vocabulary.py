"""Which words are there, and how often does each occur?"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.base.i18n import mark
from engine.base.progress import Progress
from engine.models import defaults
from engine.questions.columns import RATE, WORD
from engine.questions.request import Needs, Request, settings_argument
from engine.study.answer import Answer, AnswerTable, Column
from engine.study.study import Study

_COUNT = Column("count", mark("Count"))


@dataclass(frozen=True, kw_only=True)
class VocabularyRequest(Request):
    """The words that a run has, or that one on this text would have, in the order of their rows."""

    key = "vocab"
    summary = mark("list the words of a text, a run or vectors, with counts")
    needs = Needs.ANYTHING
    several_files = True

    settings: Mapping[str, Any] = settings_argument()

    def answer(self, study: Study, progress: Progress) -> Answer:
        corpus = study.text
        if corpus is None:
            return Answer(AnswerTable.of({WORD: study.vectors.words, _COUNT: study.vectors.counts}))
        min_count = defaults.choose(corpus, **self.settings).min_count
        defaults.check_vocabulary(corpus, min_count, fewest=1)
        size = corpus.vocabulary_size(min_count)
        counts = corpus.counts[:size]
        rates = 1e6 * counts / len(corpus)
        return Answer(AnswerTable.of({WORD: corpus.words[:size], _COUNT: counts, RATE: rates}))
