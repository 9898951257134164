"""Whether a line end is a sentence end, and cutting a long text where no harm is done."""

import re
from collections.abc import Iterator
from itertools import pairwise

from engine.text.chinese import HAN

BLOCK = 1 << 17  # characters handled at once: a few milliseconds of holding the GIL
SAMPLE = 1 << 14

_SENTENCE_END = re.compile(r"[.!?](?!\w)|[。！？।؟]")
_FINISHED_LINE = re.compile(r"[.!?。！？।؟…][\W_]*$")
_PARAGRAPH = re.compile(r"\n(?:[^\S\n]*\n|(?=[\t\u3000]))")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")  # left in text saved from a terminal
_OTHER_LINE_ENDS = ("\r\n", "\r", "\x85", "\u2028")
# Best first. A line end after a Chinese character may be inside a word.
_CUTS = (re.compile(rf"[^\s{HAN}](?=\s)|[。，！？]"), re.compile(r"\S(?=\s)"), re.compile(r"\W"))


def unify_line_ends(text: str) -> str:
    for line_end in _OTHER_LINE_ENDS:
        if line_end[0] in text:
            text = text.replace(line_end, "\n")
    return text.replace("\u2029", "\n\n")


def sample(text: str, places: int = 8) -> str:
    """Stretches from all through the text, so that a preface does not speak for the book."""
    if len(text) > places * SAMPLE:
        starts = range(0, len(text), len(text) // places + 1)
        text = "\n\n".join(text[start : start + SAMPLE] for start in starts)
    return unify_line_ends(text)


def is_wrapped(text: str) -> bool:
    """Whether this is punctuated prose whose lines break because they are full."""
    lines = [line.strip() for line in text.split("\n")]
    widths = sorted(_width(line) for line in lines if line)
    pairs = [(line, after) for line, after in pairwise(lines) if line and after]
    if not pairs or len(_SENTENCE_END.findall(text)) < len(widths) / 10:
        return False
    margin = widths[len(widths) * 9 // 10]
    running_on = sum(_runs_on(line, after, margin) for line, after in pairs)
    return 28 <= margin <= 200 and running_on >= max(len(pairs) / 3, len(widths) / 10)


def mark_breaks(block: str, lines_end_sentences: bool) -> str:
    """Put a full stop wherever the layout ends a sentence."""
    if lines_end_sentences:
        return block.replace("\n", " . ")
    return _PARAGRAPH.sub(" . ", block)


def blocks(text: str) -> Iterator[tuple[str, float]]:
    """The text in blocks, each with the fraction of the text that has then been given."""
    start = 0
    while start < len(text):
        stop = start + BLOCK
        cuts = (cut.search(text, stop, stop + SAMPLE) for cut in _CUTS)
        stop = next((found.end() for found in cuts if found), stop + SAMPLE)
        yield _COLOUR.sub("", unify_line_ends(text[start:stop])), min(1.0, stop / len(text))
        start = stop


def _width(line: str) -> int:
    """Columns on screen, near enough: a Chinese character takes two."""
    return len(line) if line.isascii() else len(line) + len(re.findall("[\u2e80-\uffef]", line))


def _runs_on(line: str, after: str, margin: int) -> bool:
    return (
        _width(line) >= 0.7 * margin
        and (" " in line or _width(line) > len(line))
        and not _FINISHED_LINE.search(line[-8:])
        and not (after[0].isupper() and not after[:12].isupper())
    )
