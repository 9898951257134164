"""A file as a string."""

import codecs
import gzip
from pathlib import Path

from engine.base import limits
from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.input_file import input_file
from engine.base.progress import Progress, silent

CHUNK_BYTES = 1 << 22


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, unzipped if need be, with no BOM. Line ends are left as they are."""
    return read_text_and_encoding(path, encoding)[0]


def read_text_and_encoding(
    path: Path, encoding: str | None = None, progress: Progress = silent
) -> tuple[str, str]:
    path = Path(path)
    data = _read_bytes(path, progress)
    encoding = encoding or _detect(data, path.name)
    chunks = (data[start : start + CHUNK_BYTES] for start in range(0, len(data), CHUNK_BYTES))
    parts: list[str] = []
    try:
        "".encode(encoding)  # turns away codecs that are not for text, such as zip
        for part in codecs.iterdecode(chunks, encoding):  # in chunks, to let other threads run
            parts.append(part if parts else part.removeprefix("\ufeff"))
            progress(1.0)
    except LookupError:
        message = tr("“{encoding}” is not a known encoding. Try utf-8, gb18030, big5 or cp1252.")
        raise UserError(message.format(encoding=encoding)) from None
    except UnicodeError:
        message = tr("{name} cannot be read as {encoding}. Choose another encoding.")
        raise UserError(message.format(name=path.name, encoding=encoding)) from None
    data = b""  # frees the bytes before the text is doubled
    return "".join(parts), encoding


def refuse_past_limit(size: int, name: str) -> None:
    if size > limits.TEXT_BYTES:
        message = tr("{name} holds more than {limit:g} GB of text. Open a part of it.")
        raise UserError(message.format(name=name, limit=limits.TEXT_BYTES / 1024**3))


def _detect(data: bytes, name: str) -> str:
    if not data:
        return "utf-8"
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
    if encoding is None:
        message = tr("{name} does not look like text. Save it as plain text, or name its encoding.")
        raise UserError(message.format(name=name))
    return encoding


def _read_bytes(path: Path, progress: Progress) -> bytes:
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
