"""Reading word-pair and analogy sets, which are told apart by their content."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.text.decoding import read_text

LARGEST_SET = 20_000_000  # bytes
_SCORE = re.compile(r"[-+−]?([0-9]{1,20}([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?")
_NO_SCORE = re.compile(r"(?i)|[-+]?(nan|inf|infinity)|n/?a|null|none|[-–?]|#.*|(.*\W)?\d.*")
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．－", "0123456789.-")
_SECTION = re.compile(r'[\s,;"]*[:：][\s,;"]*(\w.*?)[\s,;"]*')
_IGNORED = re.compile(r'[\s,;|"]*(#.*)?|sep=.')

Line = tuple[int, str, str]  # its number, its section and its text
Items = dict[int, "SetItem | None"]  # by line number; None for a pair whose score is unreadable


@dataclass(frozen=True)
class SetItem:
    """One line of an evaluation set."""

    section: str
    words: tuple[str, ...]  # a pair, or the four words of "a is to b as c is to d"
    score: float = 0.0  # people's rating of a pair


def read_set(path: Path) -> tuple[list[SetItem], list[str]]:
    """The items of a set, all of one kind, and notices about the lines that are not items."""
    if path.is_file() and path.stat().st_size > LARGEST_SET:
        message = tr("{name} is too large for an evaluation set: the limit is {limit} MB.")
        raise UserError(message.format(name=path.name, limit=LARGEST_SET // 10**6))
    lines: list[Line] = []
    section = ""
    for number, text in enumerate(re.split(r"\r\n?|\n", read_text(path)), 1):
        if len(text) < 1000 and (heading := _SECTION.fullmatch(text)):
            section = heading[1]
        elif not _IGNORED.fullmatch(text):
            lines.append((number, section, text))
    best: tuple[Items, list[str]] = {}, []
    for separator in "\t;,| ":
        table = [_fields(text, separator) for _, _, text in lines]
        readings = best, _pairs(lines, table), _analogies(lines, table)
        best = max(readings, key=lambda reading: len(_readable(reading[0])))
        if len(_readable(best[0])) == len(lines):
            break
    items = _readable(best[0])
    notices = best[1]
    if not items or len(items) < len(lines) / 2:
        message = tr(
            "{name} is not an evaluation set. Each line should hold two words and a score, "
            "or the four words of an analogy."
        )
        raise UserError(message.format(name=path.name))
    first = min(best[0])  # what comes before it, outside any section, is a title or a header
    if skipped := [n for n, section, _ in lines if (n >= first or section) and n not in items]:
        message = tr("Lines left out as unreadable: {count:,}. The first is line {line}.")
        notices.append(message.format(count=len(skipped), line=skipped[0]))
    return list(items.values()), notices


def _readable(items: Items) -> dict[int, SetItem]:
    return {number: item for number, item in items.items() if item}


def _score(field: str) -> float | None:
    if not _SCORE.fullmatch(field := field if field.isascii() else field.translate(_FULL_WIDTH)):
        return None
    return float(field.replace(",", ".").replace("−", "-"))


def _fields(text: str, separator: str) -> list[str]:
    if separator == " ":
        return text.split()
    try:
        fields = next(csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        fields = text.split(separator)
    return [field.strip() for field in fields]


def _pairs(lines: list[Line], table: list[list[str]]) -> tuple[Items, list[str]]:
    """The words are the first two columns of text; the score, the first of numbers after them."""
    numbers: Counter[int] = Counter()
    texts: Counter[int] = Counter()
    fractional = set()
    for fields in table:
        for column, field in enumerate(fields):
            if (score := _score(field)) is not None:
                numbers[column] += 1
                if not score.is_integer():
                    fractional.add(column)
            elif field:
                texts[column] += 1
    words = sorted(c for c in texts if texts[c] > max(numbers[c], len(table) / 2))[:2]
    numeric = sorted(c for c in numbers if len(words) == 2 and numbers[c] >= len(table) / 2)
    # With none after the words, the score may come sooner, but whole numbers there count rows.
    scores = [c for c in numeric if c > words[1]] or [c for c in numeric if c in fractional]
    if not scores:
        return {}, []
    items: Items = {}
    for (number, section, _), fields in zip(lines, table, strict=True):
        first, second, cell = (fields[c] if c < len(fields) else "" for c in (*words, scores[0]))
        if first and second and (score := _score(cell)) is not None:
            items[number] = SetItem(section, (first, second), score)
        elif first and second and len(fields) > scores[0] and _NO_SCORE.fullmatch(cell):
            items[number] = None
    notice = tr("Several columns hold numbers. Column {column} was taken as the score.")
    return items, [notice.format(column=scores[0] + 1)] if len(scores) > 1 else []


def _analogies(lines: list[Line], table: list[list[str]]) -> tuple[Items, list[str]]:
    sectioned = any(section for _, section, _ in lines[-1:])
    items: Items = {}
    for (number, section, _), fields in zip(lines, table, strict=True):
        words = tuple(filter(None, fields))
        # Numbers are words only under a section line: elsewhere they are scores, or vectors.
        if len(words) == 4 and (section if sectioned else not any(map(_SCORE.fullmatch, words))):
            items[number] = SetItem(section, words)
    return items, []
