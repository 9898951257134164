"""The table of formats, and which of them a file is in. A file in none of them is text."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.formats import source
from engine.formats.format import Format, Layout
from engine.formats.head import Head
from engine.formats.npy import NPY
from engine.formats.projector import PROJECTOR
from engine.formats.studies.study_file import STUDY
from engine.formats.word2vec_binary import WORD2VEC_BINARY
from engine.formats.word2vec_text import GLOVE, WORD2VEC_TEXT

# The first that knows a file's bytes reads it.
FORMATS: list[Format] = [STUDY, NPY, WORD2VEC_BINARY, WORD2VEC_TEXT, GLOVE, PROJECTOR]


@dataclass(frozen=True)
class IdentifiedFile:
    """A file of vectors or a run, with any file that holds its words."""

    format: Format
    layout: Layout
    path: Path
    words: Path | None = None

    @property
    def paths(self) -> tuple[Path, ...]:
        return (self.path, self.words) if self.words else (self.path,)


def recognise(head: Head) -> tuple[Format, Layout] | None:
    return next(((format, layout) for format in FORMATS if (layout := format.knows(head))), None)


def identify(paths: Sequence[Path], vectors_expected: bool = False) -> IdentifiedFile | None:
    """What some files are together, by their content; None for text.

    Only texts can be joined, or numbers and their words.
    """
    known = [found for path in paths if (found := _identify_one(path, vectors_expected))]
    if not known:
        beside = (format.find_numbers(paths[0]) for format in FORMATS if len(paths) == 1)
        numbers = next(filter(None, beside), None)
        return identify([numbers, paths[0]]) if numbers else None
    found = known[0]
    others = [path for path in paths if path != found.path]
    if len(others) > bool(found.format.find_words):
        message = tr("{name} is not text, so it cannot be joined with other files. Open it alone.")
        raise UserError(message.format(name=found.path.name))
    if found.format.find_words:
        words = others[0] if others else found.format.find_words(found.path)
        return IdentifiedFile(found.format, found.layout, found.path, words)
    return found


def _identify_one(path: Path, vectors_expected: bool) -> IdentifiedFile | None:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where it may not look)
        return None
    data = source.head(path)
    if not data.strip() and len(data) < source.HEAD:
        raise UserError(tr("{name} is empty. Choose another file.").format(name=path.name))
    known = recognise(Head(data, vectors_expected))
    return IdentifiedFile(*known, path) if known else None
