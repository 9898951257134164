"""The two sides of a comparison of texts, from files."""

from collections.abc import Sequence
from pathlib import Path

from engine.analysis.shift import Subcorpus, parted
from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress, part, silent
from engine.formats.opening import Inputs
from engine.text import Reading, ReadResult
from engine.text.corpus import Corpus
from engine.training.advice import understood
from engine.vectors.table import WordVectors


def read_corpus_in(
    paths: Sequence[Path], reading: Reading, progress: Progress = silent
) -> tuple[Corpus, list[str]]:
    """A text or the text of a run, and how it was understood."""
    inputs = Inputs.of(paths, reading)
    if inputs.holds_vectors:
        message = tr("{name} holds vectors, not text. Training needs a text or a saved run.")
        raise UserError(message.format(name=paths[0].name))
    opened = inputs.read(progress)
    assert not isinstance(opened, WordVectors)
    return opened.corpus, [understood(opened)] if isinstance(opened, ReadResult) else []


def read_portions(
    paths: Sequence[Path], by: str | None, reading: Reading, progress: Progress = silent
) -> tuple[tuple[Subcorpus, Subcorpus], list[str]]:
    if len(paths) != (1 if by else 2):
        raise UserError(tr("Give two texts, or one text and the FIELD=VALUE by which to part it."))
    read = [
        read_corpus_in([path], reading, part(progress, at, len(paths)))
        for at, path in enumerate(paths)
    ]
    sides = (
        parted(read[0][0], by) if by else (Subcorpus.whole(read[0][0]), Subcorpus.whole(read[1][0]))
    )
    return sides, [notice for _, notices in read for notice in notices]
