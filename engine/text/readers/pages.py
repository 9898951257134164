"""Web pages, TEI and other XML."""

import re

from engine.text.readers.markup import find_text, name_of, parse_html, parse_xml, text_of
from engine.text.readers.reader import Contents, File, Reader

NOT_TEXT_IN_HTML = frozenset(
    "head script style nav noscript template svg math button select textarea iframe rt rp".split()  # noqa: SIM905
)
_NOT_TEXT_IN_XML = frozenset(["teiheader", "fw", "script", "style", "binary", "facsimile"])
_PROLOGUE = r"\s*(?:(?:<\?.{0,500}?\?>|<!--.{0,5000}?-->)\s*){0,20}"
_PAGE = re.compile(
    _PROLOGUE + r"<(?:!doctype\s+html|(?:html|head|body|meta|title)[\s>])",
    re.IGNORECASE | re.DOTALL,
)
_FRAGMENT = re.compile(
    _PROLOGUE + r"<(p|div|h[1-6]|article|section|main|pre|ul|table)[\s>].*?</\1>",
    re.IGNORECASE | re.DOTALL,
)
_DECLARED = re.compile(r"\s*<(?:\?xml\s|!DOCTYPE\s)", re.IGNORECASE)
_ROOT = re.compile(_PROLOGUE + r"<([\w:.-]+)[\s>]", re.DOTALL)
_SELF_CLOSED = re.compile(rb"(?i)<(title|script|style)\b[^<>]*/>")
_LONGEST_TITLE = 200  # characters


def is_web_page(head: str) -> bool:
    if _PAGE.match(head):
        return True
    return not _DECLARED.match(head) and bool(_FRAGMENT.match(head))


def _read_html(file: File) -> Contents:
    file.refuse_much_markup(len(file.decoded.utf8))
    # HTML would take all that follows XHTML's <title/> or <script/> for their content.
    root = parse_html(_SELF_CLOSED.sub(b"", file.decoded.utf8))
    if root is None:
        return Contents()
    main = root.findall(".//main")
    for part in root.xpath("//header|//footer|//aside"):
        if not part.xpath("ancestor::article|ancestor::main|ancestor::section|self::header//h1"):
            part.tag = "nav"  # the site's, and not the text's
    text = text_of(main[0] if len(main) == 1 else root, NOT_TEXT_IN_HTML)
    return Contents().add(text, find_text(root, "title") or file.name)


def _knows_xml(file: File) -> bool:
    """Whether it is declared as XML, or else one element holds it all."""
    if _DECLARED.match(file.head):
        return True
    root = _ROOT.match(file.head)
    if not root or root[1] == "s":  # a corpus may have <s> on every line
        return False
    tag = root[1]
    closing = f"</{tag}>".encode()
    text = file.decoded.utf8
    closes_at_end = text[-200:].rstrip().endswith(closing)
    return (closes_at_end or tag.startswith("TEI")) and text.count(closing) <= 1


def _read_xml(file: File) -> Contents:
    file.refuse_much_markup(len(file.decoded.utf8))
    root = parse_xml(file.decoded.utf8, file.name, "utf-8")
    contents = Contents()
    # A TEI corpus holds several documents.
    documents = [child for child in root if name_of(child) == "tei"] or [root]
    for document in documents:
        header = next((child for child in document if name_of(child) == "teiheader"), None)
        if header is None:
            title = find_text(document, "title")
            fields = []
        else:
            title = find_text(header, "title")
            fields = [("author", find_text(header, "author"))]
        text = text_of(document, _NOT_TEXT_IN_XML, tei=header is not None)
        contents.add(text, title[:_LONGEST_TITLE] or file.name, fields)
    return contents


HTML = Reader("HTML", lambda file: is_web_page(file.head), _read_html)
XML = Reader("XML", _knows_xml, _read_xml)
