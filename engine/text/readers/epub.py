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
_LONGEST_HEADING = 100  # characters


def _read(file: File) -> Contents:
    file.refuse_much_markup()
    container = _xml(file, _CONTAINER)
    package_path = _elements(container, "rootfile")[0].get("full-path")
    package = _xml(file, package_path)
    title = find_text(package, "title") or file.name
    author = find_text(package, "creator")
    paths = _chapter_paths(package, posixpath.dirname(package_path))
    if _encrypted_paths(file) & set(paths):  # encrypted fonts alone do no harm
        raise locked(file.name)

    contents = Contents()
    for index, path in enumerate(dict.fromkeys(paths)):
        file.progress(index / len(paths))
        page = _page(file, path)
        heading = find_text(page, "h1", "h2", "h3")[:_LONGEST_HEADING]
        chapter = heading or str(len(contents.texts) + 1)
        full_title = title if chapter == title else f"{title}: {chapter}"
        fields = [("book", title), ("author", author), ("chapter", chapter)]
        contents.add(text_of(page, NOT_TEXT_IN_HTML), full_title, fields)
    return contents


def _chapter_paths(package: Any, folder: str) -> list[str]:
    """The spine's HTML files in reading order, without the table of contents."""
    items = {item.get("id"): item for item in _elements(package, "item")}
    spine = [items[entry.get("idref")] for entry in _elements(package, "itemref")]
    paths = []
    for item in spine:
        is_navigation = "nav" in item.get("properties", "").split()
        is_html = "html" in item.get("media-type", "html")
        if is_html and not is_navigation:
            path = posixpath.join(folder, unquote(item.get("href")))
            paths.append(posixpath.normpath(path))
    return paths


def _encrypted_paths(file: File) -> set[str]:
    if _ENCRYPTION not in file.members:
        return set()
    references = _elements(_xml(file, _ENCRYPTION), "cipherreference")
    return {unquote(reference.get("URI", "")) for reference in references}


def _page(file: File, path: str) -> Any:
    try:
        return _xml(file, path)
    except TooLarge:
        raise
    except UserError:  # many books hold HTML that is not well-formed
        return parse_html(decode(_member(file, path), file.name).utf8)


def _xml(file: File, path: str) -> Any:
    return parse_xml(_member(file, path), file.name)


def _member(file: File, path: str) -> bytes:
    file.refuse_much_markup(file.members[path].file_size)
    return file.archive.read(path)


def _elements(root: Any, name: str) -> list[Any]:
    return [element for element in root.iter() if name_of(element) == name]


EPUB = Reader("EPUB", lambda file: _CONTAINER in file.members, _read)
