"""CSV and TSV files, and telling such a file from prose."""

import importlib.util
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import fmean
from typing import Any

from engine.base import limits
from engine.base.i18n import mark, tr
from engine.text.readers.reader import HEAD, Contents, File, Reader
from engine.text.readers.tables import (
    SAMPLE_ROWS,
    TITLE_ROWS,
    choose_column,
    column_names,
    count_words,
    filled_cells,
    first_row,
    is_header,
    is_label,
    is_numbers,
    read_rows,
    text_columns,
)
from engine.text.scripts import HAN

SEPARATORS = "\t,;|"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def _own_csv() -> Any:
    """A private copy of the csv parser, whose limit on a cell can be lifted for us alone."""
    spec = importlib.util.find_spec("_csv")
    assert spec
    assert spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(min(limits.TEXT_BYTES, 2**31 - 1))
    return module


csv = _own_csv()


@dataclass(frozen=True)
class TableShape:
    """How a table is laid out."""

    separator: str
    quoted: bool  # False where a quotation mark is an ordinary character
    skip: int  # filled rows above the first record: titles and the header
    columns: tuple[str, ...]  # the header's names, or else numbers from 1
    likely: tuple[int, ...]  # the columns that could be the text


def _find_table(file: File) -> TableShape | None:
    """Less evidence is asked for when a column has been named."""
    head = file.head
    expected = file.reading.column is not None
    for separator in filter(head.__contains__, SEPARATORS):
        for quoted in True, False:
            rows = list(islice(_rows(head, separator, quoted), SAMPLE_ROWS))
            rows = (
                rows if len(file.decoded.utf8) <= HEAD else rows[:-1]
            )  # the last may be cut short
            if rows and (table := _as_table(rows, separator, quoted, head, expected)):
                return table
    return None


def _read(file: File) -> Contents:
    table = _find_table(file)
    text = file.text
    uneven = 0
    assert table
    column = choose_column(table.columns, table.likely, file.reading.column, file.name)

    def even_rows() -> Iterator[list[str]]:
        nonlocal uneven
        read = 0
        for count, row in enumerate(
            islice(_rows(text, table.separator, table.quoted), table.skip, None)
        ):
            read += sum(map(len, row))
            if count % 4096 == 0:
                file.progress(read / len(text))
            # Cells past the last column come from a separator in the text that was not quoted.
            if (surplus := _filled_width(row) - len(table.columns)) > 0:
                parts = slice(column, column + 1 + surplus)
                row[parts] = [f"{table.separator} ".join(row[parts])]
                uneven = uneven + 1
            yield row

    contents = read_rows(file, table.columns, table.likely, even_rows())
    if uneven:
        notice = tr("{name}: rows with too many cells, which were read as text: {count}")
        contents.notices.append(notice.format(name=file.name, count=uneven))
    return contents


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
    top = first_row(rows[:TITLE_ROWS], width)
    if width < 2 or top is None:
        return None
    rows = rows[top:]
    even = [row for row in rows if len(row) == width]
    if len(even) < max(2, 0.9 * len(rows)):
        return None
    first = [cell.strip() for cell in even[0]]
    body = filled_cells(even[1:])
    headed = is_header(first, body)
    if not expected and not _is_convincing(first, body, headed, _punctuates(separator, head)):
        return None
    return TableShape(
        separator, quoted, top + headed, column_names(first, headed), text_columns(body)
    )


def _filled_width(row: list[str]) -> int:
    return max(index for index, cell in enumerate(row) if cell.strip()) + 1


def _is_convincing(first: list[str], body: list[list[str]], headed: bool, punctuates: bool) -> bool:
    """Whether the separators part columns, not clauses or words."""
    columns = [cells for cells in body if cells]
    if len(columns) < 2:
        return False  # indented lines, or lines that end in a comma
    has_numbers = any(map(is_numbers, columns))
    has_labels = has_numbers or any(all(map(is_label, cells)) for cells in columns)
    if all(fmean(map(count_words, cells)) < 1.5 for cells in columns):
        return headed and has_numbers
    if not punctuates:
        return headed or has_labels or len(columns[0]) > 2
    return headed and all(map(is_label, first)) and has_labels and len(columns[0]) > 1


def _punctuates(separator: str, head: str) -> bool:
    """Whether most lines use the separator only as prose does: before a space, or in 1,000."""
    if separator not in ",;":
        return False
    lines = [line[0] for line in islice(_LINE.finditer(head), SAMPLE_ROWS) if separator in line[0]]
    as_prose = re.compile(rf"[,;][\"”’']?\s|\d,\d\d\d\b|[{HAN}][,;](?=[{HAN}])")
    return sum(separator in as_prose.sub("", line) for line in lines) < len(lines) / 2


DELIMITED = Reader(mark("a table"), _find_table, _read)
