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
    """The sheet with the most words is read, and any others that have the same header."""
    file.refuse_much_markup()
    wanted = str(file.reading.column).strip().casefold()
    with warnings.catch_warnings(action="ignore"):  # about styles that it does not know
        openpyxl = library("openpyxl")
        book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
        sheets = [sheet for each in book.worksheets if (sheet := _as_table(each, file, wanted))]
    offered = [sheet for sheet in sheets if not sheet.hidden]
    if not any(sheet.has(wanted) for sheet in offered):
        offered += [sheet for sheet in sheets if sheet.hidden and sheet.has(wanted)]
    if not offered:
        return Contents()

    main = max(offered, key=lambda sheet: (sheet.has(wanted), sheet.words))
    alike = [sheet for sheet in offered if sheet.columns == main.columns]
    likely = (0,) if len(main.columns) == 1 else text_columns(filled_cells(main.rows[:SAMPLE_ROWS]))
    if len(alike) == 1:
        contents = read_rows(file, main.columns, likely, main.rows)
    else:
        rows = [[*row, sheet.name] for sheet in alike for row in sheet.rows]
        contents = read_rows(file, (*main.columns, "sheet"), likely, rows)

    if others := [sheet.name for sheet in offered if sheet not in alike]:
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


def _as_table(sheet: Any, file: File, wanted: str) -> _Sheet | None:
    rows = list(_filled_rows(sheet, file))
    if not rows:
        return None
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    rows = [[row[index] if index < len(row) else "" for index in used] for row in rows]
    first, *rest = rows[first_row(rows[:TITLE_ROWS], len(used)) or 0 :]
    headed = bool(rest) and is_header(first, filled_cells(rest[:SAMPLE_ROWS]))
    names = column_names(first, headed)

    hidden = _hidden_columns(sheet)
    kept = [
        at for at, name in enumerate(names) if used[at] not in hidden or name.casefold() == wanted
    ]
    if not kept:
        return None
    return _Sheet(
        name=sheet.title,
        columns=tuple(names[at] for at in kept),
        rows=[[row[at] for at in kept] for row in (rest if headed else [first, *rest])],
        hidden=sheet.sheet_state != "visible",
        hidden_columns=tuple(name for at, name in enumerate(names) if at not in kept),
    )


def _hidden_columns(sheet: Any) -> set[int]:
    """Counted from 0. openpyxl's streaming reader passes over them, so they are read here."""
    hidden: set[int] = set()
    with sheet._get_source() as source:
        for _, element in ElementTree.iterparse(source, events=["start"]):
            tag = element.tag.rpartition("}")[2]
            if tag == "sheetData":
                break
            if tag == "col" and element.get("hidden") in ("1", "true"):
                last = min(int(element.attrib["max"]), _WIDEST)
                hidden.update(range(int(element.attrib["min"]) - 1, last))
    return hidden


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


EXCEL = Reader("Excel", lambda file: "xl/workbook.xml" in file.members, _read)
