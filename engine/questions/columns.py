"""Columns that several questions have."""

from engine.base.i18n import mark, tr
from engine.study.answer import Column, Use

WORD = Column("word", mark("Word"))
COSINE = Column("cosine", mark("Cosine"))
LOW = Column("low", mark("Low"))
HIGH = Column("high", mark("High"))
DOCUMENT = Column("document", mark("Document"), quotes=True)
PASSAGE = Column("passage", mark("Passage"), quotes=True)
CITATION = Column("citation", mark("Where"), use=Use.JSON, quotes=True)
RATE = Column("rate", mark("Per million"), form=".1f", use=Use.JSON)
# This leads from a row of an answer back to the text.
PASSAGE_NUMBER = Column("passage_number", use=Use.WINDOW)


def on_intervals() -> str:
    """How to read `LOW` and `HIGH`."""
    return tr(
        "In another text like this one, expect from low to high, nine times in ten. That leans "
        "towards the ordinary, as extremes are partly luck."
    )
