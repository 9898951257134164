"""Plain text, which is one document."""

from engine.base.i18n import mark
from engine.text.readers.reader import Contents, File, Reader


def _read(file: File) -> Contents:
    return Contents(texts=[file.decoded.utf8], titles=[file.name])


PLAIN = Reader(mark("plain text"), lambda _: True, _read)
