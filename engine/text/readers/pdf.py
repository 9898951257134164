"""PDFs with a text layer: a document for each page, without running heads or page numbers."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.libraries import library
from engine.text.decoding import refuse_past_limit
from engine.text.readers.reader import Contents, File, Reader, damaged, locked

_PDFIUM = threading.Lock()  # the library is not safe on two threads
_EDGE = 3  # lines at each end of a page that may be its head or foot
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_BROKEN_WORD = re.compile(r"(\w+)[-\u00ad\u2010]\n+(\w+)")
_SENTENCE_END = re.compile(
    r"(?<!\bM[rs])(?<!\bMrs)[.!?。！？][\"”’')」』]*(?=\s|$)|[。！？][”」』]*"
)
_PAGE_NUMBER = re.compile(r"[-– ]*(\d{1,5}|[ivxlc]{1,7})[-– ]*")
_NUMBER_AT_EITHER_END = re.compile(r"^\W*(\d{1,5})\b|\b(\d{1,5})(?: ?/ ?\d+)?\W*$")
_LONGEST_NUMBERED_HEAD = 119  # characters
_LONGEST_OVERRUN = 1000  # characters of a sentence on the next page
_SHORT_LINE = 0.6  # of a full line's length


def _read(file: File) -> Contents:
    pages, metadata = _extract(file)
    blank_pages = sum(not page.strip() for page in pages)
    if blank_pages == len(pages):
        message = tr(
            "{name} is a scan, with no text layer. Run it through OCR, and open the result."
        )
        raise UserError(message.format(name=file.name))
    title = metadata.get("Title", "").strip() or file.name
    author = metadata.get("Author", "")
    contents = Contents(lines_end=False)
    for number, text in enumerate(_as_prose(pages), 1):
        fields = [("author", author), ("page", str(number))]
        contents.add(text, f"{title}, p. {number}", fields)
    if blank_pages:
        notice = tr("{name}: pages with no text layer: {count}")
        contents.notices.append(notice.format(name=file.name, count=blank_pages))
    return contents


@contextmanager
def opened_pdf(data: bytes, name: str) -> Iterator[Any]:
    """A document of pdfium's, which no other thread uses until the block ends."""
    pdfium = library("pypdfium2")
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                yield document
        except pdfium.PdfiumError as error:
            if re.search("password|security", str(error), re.IGNORECASE):
                raise locked(name) from error
            raise damaged(name) from error


def _extract(file: File) -> tuple[list[str], dict[str, str]]:
    """The text of each page, and the document's metadata."""
    pages: list[str] = []
    size = 0
    with opened_pdf(file.data, file.name) as document:
        for page in document:
            file.progress(len(pages) / len(document))
            text = page.get_textpage().get_text_range()
            page.close()
            # These are pdfium's marks for a hyphen at a line end.
            text = re.sub("[\x02\ufffe]", "-\n", text)
            pages.append(_LIGATURE.sub(_separate_letters, text))
            size += len(text)
            refuse_past_limit(size, file.name)
        return pages, document.get_metadata_dict()


def _separate_letters(ligature: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", ligature[0])


def _as_prose(raw_pages: list[str]) -> list[str]:
    """Each page without its head and foot, in paragraphs, whole sentences and whole words."""
    pages = _without_heads([_filled_lines(page) for page in raw_pages])
    lengths = sorted(len(line) for page in pages for line in page)
    if not lengths:
        return []
    full_length = lengths[len(lengths) * 3 // 4]  # the upper quartile
    texts = [_as_paragraphs(page, full_length) for page in pages]
    return _whole_words(_whole_sentences(texts))


def _filled_lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _without_heads(pages: list[list[str]]) -> list[list[str]]:
    heads = _RunningHeads(pages)
    kept = []
    for index, page in enumerate(pages):
        first = 0
        stop = len(page)
        while first < min(_EDGE, stop) and heads.is_head(page[first], index):
            first += 1
        while stop > max(first, len(page) - _EDGE) and heads.is_head(page[stop - 1], index):
            stop -= 1
        kept.append(page[first:stop])
    return kept


class _RunningHeads:
    """A test for heads and feet: lines at a page's edge that recur, or hold the page's number."""

    def __init__(self, pages: list[list[str]]) -> None:
        self._pages = pages
        self._edges = [set(page[:_EDGE] + page[-_EDGE:]) for page in pages]

        # Count the pages on which each pattern, and each offset of the numbering, is seen.
        self._patterns: Counter[str] = Counter()
        offsets: Counter[int] = Counter()
        for index, edge in enumerate(self._edges):
            self._patterns.update({_pattern(line) for line in edge})
            offsets.update({offset for line in edge for offset in _number_offsets(line, index)})
        enough = max(2, len(pages) / 3)
        self._steady_offsets = {offset for offset, times in offsets.items() if times >= enough}

    def is_head(self, line: str, index: int) -> bool:
        """Whether a line at the edge of the page with this index is its head or foot."""
        return (
            self._has_page_number(line, index)
            or self._begins_like_neighbour(line, index)
            or self._recurs(line, index)
        )

    def _has_page_number(self, line: str, index: int) -> bool:
        if _PAGE_NUMBER.fullmatch(line):
            return True
        return bool(_number_offsets(line, index) & self._steady_offsets)

    def _begins_like_neighbour(self, line: str, index: int) -> bool:
        """Whether it names the chapter in capitals, then a section that changes with the page."""
        if line != self._pages[index][0] or not line.isupper():
            return False
        neighbours = [self._pages[other] for other in self._near(index, 1)]
        return any(page[0][:15] == line[:15] for page in neighbours if page)

    def _recurs(self, line: str, index: int) -> bool:
        enough = 3 if len(self._pages) > 2 else 2
        if self._patterns[_pattern(line)] < enough or not any(map(str.isalpha, line)):
            return False
        # A chapter's heading recurs too, with another number, but not on the very next pages.
        return any(line in self._edges[other] for other in self._near(index, 2))

    def _near(self, index: int, reach: int) -> list[int]:
        """The indices of the other pages within reach of one."""
        first = max(0, index - reach)
        stop = min(len(self._pages), index + reach + 1)
        return [other for other in range(first, stop) if other != index]


def _pattern(line: str) -> str:
    """The line with all its numbers made alike."""
    return re.sub(r"\d+", "0", line)


def _number_offsets(line: str, index: int) -> set[int]:
    """How far each number at an end of the line is from its page's index."""
    if len(line) > _LONGEST_NUMBERED_HEAD:
        return set()
    numbers = _NUMBER_AT_EITHER_END.findall(line)
    return {int(at_start or at_end) - index for at_start, at_end in numbers}


def _as_paragraphs(lines: list[str], full_length: int) -> str:
    """The lines as paragraphs. A PDF marks none, so a short line before a capital ends one."""
    parts = []
    for index, line in enumerate(lines):
        is_short = len(line) < _SHORT_LINE * full_length
        is_last = index + 1 == len(lines)
        ends_paragraph = is_short and not is_last and not lines[index + 1][0].islower()
        parts.append(line + ("\n\n" if ends_paragraph else "\n"))
    return "".join(parts)


def _whole_sentences(texts: list[str]) -> list[str]:
    """The pages, with a sentence that runs over a page's end moved to where it begins."""
    for index in range(len(texts) - 1):
        text = texts[index].rstrip()
        after = texts[index + 1]
        if text and not _SENTENCE_END.search(text[-3:]):
            end = _SENTENCE_END.search(after, 0, _LONGEST_OVERRUN) or re.search(r"\S+", after)
            cut = end.end() if end else 0
            texts[index] = f"{text}\n{after[:cut]}"
            texts[index + 1] = after[cut:]
    return texts


def _whole_words(texts: list[str]) -> list[str]:
    """The pages, with the words joined that were broken at a line end."""
    unbroken = _BROKEN_WORD.sub(" ", " ".join(texts)).lower()
    counts = Counter(re.findall(r"\w+(?:-\w+)*", unbroken))

    def joined(broken: re.Match[str]) -> str:
        first, second = broken.groups()
        if _keeps_hyphen(first.lower(), second.lower(), counts):
            return f"{first}-{second}"
        return first + second

    return [_BROKEN_WORD.sub(joined, text) for text in texts]


def _keeps_hyphen(first: str, second: str, counts: Counter[str]) -> bool:
    """Whether the text's other words show that a hyphen at a line end is the word's own."""
    if not second.isalpha():
        return True
    with_hyphen = counts[f"{first}-{second}"]
    without_hyphen = counts[first + second]
    if with_hyphen or without_hyphen:
        return with_hyphen > without_hyphen
    return all(len(half) > 2 and half in counts for half in (first, second))


PDF = Reader("PDF", lambda file: re.match(rb"\s*%PDF-\d", file.data[:1024]), _read)
