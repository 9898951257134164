"""Which documents are there, and what are their fields?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.base.i18n import mark
from engine.base.progress import Progress
from engine.questions.request import Needs, Request
from engine.study.answer import Answer, AnswerTable, Column
from engine.study.study import Study
from engine.text.corpus import Corpus

TITLE = Column("title", mark("Title"), quotes=True)
_WORDS = Column("words", mark("Words"))


@dataclass(frozen=True, kw_only=True)
class DocumentsRequest(Request):
    """The table of documents, in the order of the text."""

    key = "documents"
    summary = mark("list the documents of a text, with their fields")
    needs = Needs.TEXT
    header = True
    several_files = True

    def answer(self, study: Study, progress: Progress) -> Answer:
        corpus = study.corpus
        words = np.diff(corpus.passages.starts[corpus.passages.firsts])
        own = {TITLE: [corpus.title(index) for index in range(len(words))], _WORDS: words}
        return Answer(AnswerTable.of(own | field_columns(corpus, list(own))))


def field_columns(corpus: Corpus, beside: Sequence[Column]) -> dict[Column, Sequence[str]]:
    """A column for each field. One that has the name of a column `beside` it gets `field_` too."""
    documents = corpus.passages.documents
    taken = [column.name for column in beside]
    columns = {}
    for name, values in documents.fields.items() if documents else ():
        if documents and tuple(values) != tuple(documents.titles):
            columns[Column(f"field_{name}" if name in taken else name, quotes=True)] = values
    return columns
