"""Reading text: from files or a string to a `Corpus`."""

from engine.text.decoding import read_text, read_text_and_encoding
from engine.text.options import WHOLE_FILE, Reading
from engine.text.sources import ReadResult, corpus_from_text, read_corpus
from engine.text.stop_words import STOP_LISTS
from engine.text.tables import ColumnNeeded
from engine.text.words import normalise

__all__ = [
    "STOP_LISTS",
    "WHOLE_FILE",
    "ColumnNeeded",
    "ReadResult",
    "Reading",
    "corpus_from_text",
    "normalise",
    "read_corpus",
    "read_text",
    "read_text_and_encoding",
]
