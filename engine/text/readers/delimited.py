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
from engine.text.readers.reader import HEAD, PROGRESS_EVERY, Contents, File, Reader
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
_EVEN_SHARE = 0.9  # of a table's rows, at least, have the same number of cells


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
    """The file's shape, if it is a table. Less evidence is needed when a column has been named."""
    head = file.head
    expected = file.reading.column is not None
    for separator in SEPARATORS:
        if separator not in head:
            continue
        for quoted in (True, False):
            rows = list(islice(_rows(head, separator, quoted), SAMPLE_ROWS))
            if len(file.decoded.utf8) > HEAD:
                rows = rows[:-1]  # the last may be cut short
            table = _as_table(rows, separator, quoted, head, expected)
            if table:
                return table
    return None


def _read(file: File) -> Contents:
    table = _find_table(file)
    assert table
    text = file.text
    column = choose_column(table.columns, table.likely, file.reading.column, file.name)
    uneven = 0

    def even_rows() -> Iterator[list[str]]:
        nonlocal uneven
        characters_read = 0
        records = islice(_rows(text, table.separator, table.quoted), table.skip, None)
        for number, row in enumerate(records):
            characters_read += sum(map(len, row))
            if number % PROGRESS_EVERY == 0:
                file.progress(characters_read / len(text))
            # Cells past the last column come from a separator in the text that was not quoted.
            surplus = _filled_width(row) - len(table.columns)
            if surplus > 0:
                parts = slice(column, column + 1 + surplus)
                row[parts] = [f"{table.separator} ".join(row[parts])]
                uneven += 1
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
        record: list[str] = []  # the lines of the row that is being parsed
        reader = csv.reader(
            _recorded(lines, record),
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


def _recorded(lines: Iterator[str], record: list[str]) -> Iterator[str]:
    """The same lines, each added to `record` as it is taken."""
    for line in lines:
        record.append(line)
        yield line


def _as_table(
    rows: list[list[str]], separator: str, quoted: bool, head: str, expected: bool
) -> TableShape | None:
    """The shape of some rows, if they make a table."""
    if not rows:
        return None
    # A tie goes to the later rows, as the first may be titles.
    widths = Counter(len(row) for row in reversed(rows))
    width, _ = widths.most_common(1)[0]
    titles = first_row(rows[:TITLE_ROWS], width)
    if width < 2 or titles is None:
        return None
    rows = rows[titles:]
    even = [row for row in rows if len(row) == width]
    if len(even) < max(2, _EVEN_SHARE * len(rows)):
        return None

    first = [cell.strip() for cell in even[0]]
    body = filled_cells(even[1:])
    headed = is_header(first, body)
    if not expected and not _is_convincing(first, body, headed, _punctuates(separator, head)):
        return None
    return TableShape(
        separator=separator,
        quoted=quoted,
        skip=titles + 1 if headed else titles,
        columns=column_names(first, headed),
        likely=text_columns(body),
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
    single_words = all(fmean(map(count_words, cells)) < 1.5 for cells in columns)
    if single_words:
        return headed and has_numbers
    if not punctuates:
        return headed or has_labels or len(columns[0]) > 2
    return headed and all(map(is_label, first)) and has_labels and len(columns[0]) > 1


def _punctuates(separator: str, head: str) -> bool:
    """Whether most lines use the separator only as prose does: before a space, or in 1,000."""
    if separator not in ",;":
        return False
    sample = islice(_LINE.finditer(head), SAMPLE_ROWS)
    lines = [line[0] for line in sample if separator in line[0]]
    as_prose = re.compile(rf"[,;][\"”’']?\s|\d,\d\d\d\b|[{HAN}][,;](?=[{HAN}])")
    unlike_prose = sum(separator in as_prose.sub("", line) for line in lines)
    return unlike_prose < len(lines) / 2


DELIMITED = Reader(mark("a table"), _find_table, _read)
