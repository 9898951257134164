"""The text of an HTML or XML tree, for the readers that have one."""

import html.entities
import re
from collections.abc import Collection
from typing import Any

from engine.base.i18n import tr
from engine.base.libraries import library
from engine.text.decoding import TooLarge
from engine.text.readers.reader import damaged
from engine.text.scripts import WRAP

# Tags that may stand inside a word or a sentence, in HTML and in TEI. All others part paragraphs.
_INLINE = frozenset(
    """a abbr acronym b bdi bdo big cite code del dfn em font i img ins kbd label mark nobr q ruby
    rb s samp small span strike strong sub sup time tt u var wbr
    add anchor c cb choice corr damage emph ex expan foreign fw g gap geogname gloss hi
    idno measure mentioned milestone num orgname orig pb pc persname placename ptr ref reg rs
    said seg sic socalled supplied term unclear
    bold command emphasis filename italic link literal xref""".split()  # noqa: SIM905
)
_TEI_INLINE = ("date", "name", "title")  # in other XML these are fields of their own
_LINE_BREAKS = frozenset(["br", "lb", "l"])
_NOT_THE_BODY = re.compile(
    r"(?i)(navigation|doc-toc|toc|doc-pagebreak|pagebreak|pagenum|navbar|navheader|navfooter)"
)
_NAMED_ENTITY = re.compile(rb"&(?!(?:lt|gt|amp|quot|apos);)[\w.-]+;")
_DEFINITION = re.compile(rb"<!ENTITY\s+([\w.-]+)\s+[\"']")


def name_of(element: Any) -> str:
    """The element's tag, without its namespace and in lower case. A comment has none."""
    if not isinstance(element.tag, str):
        return ""
    return element.tag.rpartition("}")[2].lower()


def find_text(root: Any, *names: str) -> str:
    """The text of the first element with one of these names that has any."""
    for element in root.iter():
        if name_of(element) in names:
            words = "".join(element.itertext()).split()
            if words:
                return " ".join(words)
    return ""


def parse_xml(data: bytes, name: str, encoding: str | None = None) -> Any:
    """The root element. The file's own entities are expanded within a limit, and none fetched."""
    etree = library("lxml.etree")
    data = _without_undefined_entities(data)
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities="internal",
        no_network=True,
        recover=True,
        huge_tree=True,
    )
    root = etree.fromstring(data.lstrip(), parser)
    for error in parser.error_log.filter_from_errors():
        if "amplification" in error.message or "LOOP" in error.type_name:
            message = tr(
                "{name} defines entities that would unpack past the limit. It was not read."
            )
            raise TooLarge(message.format(name=name))
        if not error.type_name.startswith("NS_"):  # an undeclared prefix does no harm
            raise damaged(name)
    return root


def parse_html(utf8: bytes) -> Any:
    etree = library("lxml.etree")
    return etree.fromstring(utf8, etree.HTMLParser(encoding="utf-8", huge_tree=True))


def text_of(root: Any, skipped: Collection[str], tei: bool = False) -> str:
    """The paragraphs, parted by blank lines, less `skipped` tags, navigation and page numbers."""
    parts: list[str] = []
    open_pre_tags = 0

    def add(text: str | None) -> None:
        if text:
            parts.append(text if open_pre_tags else _collapsed(text))

    walk = library("lxml.etree").iterwalk(root, ("start", "end", "comment", "pi"))
    for event, element in walk:
        name = name_of(element)

        # Add the break that the tag stands for.
        if name in _LINE_BREAKS:
            if element.get("break") == "no":  # a word goes on across it
                if parts:
                    parts[-1] = parts[-1].rstrip("- \n")
                element.tail = (element.tail or "").lstrip()
            elif event == "end":
                parts.append("\n")
        elif name == "w":  # one word, in a tagged corpus
            parts.append(" ")
        elif name and name not in _INLINE and not (tei and name in _TEI_INLINE):
            parts.append("\n\n")
        if name == "pre":
            open_pre_tags += 1 if event == "start" else -1

        # Add the text that follows the tag.
        if event == "start":
            if _is_skipped(element, name, skipped):
                walk.skip_subtree()
            else:
                add(element.text)
        elif element is not root:
            add(element.tail)
    return _with_tidy_breaks("".join(parts))


def _collapsed(text: str) -> str:
    """The text with single spaces. A line end is a space, except inside a script that has none."""
    if not text.isascii():
        text = WRAP.sub("", text)
    return re.sub(r"[ \t\r\n]+", " ", text)


def _with_tidy_breaks(text: str) -> str:
    """The text with no stray space around a line break, and one blank line between paragraphs."""
    text = re.sub(r"(?<=\S) ?\n ", "\n", text)
    text = re.sub(r" *\n(?: *\n)+ *", "\n\n", text)
    return text.strip()


def _is_skipped(element: Any, name: str, skipped: Collection[str]) -> bool:
    parent = element.getparent()
    if parent is not None and name_of(parent) == "choice" and name in ("sic", "orig", "abbr"):
        return True  # its neighbour holds the same word, corrected
    if name in skipped or element.get("hidden") is not None:
        return True
    return name not in ("html", "body") and _is_navigation(element)


def _is_navigation(element: Any) -> bool:
    """Whether its role, class or type marks it as navigation or a page number."""
    for key, value in element.items():
        names_role = key in ("role", "class") or key.endswith("type")
        if names_role and any(map(_NOT_THE_BODY.fullmatch, value.split())):
            return True
    return False


def _without_undefined_entities(data: bytes) -> bytes:
    """The XML, with numeric references for the named entities that it does not define.

    XML knows only five named entities, but files use HTML's. Any other becomes a space.
    """
    defined = {b"&%s;" % name for name in _DEFINITION.findall(data)}

    def replacement(found: re.Match[bytes]) -> bytes:
        entity = found[0]
        if entity in defined:
            return entity
        text = html.entities.html5.get(entity[1:].decode())
        if not text:
            return b" "
        return "".join(f"&#{ord(letter)};" for letter in text).encode()

    return _NAMED_ENTITY.sub(replacement, data)
