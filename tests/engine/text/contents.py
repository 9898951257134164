"""One file as its reader gives it, before any words are counted."""

from engine.base.progress import silent
from engine.text import Reading
from engine.text.readers.kinds import read_file, reader_for
from engine.text.readers.reader import File


def file_of(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return File("file", data, Reading(**options), silent)


def reader_of(content):
    return reader_for(file_of(content))


def contents_of(content, **options):
    _, contents = read_file(file_of(content, **options))
    return contents


def left_out(contents):
    """The sample of each kind in the account."""
    return {each.kind: each.sample for each in contents.account.omissions}
