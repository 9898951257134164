"""What a reader makes of a file, before any words are counted."""

from engine.base.progress import silent
from engine.text import Reading
from engine.text.documents import as_utf8
from engine.text.readers.kinds import read_file
from engine.text.readers.reader import File


def contents_of(data, name="file", **options):
    _, contents = read_file(File(name, as_utf8(data), Reading(**options), silent))
    return contents


def texts_of(data, name="file", **options):
    texts = contents_of(data, name, **options).texts
    return [as_utf8(text).decode().strip() for text in texts]


def left_out(contents):
    """The number of words of each kind in the account."""
    return {each.kind: each.words for each in contents.account.omissions}
