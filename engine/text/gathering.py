"""Gathering documents from files, folders and zips."""

import gzip
import hashlib
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.input_file import input_file
from engine.base.progress import Progress, part, silent
from engine.text.corpus import Origin
from engine.text.decoding import TooLarge, read_bytes, refuse_past_limit
from engine.text.documents import Documents, DocumentsBuilder
from engine.text.options import WHOLE_FILE, Reading
from engine.text.readers.kinds import read_file
from engine.text.readers.reader import HEAD, File, damaged, locked
from engine.text.readers.tables import ColumnNeeded

_MOST_NOTICES = 12
_LITTER = frozenset(["desktop.ini", "thumbs.db", "__macosx"])

# Given the start of a file in a folder: whether it is something else, such as vectors.
IsOther = Callable[[bytes], bool]


@dataclass(frozen=True, eq=False)
class Gathered:
    """Documents, and how their files were understood, before any words are counted."""

    name: str
    documents: Documents
    origins: tuple[Origin, ...] = ()
    files: int = 0
    kinds: tuple[str, ...] = ()  # for `tr`; each once, in order of use
    encodings: tuple[str, ...] = ()  # likewise
    columns: tuple[str, ...] = ()  # of the first table
    column: str | None = None  # the one that was read
    notices: tuple[str, ...] = ()
    where: tuple[str, ...] = ()  # the filter that has already chosen them, in a saved study


def gather(
    paths: Sequence[Path],
    reading: Reading,
    progress: Progress = silent,
    is_other: IsOther = lambda _: False,
) -> Gathered:
    if not paths:
        raise UserError(tr("Choose at least one file or folder."))
    first = _name_of(paths[0])
    gatherer = _Gatherer(
        first if len(paths) == 1 else f"{first} +{len(paths) - 1}", reading, is_other
    )
    origins = []
    for index, (path, name) in enumerate(zip(paths, _names_of(paths), strict=True)):
        digest = gatherer.take(path, len(paths) > 1, part(progress, index, len(paths)))
        origins.append(Origin(name, digest))
    return gatherer.finish(tuple(origins))


class _Gatherer:
    def __init__(self, name: str, reading: Reading, is_other: IsOther) -> None:
        self.name = name
        self.reading = reading
        self.is_other = is_other
        self.builder = DocumentsBuilder()
        self.seen: set[str] = set()
        self.files = self.unpacked = 0
        self.kinds: dict[str, None] = {}
        self.encodings: dict[str, None] = {}
        self.columns: tuple[str, ...] = ()
        self.column: str | None = None
        self.notices: list[str] = []
        self.left_out: list[tuple[str, UserError | None]] = []

    def take(self, path: Path, among_others: bool, progress: Progress) -> str:
        """Returns the checksum of a file, or that of the checksums of a folder's files."""
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where it may not look)
            data = read_bytes(path, part(progress, 0, 10))
            if self._is_new(path):
                self._read(File(path.name, data, self.reading, progress), path.name * among_others)
            return hashlib.sha256(data).hexdigest()
        files = list(_walk(path))
        digest = hashlib.sha256()
        for index, file in enumerate(files):
            progress(index / len(files))
            if self._is_new(file):
                inside = file.relative_to(path.parent if among_others else path).as_posix()
                digest.update(
                    self._read_member(
                        inside, partial(_load, file), part(progress, index, len(files))
                    )
                )
        return digest.hexdigest()

    def _is_new(self, path: Path) -> bool:
        known = len(self.seen)
        self.seen.add(os.path.realpath(path))
        return len(self.seen) > known

    def _read_member(
        self, path: str, load: Callable[[int], bytes], progress: Progress, zipped: bool = False
    ) -> bytes:
        """What cannot be read is counted. `load` gives so many bytes or, for −1, all."""
        try:
            head = load(HEAD)
            if not head.strip() or self.is_other(head):
                self.left_out.append((path, None))
                return b""
            data = head if len(head) < HEAD else load(-1)
            self._read(File(path, data, self.reading, progress), path, zipped)
            return hashlib.sha256(data).digest()
        except TooLarge:
            raise
        except UserError as error:
            self.left_out.append((path, error))
            return b""

    def _read(self, file: File, path: str, zipped: bool = False) -> None:
        read = read_file(file)
        self.unpacked += sum(info.file_size for info in file.members.values()) * (
            zipped or not read
        )
        refuse_past_limit(self.unpacked, self.name)
        if read is None:
            if zipped:
                raise UserError(
                    tr("{name} is an archive. Unpack it, and open the file inside.").format(
                        name=file.name
                    )
                )
            self._read_zip(file, path)
            return
        (reader, contents) = read
        count = len(read[1].texts)
        fields = {
            name: [*values, *[""] * (count - len(values))]
            for name, values in contents.fields.items()
        }
        if path:
            folder = PurePosixPath(path).parent.as_posix()
            fields = {"path": [path] * count, "folder": [folder * (folder != ".")] * count} | fields
        titles = [path if path and title == file.name else title for title in contents.titles]
        self.builder.add(contents.texts, titles, fields, contents.lines_end)
        refuse_past_limit(self.builder.size, self.name)
        self.files = self.files + 1
        self.kinds[reader.kind] = None
        self.notices += contents.notices
        if contents.columns and not self.columns:
            self.columns = tuple(contents.columns)
            self.column = contents.column
        if file.was_decoded:
            self.encodings[file.decoded.encoding] = None
            if bad := file.decoded.bad_bytes:
                notice = tr("{name}: bytes that are not {encoding}, and were left out: {count:,}")
                self.notices.append(
                    notice.format(name=file.name, encoding=file.decoded.encoding, count=bad)
                )

    def _read_zip(self, file: File, path: str) -> None:
        names = sorted(name for name in file.members if not any(map(_is_litter, name.split("/"))))
        for index, name in enumerate(names):
            load = partial(_unzip, file, file.members[name])
            inside = f"{path}/{name}" if path else name
            self._read_member(inside, load, part(file.progress, index, len(names)), zipped=True)

    def finish(self, origins: tuple[Origin, ...]) -> Gathered:
        problems = [error for _, error in self.left_out if error]
        if not self.files:
            if asked := next((e for e in problems if isinstance(e, ColumnNeeded)), None):
                raise asked
            message = tr(
                "There are no text files in {path}. Choose a folder or a zip of texts, or unpack "
                "it to open its vectors."
            )
            raise UserError(" ".join([message.format(path=self.name), *map(str, problems[:1])]))
        if self.reading.column not in (None, WHOLE_FILE) and not self.columns:
            message = tr("{name} is not a table, so it has no column “{column}”. Leave that out.")
            raise UserError(message.format(name=self.name, column=self.reading.column))
        guessed = [name for name in self.encodings if not name.startswith(("utf", "ascii"))]
        if guessed and not self.reading.encoding:
            notice = tr(
                "The encoding {encoding} is a guess. If letters look wrong, choose another, such "
                "as utf-8."
            )
            self.notices.append(notice.format(encoding=guessed[0]))
        if self.left_out:
            notice = tr(
                "Files left out, as they are empty, damaged or not text: {count} ({names})."
            )
            names = ", ".join(path for path, _ in self.left_out[:3]) + ", …" * (
                len(self.left_out) > 3
            )
            self.notices[:0] = [
                notice.format(count=len(self.left_out), names=names),
                *map(str, problems[:1]),
            ]
        how = tuple(self.kinds), tuple(self.encodings), self.columns, self.column
        return Gathered(
            self.name,
            self.builder.finish(),
            origins,
            self.files,
            *how,
            tuple(self.notices[:_MOST_NOTICES]),
        )


def _unzip(file: File, info: zipfile.ZipInfo, size: int) -> bytes:
    if info.flag_bits & 1:
        raise locked(file.name)
    try:
        with file.archive.open(info) as member:
            data: bytes = member.read(info.file_size if size < 0 else size)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError) as error:
        raise damaged(info.filename) from error
    return data


def _load(path: Path, size: int) -> bytes:
    if size < 0:
        return read_bytes(path)
    if not path.is_file():
        return b""
    with input_file(path) as (file, zipped):
        return (gzip.GzipFile(fileobj=file) if zipped else file).read(size)


def _name_of(path: Path) -> str:
    return path.resolve().name if path.name in ("", "..") else path.name


def _names_of(paths: Sequence[Path]) -> list[str]:
    """Names by which a command could find the files again, without giving away a home folder."""
    if not any(path.is_absolute() or ".." in path.parts or not path.name for path in paths):
        return [path.as_posix() for path in paths]
    whole = [path.resolve() if path.name in ("", "..") else path.absolute() for path in paths]
    depth = 1
    while len({path.parts[-depth:] for path in whole}) < len(set(whole)):
        depth += 1
    return [Path(*path.parts[-depth:]).as_posix() for path in whole]


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER


def _walk(folder: Path) -> Iterator[Path]:
    """In order of name, without hidden files or those that a system leaves behind."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_litter(name))
        yield from (Path(parent, name) for name in sorted(names) if not _is_litter(name))
