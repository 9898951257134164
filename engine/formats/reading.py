"""Opening vectors in any format."""

from pathlib import Path

from engine.errors import UserError
from engine.formats import companions, source
from engine.formats.companions import CompanionNeeded
from engine.formats.cs224n import label_checkpoint, read_theta
from engine.formats.detect import inspect
from engine.formats.layout import Kind, is_mostly_numbers
from engine.formats.projector import read_projector
from engine.formats.word2vec import read_binary_rows, read_text_rows
from engine.i18n import tr
from engine.progress import Progress, silent
from engine.vectors import Vectors

__all__ = ["CompanionNeeded", "input_paths", "read_vectors"]


def read_vectors(
    path: str | Path,
    *,
    limit: int | None = None,
    companion: str | Path | None = None,
    progress: Progress = silent,
) -> Vectors:
    """The vectors in a file, or its first `limit` words, with notices of all that was repaired.

    `companion` is the other file of a Projector pair, or a CS224n checkpoint's sentences.
    Without it that file is sought beside `path`, and `CompanionNeeded` is raised if need be.
    """
    if limit is not None and limit < 1:
        raise UserError(tr("The number of words to read must be 1 or more."))
    path, *others = input_paths(path, companion)
    layout = inspect(path)
    if layout.kind is Kind.WORD2VEC_BINARY:
        return read_binary_rows(path, layout, limit, progress)
    if layout.kind in (Kind.WORD2VEC_TEXT, Kind.GLOVE):
        return read_text_rows(path, layout, limit, progress)
    if layout.kind is Kind.PROJECTOR:
        if others:
            return read_projector(path, others[0], layout.dimensions, limit, progress)
        message = tr("{name} holds vectors but no words. Choose the metadata file that has them.")
        raise CompanionNeeded(message.format(name=path.name), layout.kind)
    if layout.kind is Kind.CS224N:
        theta = read_theta(path, progress)
        if others:
            return label_checkpoint(theta, path.name, others[0], limit)
        message = tr(
            "{name} is a CS224n checkpoint, which holds no words. Choose the assignment's "
            "datasetSentences.txt, or put that file beside it."
        )
        raise CompanionNeeded(message.format(name=path.name), layout.kind)
    if layout.kind is Kind.RUN:
        message = tr("{name} is a saved run, not a file of vectors. Open it as a run.")
    elif is_mostly_numbers(source.head(path)):
        message = tr(
            "{name} holds rows of numbers, but not in a vector format. Write each number plainly, "
            "as in -0.25, with no quotation marks, and with tabs or spaces between the numbers."
        )
    else:
        message = tr("{name} is text, not a file of vectors. Train on it to get vectors.")
    raise UserError(message.format(name=path.name))


def input_paths(path: str | Path, companion: str | Path | None = None) -> list[Path]:
    """The files that `read_vectors` reads: that of the numbers, then any that holds the words."""
    path, other = Path(path), Path(companion) if companion else None
    kind = inspect(path).kind
    if kind is Kind.PROJECTOR:
        other = other or companions.projector_metadata(path)
    elif kind is Kind.CS224N:
        other = other or companions.cs224n_sentences(path)
    elif kind is Kind.TEXT:
        numbers = other or companions.projector_tensors(path)
        if numbers and inspect(numbers).kind in (Kind.PROJECTOR, Kind.CS224N):
            return [numbers, path]
    return [path, other] if other else [path]
