"""PDFs with a text layer: a document for each page, without running heads or page numbers."""

import re
import threading
import unicodedata
from collections import Counter

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.libraries import library
from engine.text.decoding import refuse_past_limit
from engine.text.readers.reader import Contents, File, Reader, damaged, locked

_PDFIUM = threading.Lock()  # the library is not safe on two threads
_EDGE = 3  # lines at each end of a page that may be its head or foot
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_BROKEN = re.compile(r"(\w+)[-\u00ad\u2010]\n+(\w+)")
_SENTENCE_END = re.compile(
    r"(?<!\bM[rs])(?<!\bMrs)[.!?。！？][\"”’')」』]*(?=\s|$)|[。！？][”」』]*"
)


def _read(file: File) -> Contents:
    pages, about = _extract(file)
    if not any(page.strip() for page in pages):
        message = tr(
            "{name} is a scan, with no text layer. Run it through OCR, and open the result."
        )
        raise UserError(message.format(name=file.name))
    lines = _without_heads(
        [[line.strip() for line in page.splitlines() if line.strip()] for page in pages]
    )
    widths = sorted(len(line) for page in lines for line in page)
    texts = _whole_sentences(
        [_as_paragraphs(page, widths[len(widths) * 3 // 4]) for page in lines] if widths else []
    )
    words = Counter(re.findall(r"\w+(?:-\w+)*", _BROKEN.sub(" ", " ".join(texts)).lower()))
    title = about.get("Title", "").strip() or file.name
    contents = Contents(lines_end=False)
    for number, text in enumerate(texts, 1):
        fields = [("author", about.get("Author", "")), ("page", str(number))]
        contents.add(
            _BROKEN.sub(lambda m: _mended(m, words), text), f"{title}, p. {number}", fields
        )
    if blank := sum(not page.strip() for page in pages):
        notice = tr("{name}: pages with no text layer: {count}")
        contents.notices.append(notice.format(name=file.name, count=blank))
    return contents


def _extract(file: File) -> tuple[list[str], dict[str, str]]:
    pdfium = library("pypdfium2")
    pages = list[str]()
    size = 0
    with _PDFIUM:
        try:
            document = pdfium.PdfDocument(file.data)
        except pdfium.PdfiumError as error:
            secret = re.search("password|security", str(error), re.IGNORECASE)
            raise (locked if secret else damaged)(file.name) from error
        try:
            for page in document:
                file.progress(len(pages) / len(document))
                text = page.get_textpage().get_text_range()
                page.close()
                # These are pdfium's marks for a hyphen at a line end.
                text = re.sub("[\x02\ufffe]", "-\n", text)
                pages.append(_LIGATURE.sub(lambda m: unicodedata.normalize("NFKC", m[0]), text))
                refuse_past_limit(size := size + len(text), file.name)
            return pages, document.get_metadata_dict()
        finally:
            document.close()


def _without_heads(pages: list[list[str]]) -> list[list[str]]:
    """A head or foot stands at a page's edge, and either recurs or holds the page's number."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    def offsets(line: str, index: int) -> set[int]:
        ends = (
            re.findall(r"^\W*(\d{1,5})\b|\b(\d{1,5})(?: ?/ ?\d+)?\W*$", line)
            if len(line) < 120
            else []
        )
        return {int(first or last) - index for first, last in ends}

    edges = [{*page[:_EDGE], *page[-_EDGE:]} for page in pages]
    shapes = Counter(form for edge in edges for form in set(map(shape, edge)))
    numbering = Counter(
        n
        for index, edge in enumerate(edges)
        for n in set().union(*(offsets(e, index) for e in edge))
    )
    steady = {n for n, times in numbering.items() if times >= max(2, len(pages) / 3)}

    def is_head(line: str, index: int) -> bool:
        if (
            re.fullmatch(r"[-– ]*(\d{1,5}|[ivxlc]{1,7})[-– ]*", line)
            or offsets(line, index) & steady
        ):
            return True
        beside = (
            pages[at][0] for at in (index - 1, index + 1) if 0 <= at < len(pages) and pages[at]
        )
        if (
            line == pages[index][0]
            and line.isupper()
            and any(top[:15] == line[:15] for top in beside)
        ):
            return True  # the chapter, then a section that changes from page to page
        # A chapter's heading recurs too, with another number, but not on the very next pages.
        nearby = (
            edges[at] for at in (index - 2, index - 1, index + 1, index + 2) if 0 <= at < len(pages)
        )
        often = shapes[shape(line)] >= min(3, max(2, len(pages)))
        return (
            often and any(char.isalpha() for char in line) and any(line in edge for edge in nearby)
        )

    kept = []
    for index, page in enumerate(pages):
        first = 0
        stop = len(page)
        while first < min(_EDGE, stop) and is_head(page[first], index):
            first += 1
        while stop > max(first, len(page) - _EDGE) and is_head(page[stop - 1], index):
            stop -= 1
        kept.append(page[first:stop])
    return kept


def _as_paragraphs(lines: list[str], full: int) -> str:
    """A PDF has no paragraphs. A short line before a capital is taken to end one."""
    ends = (
        len(line) < 0.6 * full and not after[:1].islower()
        for line, after in zip(lines, [*lines[1:], "a"], strict=False)
    )
    return "".join(line + "\n" * (1 + end) for line, end in zip(lines, ends, strict=False))


def _whole_sentences(texts: list[str]) -> list[str]:
    """A sentence that runs over a page's end goes with the page on which it begins."""
    for index in range(len(texts) - 1):
        text = texts[index].rstrip()
        after = texts[index + 1]
        if text and not _SENTENCE_END.search(text[-3:]):
            end = _SENTENCE_END.search(after, 0, 1000) or re.search(r"\S+", after)
            cut = end.end() if end else 0
            texts[index] = f"{text}\n{after[:cut]}"
            texts[index + 1] = after[cut:]
    return texts


def _mended(broken: re.Match[str], words: Counter[str]) -> str:
    """A hyphen at a line end is kept where the text's other words show it to be the word's own."""
    first = broken[1].lower()
    second = broken[2].lower()
    both_words = words[first] and words[second] and min(len(first), len(second)) > 2
    own = words[f"{first}-{second}"] > words[first + second] or (
        both_words and not words[first + second]
    )
    return broken[1] + "-" * bool(own or not second.isalpha()) + broken[2]


PDF = Reader("PDF", lambda file: re.match(rb"\s*%PDF-\d", file.data[:1024]), _read)
