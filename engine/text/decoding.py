"""A file's bytes, and bytes as text."""

import codecs
import gzip
import re
from dataclasses import dataclass
from pathlib import Path

from engine.base import limits
from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.input_file import input_file
from engine.base.libraries import library
from engine.base.progress import Progress, silent

CHUNK_BYTES = 1 << 22
_REPLACEMENT = "\ufffd"
_STRAY_BYTES = 10  # so many are put up with in a file of any size, and in a longer one 1%
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")


class TooLarge(UserError):
    """The input is past a limit. Unlike a damaged file in a folder, this stops all reading."""


class EncodingNeeded(UserError):
    """The bytes are no text in the encoding that was tried."""


@dataclass(frozen=True)
class Decoded:
    """Text as UTF-8, which takes a quarter of the room of some strings."""

    utf8: bytes
    encoding: str
    bad_bytes: int


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, unzipped if need be, with no BOM. Line ends are left as they are."""
    return decode(read_bytes(Path(path)), Path(path).name, encoding).utf8.decode()


def decode(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    encoding = encoding or library("cchardet", "faust-cchardet").detect(data)["encoding"] or "utf-8"
    try:
        "".encode(encoding)  # turns away codecs that are not for text, such as zip
    except LookupError:
        message = tr("“{encoding}” is not a known encoding. Try utf-8, gb18030, big5 or cp1252.")
        raise EncodingNeeded(message.format(encoding=encoding)) from None
    chunks = (data[start : start + CHUNK_BYTES] for start in range(0, len(data), CHUNK_BYTES))
    is_utf8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig", "ascii")
    parts = []
    bad = -data.count(_REPLACEMENT.encode()) * is_utf8
    length = 0
    try:
        for text in codecs.iterdecode(chunks, encoding, "replace"):  # other threads run in between
            if not length and len(_CONTROL.findall(text, 0, 65_536)) > max(
                1, len(text[:65_536]) / 50
            ):
                message = tr(
                    "{name} is a binary file of an unknown kind. Open a text, a document, a .w2v "
                    "run "
                    "or vectors. If it is UTF-16 with no byte-order mark, give its encoding."
                )
                raise EncodingNeeded(message.format(name=name))
            bad = bad + text.count(_REPLACEMENT)
            length = length + len(text)
            parts += [] if is_utf8 else [text.encode(errors="replace")]
    except UnicodeError:
        bad = len(data) + _STRAY_BYTES + 1
    if bad > max(_STRAY_BYTES, length / 100):
        message = tr("{name} cannot be read as {encoding}. Choose another encoding.")
        raise EncodingNeeded(message.format(name=name, encoding=encoding))
    if is_utf8:  # the bytes serve as they are, so that a large text is in memory only once
        parts = [data.decode(encoding, "replace").encode() if bad else data]
    return Decoded(b"".join(parts).removeprefix(codecs.BOM_UTF8), encoding.lower(), bad)


def refuse_past_limit(size: int, name: str) -> None:
    if size > limits.TEXT_BYTES:
        message = tr("{name} holds more than {limit:g} GB of text. Open a part of it.")
        raise TooLarge(message.format(name=name, limit=limits.TEXT_BYTES / 1024**3))


def read_bytes(path: Path, progress: Progress = silent) -> bytes:
    with input_file(path) as (file, zipped):
        size = path.stat().st_size
        refuse_past_limit(size, path.name)
        if not zipped:
            return file.read()
        with gzip.GzipFile(fileobj=file) as unzipped:
            # The size that gzip records can lie, so a first pass measures and keeps nothing.
            while unzipped.read(CHUNK_BYTES):
                refuse_past_limit(unzipped.tell(), path.name)
                progress(file.tell() / max(size, file.tell()))
            size = unzipped.tell()
            unzipped.seek(0)
            return unzipped.read(size)
