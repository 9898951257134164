"""EPUB books: a document for each file of the spine, which is usually a chapter."""

import posixpath
from typing import Any
from urllib.parse import unquote

from engine.base.errors import UserError
from engine.text.decoding import TooLarge, decode
from engine.text.readers.markup import find_text, name_of, parse_html, parse_xml, text_of
from engine.text.readers.pages import NOT_TEXT_IN_HTML
from engine.text.readers.reader import Contents, File, Reader, locked

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


def _read(file: File) -> Contents:
    file.refuse_much_markup()

    def member(name: str) -> bytes:
        file.refuse_much_markup(file.members[name].file_size)
        return file.archive.read(name)

    def named(name: str, tag: str) -> list[Any]:
        return [e for e in parse_xml(member(name), file.name).iter() if name_of(e) == tag]

    package = named(_CONTAINER, "rootfile")[0].get("full-path")
    about = parse_xml(member(package), file.name)
    title = find_text(about, "title") or file.name
    author = find_text(about, "creator")
    items = {item.get("id"): item for item in named(package, "item")}
    spine = [items[entry.get("idref")] for entry in named(package, "itemref")]
    spine = [
        i
        for i in spine
        if "nav" not in i.get("properties", "").split() and "html" in i.get("media-type", "html")
    ]
    paths = [
        posixpath.normpath(posixpath.join(posixpath.dirname(package), unquote(item.get("href"))))
        for item in spine
    ]
    encrypted = named(_ENCRYPTION, "cipherreference") if _ENCRYPTION in file.members else []
    if {unquote(entry.get("URI", "")) for entry in encrypted} & set(paths):  # and not just fonts
        raise locked(file.name)
    contents = Contents()
    for index, path in enumerate(dict.fromkeys(paths)):
        file.progress(index / len(paths))
        try:
            page = parse_xml(member(path), file.name)
        except TooLarge:
            raise
        except UserError:  # many books hold HTML that is not well-formed
            page = parse_html(decode(member(path), file.name).utf8)
        chapter = find_text(page, "h1", "h2", "h3")[:100] or str(len(contents.texts) + 1)
        fields = [("book", title), ("author", author), ("chapter", chapter)]
        contents.add(text_of(page, NOT_TEXT_IN_HTML), _placed(title, chapter), fields)
    return contents


def _placed(title: str, chapter: str) -> str:
    return title if chapter == title else f"{title}: {chapter}"


EPUB = Reader("EPUB", lambda file: _CONTAINER in file.members, _read)
