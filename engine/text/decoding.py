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
_BINARY_SAMPLE = 65_536  # characters in which control characters are counted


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
    path = Path(path)
    return decode(read_bytes(path), path.name, encoding).utf8.decode()


def decode(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    """The bytes as text, in the given encoding or else in the one that is detected."""
    encoding = encoding or _detect_encoding(data)
    _refuse_unknown_encoding(encoding)
    is_utf8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig", "ascii")

    # Decode in chunks, so that other threads run in between.
    chunks = (data[start : start + CHUNK_BYTES] for start in range(0, len(data), CHUNK_BYTES))
    parts = []
    bad_bytes = 0
    length = 0
    try:
        for text in codecs.iterdecode(chunks, encoding, "replace"):
            if length == 0:
                _refuse_binary(text, name)
            bad_bytes += text.count(_REPLACEMENT)
            length += len(text)
            if not is_utf8:
                parts.append(text.encode(errors="replace"))
    except UnicodeError:
        raise _unreadable(name, encoding) from None
    if is_utf8:  # the file's own replacement characters are not bad bytes
        bad_bytes -= data.count(_REPLACEMENT.encode())
    if bad_bytes > max(_STRAY_BYTES, length / 100):
        raise _unreadable(name, encoding)

    if not is_utf8:
        utf8 = b"".join(parts)
    elif bad_bytes:
        utf8 = data.decode(encoding, "replace").encode()
    else:  # the bytes serve as they are, so that a large text is in memory only once
        utf8 = data
    return Decoded(utf8.removeprefix(codecs.BOM_UTF8), encoding.lower(), bad_bytes)


def _detect_encoding(data: bytes) -> str:
    chardet = library("chardet")
    era = chardet.EncodingEra.MODERN_WEB
    detected = chardet.detect(data, max_bytes=len(data), encoding_era=era, prefer_superset=True)
    return detected["encoding"] or "utf-8"


def _refuse_unknown_encoding(encoding: str) -> None:
    try:
        "".encode(encoding)  # also turns away codecs that are not for text, such as zip
    except LookupError:
        message = tr("“{encoding}” is not a known encoding. Try utf-8, gb18030, big5 or cp1252.")
        raise EncodingNeeded(message.format(encoding=encoding)) from None


def _refuse_binary(text: str, name: str) -> None:
    """Raise if more than 2% of the text's start is control characters."""
    sample = text[:_BINARY_SAMPLE]
    if len(_CONTROL.findall(sample)) > max(1, len(sample) / 50):
        message = tr(
            "{name} is a binary file of an unknown kind. Open a text, a document, a .w2v run "
            "or vectors. If it is UTF-16 with no byte-order mark, give its encoding."
        )
        raise EncodingNeeded(message.format(name=name))


def _unreadable(name: str, encoding: str) -> EncodingNeeded:
    message = tr("{name} cannot be read as {encoding}. Choose another encoding.")
    return EncodingNeeded(message.format(name=name, encoding=encoding))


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
