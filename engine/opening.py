"""One way in for every file: text, a saved run, or vectors."""

from collections.abc import Sequence
from pathlib import Path

from engine.errors import UserError
from engine.formats.detect import Kind, detect
from engine.formats.reading import read_vectors
from engine.formats.run_file import read_run
from engine.history import Snapshot
from engine.i18n import tr
from engine.progress import Progress, silent
from engine.text import Reading, ReadResult, read_corpus
from engine.vectors import Vectors

Opened = ReadResult | Snapshot | Vectors


def kind_of(paths: Sequence[Path], reading: Reading) -> Kind:
    """What several files are together. Only texts, or vectors and their words, can be joined."""
    kinds = [detect(path) for path in paths]
    if reading.column is not None and Kind.RUN not in kinds:
        return Kind.TEXT  # a table of numbers and words can look like vectors
    others = [kind for kind in kinds if kind is not Kind.TEXT]
    if not others:
        return Kind.TEXT
    if len(paths) == 1 or (len(paths) == 2 and set(others) in ({Kind.PROJECTOR}, {Kind.CS224N})):
        return others[0]
    message = tr("{name} is not text, so it cannot be joined with other files. Open it alone.")
    raise UserError(message.format(name=paths[kinds.index(others[0])].name))


def open_files(
    paths: Sequence[Path], reading: Reading, progress: Progress = silent, limit: int | None = None
) -> Opened:
    """`limit` keeps only the first words of a file of vectors."""
    kind = kind_of(paths, reading)
    if kind is Kind.TEXT:
        return read_corpus(paths, reading, progress)
    if kind is Kind.RUN:
        return read_run(paths[0], progress)
    companion = paths[1] if len(paths) > 1 else None
    return read_vectors(paths[0], limit=limit, companion=companion, progress=progress)


def open_vectors(
    path: Path, progress: Progress = silent, limit: int | None = None, words: Path | None = None
) -> Vectors:
    """The vectors in a file, or V of a saved run."""
    if detect(path) is not Kind.RUN:
        return read_vectors(path, limit=limit, companion=words, progress=progress)
    vectors = read_run(path, progress).vectors
    if limit is None:
        return vectors
    if limit < 1:
        raise UserError(tr("The number of words to read must be 1 or more."))
    counts = None if vectors.counts is None else vectors.counts[:limit]
    return Vectors(vectors.words[:limit], vectors.matrix[:limit], counts)
