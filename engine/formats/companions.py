"""Finding the other file of a pair: the words that go with bare rows of numbers."""

import re
from contextlib import suppress
from pathlib import Path

from engine.errors import UserError
from engine.formats import source
from engine.formats.layout import Kind, vector_layout

_LABELS = re.compile("metadata|meta|labels?")
_ROLES = re.compile(rf"{_LABELS.pattern}|tensors?|vectors?|vecs?|embeddings?|[\W_]")
_SENTENCES = "datasetSentences.txt"


class CompanionNeeded(UserError):
    """The file has no words. Ask for the one that has, and pass it as `companion`."""

    def __init__(self, message: str, kind: Kind) -> None:
        super().__init__(message)
        self.kind = kind  # PROJECTOR wants its metadata, CS224N its sentences


def metadata_path(tensors: Path) -> Path:
    """Where an export puts the Projector's metadata."""
    zipped = ".gz" if tensors.suffix.lower() == ".gz" else ""
    return tensors.with_name(f"{_stem(tensors)}_metadata.tsv{zipped}")


def projector_metadata(tensors: Path) -> Path | None:
    """The metadata beside a file of tensors, if the names leave no doubt."""
    found = [path for path in _namesakes(tensors) if _LABELS.search(path.name.lower())]
    if metadata_path(tensors) in found:
        return metadata_path(tensors)
    return found[0] if len(found) == 1 else None


def projector_tensors(metadata: Path) -> Path | None:
    """The tensors beside a file of metadata, if the names leave no doubt."""
    if not _LABELS.search(metadata.name.lower()):
        return None
    found = []
    for path in _namesakes(metadata):
        with suppress(UserError):
            layout = vector_layout(source.head(path))
            if layout and layout.kind is Kind.PROJECTOR and projector_metadata(path) == metadata:
                found.append(path)
    return found[0] if len(found) == 1 else None


def cs224n_sentences(checkpoint: Path) -> Path | None:
    """The sentences beside a checkpoint, or where the assignment keeps them."""
    places = _SENTENCES, f"utils/datasets/stanfordSentimentTreebank/{_SENTENCES}"
    return next((path for at in places if (path := checkpoint.parent / at).is_file()), None)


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
