"""Finding the text column of a CSV or TSV file, and telling such a file from prose."""

import importlib.util
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean
from typing import Any

from engine.base import limits
from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress
from engine.text.chinese import HAN

SEPARATORS = "\t,;|"
SAMPLE_ROWS, SAMPLE_CHARACTERS = 300, 1 << 20
TITLE_ROWS = 10

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_WORD = re.compile(rf"[{HAN}]{{1,2}}|(?<!\S)[^\w\s]*[^\W\d]")
_NUMBER = re.compile(r"[^\w]*\d[\d\W]*")  # also dates, times and prices


def _own_csv() -> Any:
    """A private copy of the csv parser, whose limit on a cell can be lifted for us alone."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(min(limits.TEXT_BYTES, 2**31 - 1))
    return module


csv = _own_csv()


class ColumnNeeded(UserError):
    """A table whose text column the user has to choose, from `columns`."""

    def __init__(self, message: str, columns: Sequence[str]) -> None:
        super().__init__(message)
        self.columns = tuple(columns)


@dataclass(frozen=True)
class TableShape:
    """How a table is laid out."""

    separator: str
    quoted: bool  # False where a quotation mark is an ordinary character
    skip: int  # filled rows above the first record: titles and the header
    columns: tuple[str, ...]  # the header's names, or else numbers from 1
    likely: tuple[int, ...]  # the columns that could be the text


def find_table(text: str, expected: bool = False) -> TableShape | None:
    """The table that `text` is, if any. Less evidence is asked for when one is `expected`."""
    head = text[:SAMPLE_CHARACTERS]
    for separator in filter(head.__contains__, SEPARATORS):
        for quoted in True, False:
            rows = list(islice(_rows(head, separator, quoted), SAMPLE_ROWS))
            rows = rows if len(head) == len(text) else rows[:-1]  # the last may be cut short
            if rows and (table := _as_table(rows, separator, quoted, head, expected)):
                return table
    return None


def choose_column(table: TableShape, wanted: str | int | None, name: str) -> int:
    if wanted is None:
        if len(table.likely) == 1:
            return table.likely[0]
        message = tr("{name} is a table. Choose the column that holds the text: {columns}.")
        offered = [table.columns[index] for index in table.likely] or list(table.columns)
        raise ColumnNeeded(message.format(name=name, columns=", ".join(offered)), table.columns)
    wanted = str(wanted).strip()
    folded = [column.casefold() for column in table.columns]
    if wanted in table.columns:
        return table.columns.index(wanted)
    if wanted.casefold() in folded:
        return folded.index(wanted.casefold())
    if wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(folded):
        return int(wanted[:9]) - 1
    message = tr("{name} has no column “{column}”. Choose one of: {columns}.")
    columns = ", ".join(table.columns)
    raise ColumnNeeded(message.format(name=name, column=wanted, columns=columns), table.columns)


def column_text(
    text: str, table: TableShape, column: int, name: str, progress: Progress
) -> tuple[str, list[str]]:
    """The column's cells as paragraphs, and notices."""
    cells, empty, uneven, read = [], 0, 0, 0
    width = len(table.columns)
    rows = _rows(text, table.separator, table.quoted)
    for count, row in enumerate(islice(rows, table.skip, None)):
        # Cells past the last column come from a separator in the text that was not quoted.
        surplus = max(0, _filled_width(row) - width)
        cell = f"{table.separator} ".join(row[column : column + 1 + surplus]).strip()
        uneven += surplus > 0
        empty += not cell
        cells.append(cell)
        read += sum(map(len, row))
        if count % 4096 == 0:
            progress(read / len(text))
    notices = [
        (tr("{name}: rows with no text: {count}"), empty),
        (tr("{name}: rows with too many cells, which were read as text: {count}"), uneven),
    ]
    return "\n\n".join(cells), [say.format(name=name, count=n) for say, n in notices if n]


def _rows(text: str, separator: str, quoted: bool) -> Iterator[list[str]]:
    """The rows that hold anything."""
    lines = (line[0] for line in _LINE.finditer(text))
    while True:
        record: list[str] = []
        reader = csv.reader(
            _noted(lines, record),
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        try:
            for row in reader:
                record.clear()
                if "".join(row).strip():
                    yield row
            return
        except csv.Error:
            # A quotation mark that was never closed, or was part of the text: it quotes nothing.
            yield from _rows("".join(record), separator, quoted=False)


def _noted(lines: Iterator[str], record: list[str]) -> Iterator[str]:
    for line in lines:
        record.append(line)
        yield line


def _as_table(
    rows: list[list[str]], separator: str, quoted: bool, head: str, expected: bool
) -> TableShape | None:
    width = Counter(len(row) for row in reversed(rows)).most_common(1)[0][0]
    top = _first_row(rows[:TITLE_ROWS], width)
    if width < 2 or top is None:
        return None
    rows = rows[top:]
    even = [row for row in rows if len(row) == width]
    if len(even) < max(2, 0.9 * len(rows)):
        return None
    first = [cell.strip() for cell in even[0]]
    body = [
        [cell.strip() for cell in cells if cell.strip()] for cells in zip(*even[1:], strict=True)
    ]
    headed = _is_header(first, body)
    likely = _text_columns(body)
    if not expected and not _is_convincing(first, body, headed, _punctuates(separator, head)):
        return None
    names = [" ".join(cell.split()) if headed else "" for cell in first]
    columns = tuple(
        name if name and names.count(name) == 1 else str(number)
        for number, name in enumerate(names, 1)
    )
    return TableShape(separator, quoted, top + headed, columns, likely)


def _first_row(rows: list[list[str]], width: int) -> int | None:
    """Past any titles, which a spreadsheet pads with empty cells to the table's width."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    for index, row in enumerate(rows):
        lacks_index_name = not row[0].strip() and filled[index] == width - 1
        if len(row) == width and (filled[index] > max(1, max(filled) / 2) or lacks_index_name):
            return index
    return None


def _filled_width(row: list[str]) -> int:
    return max(index for index, cell in enumerate(row) if cell.strip()) + 1


def _words(cell: str) -> int:
    return len(_WORD.findall(cell[:2000]))


def _is_numbers(cells: list[str]) -> bool:
    numbers = sum(_NUMBER.fullmatch(cell[:40]) is not None for cell in cells)
    return bool(cells) and numbers >= 0.9 * len(cells)


def _is_label(cell: str) -> bool:
    return " " not in cell and _words(cell) <= 2 and not cell.endswith(tuple(".!?。！？"))


def _is_header(first: list[str], body: list[list[str]]) -> bool:
    named = [(name, cells) for name, cells in zip(first, body, strict=True) if name]
    if any(_is_numbers([name]) and _is_numbers(cells) for name, cells in named):
        return False
    if any(_is_numbers(cells) for cells in body):
        return True
    if any(name in cells for name, cells in named):
        return False
    if any(len(cells) >= 20 and len(set(cells)) <= len(cells) / 10 for cells in body):
        return all(_words(name) <= 4 for name in first)
    return all(_words(name) <= 3 and not name.endswith(tuple(".!?。！？")) for name in first)


def _text_columns(body: list[list[str]]) -> tuple[int, ...]:
    """Those with about as many words as the wordiest. A repeated cell is a label: count it once."""
    words = [sum(map(_words, set(cells))) for cells in body]
    return tuple(index for index, count in enumerate(words) if count > max(words) / 3)


def _is_convincing(first: list[str], body: list[list[str]], headed: bool, punctuates: bool) -> bool:
    """Whether the separators part columns, not clauses or words."""
    columns = [cells for cells in body if cells]
    if len(columns) < 2:
        return False  # indented lines, or lines that end in a comma
    has_numbers = any(map(_is_numbers, columns))
    has_labels = has_numbers or any(all(map(_is_label, cells)) for cells in columns)
    if all(fmean(map(_words, cells)) < 1.5 for cells in columns):
        return headed and has_numbers
    if not punctuates:
        return headed or has_labels or len(columns[0]) > 2
    return headed and all(map(_is_label, first)) and has_labels and len(columns[0]) > 1


def _punctuates(separator: str, head: str) -> bool:
    """Whether most lines use the separator only as prose does: before a space, or in 1,000."""
    if separator not in ",;":
        return False
    lines = [line[0] for line in islice(_LINE.finditer(head), SAMPLE_ROWS) if separator in line[0]]
    as_prose = re.compile(rf"[,;][\"”’']?\s|\d,\d\d\d\b|[{HAN}][,;](?=[{HAN}])")
    return sum(separator in as_prose.sub("", line) for line in lines) < len(lines) / 2
