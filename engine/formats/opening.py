"""One way in for every file: text, a saved run, or vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress, silent
from engine.formats import source
from engine.formats.format import ReadRequest
from engine.formats.head import Head
from engine.formats.readers import IdentifiedFile, identify, recognise
from engine.text import Reading, ReadResult, read_corpus
from engine.text.readers.pages import is_web_page
from engine.text.readers.refusals import refusal
from engine.training.history import Snapshot
from engine.vectors.table import Extras, WordVectors

File = str | Path


@dataclass(frozen=True)
class Inputs:
    """Files whose kind is known, ready to be read."""

    paths: tuple[Path, ...]
    found: IdentifiedFile | None  # None for text
    reading: Reading

    @classmethod
    def of(cls, paths: Sequence[File], reading: Reading | None = None) -> "Inputs":
        given = tuple(map(Path, paths))
        reading = reading or Reading()
        found = identify(given)
        if found and reading.column is not None and not found.format.holds_run:
            found = None  # a table of numbers and words can look like vectors
        return cls(found.paths if found else given, found, reading)

    @property
    def holds_run(self) -> bool:
        return bool(self.found and self.found.format.holds_run)

    @property
    def holds_vectors(self) -> bool:
        return bool(self.found and not self.found.format.holds_run)

    def read(
        self, progress: Progress = silent, limit: int | None = None
    ) -> ReadResult | Snapshot | WordVectors:
        """`limit` keeps only the first words of a file of vectors."""
        if limit is not None and limit < 1:
            raise UserError(tr("The number of words to read must be 1 or more."))
        if found := self.found:
            return found.format.read(
                ReadRequest(found.path, found.layout, found.words, limit, progress)
            )
        return read_corpus(self.paths, self.reading, progress, is_not_text)

    def read_vectors(self, progress: Progress = silent, limit: int | None = None) -> WordVectors:
        """The vectors in a file, or those of a saved run."""
        if not self.found:
            raise _not_vectors(self.paths[0])
        opened = self.read(progress, limit)
        if isinstance(opened, WordVectors):
            return opened
        assert isinstance(opened, Snapshot)
        vectors = opened.vectors
        if limit is None:
            return vectors
        counts = None if vectors.counts is None else vectors.counts[:limit]
        first = WordVectors(vectors.words[:limit], vectors.matrix[:limit], counts)
        repeated = vectors.extras.repeated
        repeated = repeated and replace(repeated, matrices=repeated.matrices[:, :limit])
        return first.with_matrix(first.matrix, Extras(repeated=repeated))


def vector_inputs(path: File, words: File | None = None) -> Inputs:
    """`words` is the other file of a pair. A format that has its own words ignores it."""
    found = identify([Path(path)], vectors_expected=True)
    if words and (found is None or found.format.find_words):
        found = identify([Path(path), Path(words)], vectors_expected=True)
    return Inputs(found.paths if found else (Path(path),), found, Reading())


def read_vectors(
    path: File, *, limit: int | None = None, words: File | None = None, progress: Progress = silent
) -> WordVectors:
    return vector_inputs(path, words).read_vectors(progress, limit)


def is_not_text(head: bytes) -> bool:
    return recognise(Head(head[: source.HEAD])) is not None


def _not_vectors(path: Path) -> UserError:
    head = b"" if path.is_dir() else source.head(path)
    if refused := refusal(head):
        message = tr(refused)
    elif is_web_page(head.decode(errors="ignore")):
        message = tr(
            "{name} is an HTML web page, which is what a failed download often leaves. "
            "Download the file again."
        )
    elif head.startswith(b"PK\x03\x04"):
        message = tr("{name} is an archive. Unpack it, and open the file inside.")
    elif Head(head).is_mostly_numbers:
        message = tr(
            "{name} holds rows of numbers, but not in a vector format. Write each number plainly, "
            "as in -0.25, with no quotation marks, and with tabs or spaces between the numbers "
            "in place of commas or semicolons."
        )
    else:
        message = tr("{name} is text, not a file of vectors. Train on it to get vectors.")
    return UserError(message.format(name=path.name))
