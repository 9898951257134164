"""A corpus from typed text, files, folders or tables."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress, part, silent
from engine.text import tables
from engine.text.corpus import Corpus
from engine.text.counting import CorpusBuilder
from engine.text.decoding import read_text_and_encoding, refuse_past_limit
from engine.text.options import WHOLE_FILE, Reading

DEFAULT = Reading()


@dataclass(frozen=True)
class ReadResult:
    """A corpus, and how its files were understood."""

    corpus: Corpus
    files: tuple[Path, ...]
    encodings: tuple[str, ...]  # each once, in order of use
    columns: tuple[str, ...]  # of the first table; empty if there was none
    column: str | None  # the one that was read
    lines_end_sentences: bool | None  # None if the files differed
    notices: tuple[str, ...]


def corpus_from_text(
    text: str, name: str, reading: Reading = DEFAULT, progress: Progress = silent
) -> Corpus:
    refuse_past_limit(len(text), name)
    builder = CorpusBuilder(name, reading)
    builder.add(text, progress)
    return builder.finish()


def read_corpus(
    paths: Sequence[Path],
    reading: Reading = DEFAULT,
    progress: Progress = silent,
    is_text: Callable[[Path], bool] = Path.is_file,
) -> ReadResult:
    """Read files, and the text files in folders, as one text. No sentence spans two files."""
    paths = [Path(path) for path in paths]
    if not paths:
        raise UserError(tr("Choose at least one file or folder."))
    files, skipped = _find_files(paths, progress, is_text)
    name = paths[0].resolve().name if paths[0].name in ("", "..") else paths[0].name
    reader = _Reader(name if len(paths) == 1 else f"{name} +{len(paths) - 1}", reading)
    if skipped:
        notice = tr("Files left out, as they are empty or not text: {count} ({names})")
        names = ", ".join(path.name for path in skipped[:3]) + ", …" * (len(skipped) > 3)
        reader.notices.append(notice.format(count=len(skipped), names=names))
    for index, file in enumerate(files):
        reader.read(file, part(progress, index, len(files)))
    return reader.result()


class _Reader:
    def __init__(self, name: str, reading: Reading) -> None:
        self.name, self.reading = name, reading
        self.builder = CorpusBuilder(name, reading)
        self.encodings: dict[Path, str] = {}
        self.line_rules: set[bool] = set()
        self.columns: tuple[str, ...] = ()
        self.column: str | None = None
        self.notices: list[str] = []
        self.characters = 0

    def read(self, path: Path, progress: Progress) -> None:
        text, encoding = read_text_and_encoding(
            path, self.reading.encoding, lambda done: progress(0.1 * done)
        )
        self.encodings[path] = encoding
        self.characters += len(text)
        refuse_past_limit(self.characters, self.name)
        text = self._text_column(text, path.name, lambda done: progress(0.1 + 0.1 * done))
        self.line_rules.add(self.builder.add(text, lambda done: progress(0.2 + 0.8 * done)))

    def result(self) -> ReadResult:
        corpus = self.builder.finish()
        if self.reading.column not in (None, WHOLE_FILE) and not self.columns:
            message = tr("{name} is not a table, so it has no column “{column}”. Leave that out.")
            raise UserError(message.format(name=self.name, column=self.reading.column))
        return ReadResult(
            corpus,
            tuple(self.encodings),
            tuple(dict.fromkeys(self.encodings.values())),
            self.columns,
            self.column,
            next(iter(self.line_rules)) if len(self.line_rules) == 1 else None,
            tuple(self.notices),
        )

    def _text_column(self, text: str, name: str, progress: Progress) -> str:
        wanted = self.reading.column
        table = None if wanted == WHOLE_FILE else tables.find_table(text, wanted is not None)
        if table is None:
            return text
        index = tables.choose_column(table, wanted, name)
        if not self.columns:
            self.columns, self.column = table.columns, table.columns[index]
        text, notices = tables.column_text(text, table, index, name, progress)
        self.notices += notices
        return text


def _find_files(
    paths: list[Path], progress: Progress, is_text: Callable[[Path], bool]
) -> tuple[list[Path], list[Path]]:
    """The files to read, each once, and those in the folders that are not text."""
    files: dict[str, Path] = {}
    skipped = []
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where it may not look)
            files.setdefault(os.path.realpath(path), path)
            continue
        for file in _walk(path):
            progress(0.0)
            if is_text(file):
                files.setdefault(os.path.realpath(file), file)
            else:
                skipped.append(file)
    if not files:
        message = tr("There are no text files in {path}. Choose a folder of plain text files.")
        raise UserError(message.format(path=paths[0]))
    return list(files.values()), skipped


def _walk(folder: Path) -> Iterator[Path]:
    """In order of name, without hidden files."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))
