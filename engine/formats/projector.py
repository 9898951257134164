"""The Embedding Projector's pair of files: rows of numbers, and metadata with the words."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import part
from engine.formats import source
from engine.formats.collector import Collector
from engine.formats.format import Format, Layout, ReadRequest, WordsNeeded
from engine.formats.head import Head
from engine.formats.text_rows import batches, parse_numbers
from engine.vectors.table import WordVectors

_LABELS = re.compile("metadata|meta|labels?")
_ROLES = re.compile(rf"{_LABELS.pattern}|tensors?|vectors?|vecs?|embeddings?|[\W_]")
_HEADINGS = (b"word", b"words", b"token", b"term", b"label", b"name")
_NUMBER = re.compile(rb"[-\d.]*")
_QUOTED = re.compile(rb'"(?:[^"]|"")+"')


def _knows(head: Head) -> Layout | None:
    rows = None if head.declared else head.bare_rows
    return Layout(rows.dimensions) if rows and not rows.named else None


def _read(request: ReadRequest) -> WordVectors:
    tensors = request.path
    metadata = request.words
    progress = request.progress
    dimensions = request.layout.dimensions
    limit = request.limit
    if metadata is None:
        message = tr("{name} holds vectors but no words. Choose the metadata file that has them.")
        raise WordsNeeded(message.format(name=tensors.name))
    batched = source.lines(tensors, part(progress, 0, 10))
    count = sum(len(batch) for lines in batched for batch in batches(lines, dimensions))
    labels, notices = read_labels(metadata, count)
    if len(labels) != count:
        message = tr(
            "{metadata} does not go with {tensors}. Words: {labels:,}. Vectors: {count:,}. "
            "Choose the metadata that was saved with these vectors."
        )
        if notices and len(labels) == count - 1:
            message += " " + tr("Metadata with several columns needs a header row.")
        names = {"metadata": metadata.name, "tensors": tensors.name}
        raise UserError(message.format(labels=len(labels), count=count, **names))
    rows = Collector(tensors.name, dimensions, limit)
    for lines in source.lines(tensors, lambda fraction: progress(0.1 + 0.9 * fraction)):
        for batch in batches(lines, dimensions):
            readable, block = parse_numbers(batch, dimensions)
            named = zip(labels[rows.rows : rows.rows + len(batch)], readable, strict=False)
            rows.add([label if read else None for label, read in named], block)
        if rows.stopped:
            break
    return rows.finish(None, notices)


def all_quoted(cells: Iterable[bytes]) -> bool:
    """Whether the quotation marks are a CSV writer's, such as R's, and no part of the words."""
    return all(map(_QUOTED.fullmatch, cells))


def _unquoted(cells: list[bytes]) -> list[bytes]:
    return [cell[1:-1].replace(b'""', b'"') for cell in cells] if all_quoted(cells) else cells


def read_labels(path: Path, count: int) -> tuple[list[bytes], list[str]]:
    """The words of a metadata file, which has a header only if it has several columns."""
    lines: list[bytes] = []
    for batch in source.lines(path):
        lines += [line.rstrip(b"\r") for line in batch]
        if len(lines) > 3 * count + 100_000:  # surely some other file, and perhaps a huge one
            break
    first = next((line for line in lines if line.strip()), b"")
    columns = b"\t" in first.rstrip()
    # A blank line is either the empty word, which Keras puts first, or nothing at all.
    while len(lines) > count + columns and not lines[-1].strip():
        lines.pop()
    if len(lines) != count + columns:
        lines = [line for line in lines if line.strip()]
    table = [line.split(b"\t") for line in lines]
    if not columns:
        labels = _unquoted([row[0] for row in table])
        if len(labels) == count + 1 and labels[0].strip().lower() in _HEADINGS:
            return labels[1:], [tr("The first line of the metadata was taken as a header.")]
        return labels, []
    header = _unquoted(table[0])
    table = table[1:]
    table = [row + [b""] * (len(header) - len(row)) for row in table]
    headings = [heading.strip().lower() for heading in header]
    named = [headings.index(heading) for heading in _HEADINGS if heading in headings]
    textual = [
        c for c in range(len(header)) if not all(_NUMBER.fullmatch(r[c]) for r in table[:99])
    ]
    column = [*named, *textual, 0][0]
    notice = tr("The words were taken from the metadata column “{column}”.")
    heading = header[column].decode(errors="replace")
    return _unquoted([row[column] for row in table]), [notice.format(column=heading)]


def metadata_path(tensors: Path) -> Path:
    """Where an export puts the Projector's metadata."""
    zipped = ".gz" if tensors.suffix.lower() == ".gz" else ""
    return tensors.with_name(f"{_stem(tensors)}_metadata.tsv{zipped}")


def _find_metadata(tensors: Path) -> Path | None:
    """The metadata beside a file of tensors, if the names leave no doubt."""
    found = [path for path in _namesakes(tensors) if _LABELS.search(path.name.lower())]
    if metadata_path(tensors) in found:
        return metadata_path(tensors)
    return found[0] if len(found) == 1 else None


def _find_tensors(metadata: Path) -> Path | None:
    """The tensors beside a file of metadata, if the names leave no doubt."""
    if not _LABELS.search(metadata.name.lower()):
        return None
    found = []
    for path in _namesakes(metadata):
        with suppress(UserError):
            if _knows(Head(source.head(path))) and _find_metadata(path) == metadata:
                found.append(path)
    return found[0] if len(found) == 1 else None


def _stem(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def _namesakes(path: Path) -> list[Path]:
    """The files beside it whose names differ only by role, as vecs.tsv and meta.tsv do."""
    key = _ROLES.sub("", _stem(path).lower())
    try:
        others = [other for other in path.parent.iterdir() if other.name != path.name]
        return [o for o in others if _ROLES.sub("", _stem(o).lower()) == key and o.is_file()]
    except OSError:
        return []


PROJECTOR = Format(
    "projector", _knows, _read, find_words=_find_metadata, find_numbers=_find_tensors
)
