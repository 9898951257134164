"""A Project Gutenberg book, in any format, is what lies between its two marker lines."""

import re
from dataclasses import replace

from engine.text.readers.reader import Contents

_MARKER = rb"\*\*\* ?%s OF (?:THE |THIS )?PROJECT GUTENBERG E-?(?:BOOK|TEXT),?([^*]{0,400})\*\*\*"
_START, _END = (re.compile(_MARKER % word, re.IGNORECASE) for word in (b"START", b"END"))
_TITLE = re.compile(rb"^\s*Title\s*:[ \t]*(\S[^\r\n]*)", re.MULTILINE)
_HEADER = 1 << 16  # bytes within which the book begins


def without_licence(contents: Contents, name: str) -> Contents:
    texts = [
        text.encode(errors="replace") if isinstance(text, str) else text
        for text in contents.texts[:5]
    ]
    starts = [_START.search(text, 0, _HEADER) for text in texts]
    first, start = next(((n, found) for n, found in enumerate(starts) if found), (0, None))
    if start is None:
        return contents
    named = _TITLE.search(texts[first], 0, start.start())
    title = (named[1] if named else start[1]).decode(errors="replace").strip() or name
    book = replace(contents, texts=[], titles=[], fields={})
    for number in range(first, len(contents.texts)):
        text = contents.texts[number]
        text = text.encode(errors="replace") if isinstance(text, str) else text
        end = _END.search(text)
        own = contents.titles[number]
        fields = [
            (field, values[number])
            for field, values in contents.fields.items()
            if number < len(values)
        ]
        body = text[start.end() if number == first else 0 : end.start() if end else None]
        book.add(body, title if own == name else own, fields)
        if end:
            break
    return book
