"""Plain text, which is one document."""

from engine.base.i18n import mark
from engine.text.readers.reader import Contents, Reader

PLAIN = Reader(
    mark("plain text"), lambda _: True, lambda file: Contents([file.decoded.utf8], [file.name])
)
