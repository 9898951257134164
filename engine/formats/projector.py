"""Reading the Embedding Projector's pair of files."""

import re
from collections.abc import Iterable
from pathlib import Path

from engine.errors import UserError
from engine.formats import source
from engine.formats.collector import Collector
from engine.formats.text_rows import batches, parse_numbers
from engine.i18n import tr
from engine.progress import Progress, part
from engine.vectors import Vectors

_HEADINGS = (b"word", b"words", b"token", b"term", b"label", b"name")
_NUMBER = re.compile(rb"[-\d.]*")
_QUOTED = re.compile(rb'"(?:[^"]|"")+"')


def read_projector(
    tensors: Path, metadata: Path, dimensions: int, limit: int | None, progress: Progress
) -> Vectors:
    batched = source.lines(tensors, part(progress, 0, 10))
    count = sum(len(batch) for lines in batched for batch in batches(lines, dimensions))
    labels, notices = _labels(metadata, count)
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


def _labels(path: Path, count: int) -> tuple[list[bytes], list[str]]:
    """The words of a metadata file, which has a header only if it has several columns."""
    lines: list[bytes] = []
    for batch in source.lines(path):
        lines += [line.removesuffix(b"\r") for line in batch]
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
    header, table = _unquoted(table[0]), table[1:]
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
