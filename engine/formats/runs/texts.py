"""The documents and passages in a run file."""

import zipfile
from collections.abc import Iterator
from dataclasses import asdict, replace

import numpy as np

from engine.formats.runs import archive as members
from engine.formats.runs.archive import Header, require
from engine.text.corpus import Corpus, Passages
from engine.text.documents import Documents, FileSpan


def without_text(corpus: Corpus) -> Corpus:
    """With nothing as it was written, and no titles or fields. The words remain, in order."""
    return replace(corpus, layout=Passages(corpus.passages.starts, corpus.passages.firsts))


def header_of(corpus: Corpus) -> Header | None:
    if (documents := corpus.passages.documents) is None:
        return None
    files = [asdict(file_span) for file_span in documents.files]
    return {"titles": documents.titles, "fields": documents.fields, "volumes": files}


def arrays_of(corpus: Corpus) -> Iterator[tuple[str, list[np.ndarray]]]:
    passages = corpus.passages
    yield "passages", [passages.starts]
    yield "documents", [passages.firsts]
    if passages.documents is not None and passages.spans is not None:
        yield "text", [np.frombuffer(passages.documents.text, np.uint8)]
        yield "text-passages", [passages.spans]
        yield "text-documents", [passages.documents.offsets]


def read(archive: zipfile.ZipFile, about: Header | None, tokens: int) -> Passages:
    starts, firsts = (members.array(archive, name, np.int32) for name in ("passages", "documents"))
    require(
        _runs_up(starts, tokens)
        and (np.diff(starts) > 0).all()
        and _runs_up(firsts, len(starts) - 1)
    )
    if about is None:
        return Passages(starts, firsts)
    text = members.array(archive, "text", np.uint8).tobytes()
    spans = members.array(archive, "text-passages", np.uint32)
    offsets = members.array(archive, "text-documents", np.int64)
    require(spans.shape == (len(starts) - 1, 2) and spans.max() <= len(text))
    require(_runs_up(offsets, len(text)) and len(offsets) == len(firsts))
    for column in (about["titles"], *about["fields"].values()):
        require(len(column) == len(firsts) - 1 and all(isinstance(cell, str) for cell in column))
    files = [FileSpan(members.count(v["first"]), v["lines_end"]) for v in about["volumes"]]
    require(
        _runs_up(
            np.array([*(file_span.first for file_span in files), len(firsts) - 1]), len(firsts) - 1
        )
    )
    return Passages(
        starts, firsts, Documents(text, offsets, about["titles"], about["fields"], files), spans
    )


def _runs_up(numbers: np.ndarray, last: int) -> bool:
    return bool(
        numbers.ndim == 1
        and numbers[0] == 0
        and numbers[-1] == last
        and (np.diff(numbers) >= 0).all()
    )
