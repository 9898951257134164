"""Excel workbooks: each sheet is a table."""

import io
import warnings
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from engine.base.i18n import tr
from engine.base.libraries import library
from engine.text.readers.reader import Contents, File, Reader
from engine.text.readers.tables import (
    SAMPLE_ROWS,
    TITLE_ROWS,
    column_names,
    count_words,
    filled_cells,
    first_row,
    is_header,
    read_rows,
    text_columns,
)

_WIDEST = 500  # columns that are looked at


def _read(file: File) -> Contents:
    """The sheet with the most words is read, and any others that have the same header."""
    file.refuse_much_markup()
    with warnings.catch_warnings(action="ignore"):  # about styles that it does not know
        book = library("openpyxl").load_workbook(
            io.BytesIO(file.data), read_only=True, data_only=True
        )
        sheets = {sheet.title: list(_filled_rows(sheet, file)) for sheet in book.worksheets}
    tables = {name: _as_table(rows) for name, rows in sheets.items() if rows}
    if not tables:
        return Contents()
    wanted = str(file.reading.column).strip().casefold()

    def merit(name: str) -> tuple[bool, int]:
        columns, rows = tables[name]
        return wanted in map(str.casefold, columns), sum(
            count_words(c) for row in rows for c in row
        )

    columns, rows = tables[max(tables, key=merit)]
    likely = (0,) if len(columns) == 1 else text_columns(filled_cells(rows[:SAMPLE_ROWS]))
    alike = [name for name in tables if tables[name][0] == columns]
    if len(alike) > 1:
        rows = [[*row, name] for name in alike for row in tables[name][1]]
    contents = read_rows(file, (*columns, "sheet") if len(alike) > 1 else columns, likely, rows)
    if others := [name for name in tables if name not in alike]:
        notice = tr("{name}: sheets left out, as they have other columns: {sheets}")
        contents.notices.append(notice.format(name=file.name, sheets=", ".join(others)))
    return contents


def _filled_rows(sheet: Any, file: File) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    for number, row in enumerate(sheet.iter_rows(values_only=True)):
        if number % 4096 == 0:
            file.progress(0)
        if any(cells := [_as_text(value) for value in row[:_WIDEST]]):
            yield cells


def _as_text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value).replace("_x000D_", "").strip()


def _as_table(rows: list[list[str]]) -> tuple[tuple[str, ...], list[list[str]]]:
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    rows = [[row[index] if index < len(row) else "" for index in used] for row in rows]
    first, *rest = rows[first_row(rows[:TITLE_ROWS], len(used)) or 0 :]
    headed = bool(rest) and is_header(first, filled_cells(rest[:SAMPLE_ROWS]))
    return column_names(first, headed), rest if headed else [first, *rest]


EXCEL = Reader("Excel", lambda file: "xl/workbook.xml" in file.members, _read)
