"""A corpus from files, from typed text, or from a program's strings."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress, part, silent
from engine.text.corpus import Corpus, Origin
from engine.text.counting import count
from engine.text.decoding import refuse_past_limit
from engine.text.documents import DocumentsBuilder
from engine.text.gathering import Gathered, IsOther, gather
from engine.text.options import AUTO, Reading
from engine.text.phrases import read_terms, tidy_terms
from engine.text.suggestions import suggest

DEFAULT = Reading()


@dataclass(frozen=True)
class ReadResult:
    """A corpus, and how it was understood."""

    corpus: Corpus
    gathered: Gathered  # all the documents, with any that the corpus leaves out
    lines_end_sentences: bool | None  # None if the files differed
    notices: tuple[str, ...]


def read_corpus(
    paths: Sequence[Path],
    reading: Reading = DEFAULT,
    progress: Progress = silent,
    is_other: IsOther = lambda _: False,
) -> ReadResult:
    """Read files, and the documents in folders and zips, as one text."""
    gathered = gather([Path(path) for path in paths], reading, part(progress, 0, 2), is_other)
    return build_corpus(gathered, reading, part(progress, 1, 2))


def build_corpus(gathered: Gathered, reading: Reading, progress: Progress = silent) -> ReadResult:
    """Choose the documents, and split and count their words."""
    chosen = gathered.documents.matching(reading.where)
    if reading.where and not chosen.any():
        raise UserError(tr("No document meets all of these conditions. Leave one out."))
    documents = gathered.documents.select(chosen)
    terms = reading.phrases or ()
    if terms == AUTO:
        plain = count(documents, gathered.name, reading, (), part(progress, 0, 3)).corpus
        terms = tuple(found.text for found in suggest(plain, part(progress, 1, 3)))
        progress = part(progress, 2, 3)
    else:
        terms = read_terms(Path(terms)) if isinstance(terms, str) else tidy_terms(terms)
        reading = replace(reading, phrases=terms)  # so that the run does not depend on the file
    counted = count(documents, gathered.name, reading, terms, progress)
    corpus = replace(counted.corpus, origins=gathered.origins)
    notices = (*gathered.notices, *counted.notices)
    return ReadResult(corpus, gathered, counted.lines_end_sentences, notices)


def gathered_from(corpus: Corpus) -> Gathered | None:
    """A corpus's own documents, to be read another way, if it has kept them."""
    documents = corpus.passages.documents
    return None if documents is None else Gathered(corpus.name, documents, corpus.origins)


def corpus_from_text(
    text: str | Iterable[Any], name: str, reading: Reading = DEFAULT, progress: Progress = silent
) -> Corpus:
    """One string, or a document for each item. An item that is a list of words is already split."""
    if hasattr(text, "columns"):
        raise UserError(tr("A whole table was given as the text. Give one of its columns."))
    if isinstance(text, bytes):
        raise TypeError("text must be str, not bytes")
    items = (
        [text] if isinstance(text, str) else text.values() if isinstance(text, Mapping) else text
    )
    texts = []
    split = set()
    size = 0
    for item in items:
        if item is None or (not isinstance(item, Iterable) and str(item) in ("nan", "<NA>")):
            item = ""  # a missing cell of a table
        elif isinstance(item, str):
            split.add(False)
        else:
            item = _as_line(item)
            split.add(True)
        texts.append(item)
        refuse_past_limit(size := size + len(item), name)
    if len(split) > 1:
        raise UserError(tr("The text mixes strings with lists of words. Give one kind."))
    if True in split:
        reading = replace(reading, split="spaces")
    titles = [name] if isinstance(text, str) else [f"{name} #{n + 1}" for n in range(len(texts))]
    builder = DocumentsBuilder()
    builder.add(texts, list(map(str, text)) if isinstance(text, Mapping) else titles, {})
    documents = builder.finish()
    origin = Origin(name, hashlib.sha256(documents.text).hexdigest())
    return build_corpus(Gathered(name, documents, (origin,)), reading, progress).corpus


def _as_line(words: Any) -> str:
    """A word with spaces inside is joined like any other phrase."""
    try:
        return " ".join(["_".join(str.split(word)) for word in words])
    except TypeError:
        raise TypeError(
            f"each item of text must be a str or a list of str, not {words!r:.60}"
        ) from None
