"""Excel workbooks: each sheet is a table. What the workbook hides is read only when named."""

import io
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from xml.etree import ElementTree

from engine.base.i18n import tr
from engine.base.libraries import library
from engine.text.documents import padded
from engine.text.readers.reader import PROGRESS_EVERY, Contents, File, Reader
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


@dataclass(frozen=True)
class _Sheet:
    name: str
    columns: tuple[str, ...]
    rows: list[list[str]]
    hidden: bool
    hidden_columns: tuple[str, ...]  # those that were left out

    @property
    def words(self) -> int:
        return sum(count_words(cell) for row in self.rows for cell in row)

    def has(self, column: str) -> bool:
        return column in map(str.casefold, self.columns)


def _read(file: File) -> Contents:
    """Read the sheet with the most words, and any others that have the same header."""
    file.refuse_much_markup()
    wanted = str(file.reading.column).strip().casefold()
    sheets = _sheets(file, wanted)
    offered = [sheet for sheet in sheets if not sheet.hidden]
    if not any(sheet.has(wanted) for sheet in offered):
        offered += [sheet for sheet in sheets if sheet.hidden and sheet.has(wanted)]
    if not offered:
        return Contents()

    main = max(offered, key=lambda sheet: (sheet.has(wanted), sheet.words))
    alike = [sheet for sheet in offered if sheet.columns == main.columns]
    contents = _read_together(file, main, alike)

    others = [sheet.name for sheet in offered if sheet not in alike]
    if others:
        notice = tr("{name}: sheets left out, as they have other columns: {sheets}")
        contents.notices.append(notice.format(name=file.name, sheets=", ".join(others)))
    hidden = [column for sheet in alike for column in sheet.hidden_columns]
    hidden += [sheet.name for sheet in sheets if sheet not in offered]
    if hidden:
        notice = tr(
            "{name}: hidden columns and sheets were left out: {names}. To read one, name its "
            "column as the text column."
        )
        contents.notices.append(notice.format(name=file.name, names=", ".join(hidden)))
    return contents


def _sheets(file: File, wanted: str) -> list[_Sheet]:
    """The sheets that hold anything."""
    with warnings.catch_warnings(action="ignore"):  # about styles that it does not know
        openpyxl = library("openpyxl")
        book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
        tables = [_as_table(sheet, file, wanted) for sheet in book.worksheets]
    return [table for table in tables if table]


def _read_together(file: File, main: _Sheet, alike: list[_Sheet]) -> Contents:
    """The rows of sheets with one header. If there are several, "sheet" becomes a field."""
    likely: tuple[int, ...] = (0,)
    if len(main.columns) > 1:
        likely = text_columns(filled_cells(main.rows[:SAMPLE_ROWS]))
    if len(alike) == 1:
        return read_rows(file, main.columns, likely, main.rows)
    rows = [[*row, sheet.name] for sheet in alike for row in sheet.rows]
    return read_rows(file, (*main.columns, "sheet"), likely, rows)


def _as_table(sheet: Any, file: File, wanted: str) -> _Sheet | None:
    rows = list(_filled_rows(sheet, file))
    if not rows:
        return None

    # Leave out the empty columns, and any titles above the table.
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    rows = [_cells_at(padded(row, used[-1] + 1), used) for row in rows]
    titles = first_row(rows[:TITLE_ROWS], len(used)) or 0
    rows = rows[titles:]

    first, *rest = rows
    headed = bool(rest) and is_header(first, filled_cells(rest[:SAMPLE_ROWS]))
    names = column_names(first, headed)
    records = rest if headed else rows

    hidden = _hidden_columns(sheet)
    kept = []
    left_out = []
    for index, name in enumerate(names):
        if used[index] in hidden and name.casefold() != wanted:
            left_out.append(name)
        else:
            kept.append(index)
    if not kept:
        return None
    return _Sheet(
        name=sheet.title,
        columns=tuple(names[index] for index in kept),
        rows=[_cells_at(row, kept) for row in records],
        hidden=sheet.sheet_state != "visible",
        hidden_columns=tuple(left_out),
    )


def _cells_at(row: list[str], columns: list[int]) -> list[str]:
    return [row[index] for index in columns]


def _hidden_columns(sheet: Any) -> set[int]:
    """The hidden columns, counted from 0. openpyxl's streaming reader does not report them."""
    hidden: set[int] = set()
    with sheet._get_source() as source:
        for _, element in ElementTree.iterparse(source, events=["start"]):
            tag = element.tag.rpartition("}")[2]
            if tag == "sheetData":
                break
            if tag == "col" and element.get("hidden") in ("1", "true"):
                first = int(element.attrib["min"])
                last = min(int(element.attrib["max"]), _WIDEST)
                hidden.update(range(first - 1, last))
    return hidden


def _filled_rows(sheet: Any, file: File) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    for number, row in enumerate(sheet.iter_rows(values_only=True)):
        if number % PROGRESS_EVERY == 0:
            file.progress(0)
        cells = [_as_text(value) for value in row[:_WIDEST]]
        if any(cells):
            yield cells


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value).replace("_x000D_", "").strip()  # Excel's escape for a carriage return


EXCEL = Reader("Excel", lambda file: "xl/workbook.xml" in file.members, _read)
