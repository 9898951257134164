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
_LINES = frozenset(["br", "lb", "l"])
_NOT_THE_BODY = re.compile(
    r"(?i)(navigation|doc-toc|toc|doc-pagebreak|pagebreak|pagenum|navbar|navheader|navfooter)"
)
_NAMED_ENTITY = re.compile(rb"&(?!(?:lt|gt|amp|quot|apos);)[\w.-]+;")
_DEFINITION = re.compile(rb"<!ENTITY\s+([\w.-]+)\s+[\"']")


def name_of(element: Any) -> str:
    """Without its namespace, in lower case. A comment has none."""
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def find_text(root: Any, *names: str) -> str:
    """The text of the first element with one of these names that has any."""
    texts = (" ".join("".join(e.itertext()).split()) for e in root.iter() if name_of(e) in names)
    return next(filter(None, texts), "")


def parse_xml(data: bytes, name: str, encoding: str | None = None) -> Any:
    """Entities that the file defines are expanded, within libxml2's limit. None is fetched."""
    etree = library("lxml.etree")
    own = {b"&%s;" % name for name in _DEFINITION.findall(data)}
    data = _NAMED_ENTITY.sub(
        lambda found: found[0] if found[0] in own else _as_numbers(found[0]), data
    )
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
    """Paragraphs apart by blank lines, without `skipped` elements, navigation or page numbers."""
    parts: list[str] = []
    verbatim = 0  # how many <pre> are open

    def put(text: str | None) -> None:
        if text:
            parts.append(text if verbatim else re.sub(r"[ \t\r\n]+", " ", _unwrapped(text)))

    walk = library("lxml.etree").iterwalk(root, ("start", "end", "comment", "pi"))
    for event, element in walk:
        name = name_of(element)
        if name in _LINES:
            if element.get("break") == "no":
                parts[-1:] = [part.rstrip("- \n") for part in parts[-1:]]
                element.tail = (element.tail or "").lstrip()
            elif event == "end":
                parts.append("\n")
        elif name and name not in _INLINE and not (tei and name in _TEI_INLINE):
            parts.append(" " if name == "w" else "\n\n")
        verbatim += (name == "pre") * (1 if event == "start" else -1)
        if event != "start":
            put(None if element is root else element.tail)
        elif _is_skipped(element, name, skipped):
            walk.skip_subtree()
        else:
            put(element.text)
    return re.sub(r" *\n(?: *\n)+ *", "\n\n", re.sub(r"(?<=\S) ?\n ", "\n", "".join(parts))).strip()


def _unwrapped(text: str) -> str:
    """A line end in the source is a space, except inside a script that has none."""
    return text if text.isascii() else WRAP.sub("", text)


def _is_skipped(element: Any, name: str, skipped: Collection[str]) -> bool:
    parent = element.getparent()
    if parent is not None and name_of(parent) == "choice" and name in ("sic", "orig", "abbr"):
        return True  # its neighbour holds the same word, corrected
    roles = (
        value for key, value in element.items() if key in ("role", "class") or key.endswith("type")
    )
    return (
        name in skipped
        or element.get("hidden") is not None
        or (
            name not in ("html", "body")
            and any(_NOT_THE_BODY.fullmatch(word) for v in roles for word in v.split())
        )
    )


def _as_numbers(entity: bytes) -> bytes:
    """XML knows only five named entities, but files use HTML's. Any other is left out."""
    text = html.entities.html5.get(entity[1:].decode())
    return "".join(f"&#{ord(letter)};" for letter in text).encode() if text else b" "
