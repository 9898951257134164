"""What all tables share: a header, a column of text, and a document for each row."""

import re
from collections.abc import Iterable, Sequence

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.text.readers.reader import Contents, File
from engine.text.scripts import UNSPACED

SAMPLE_ROWS = 300
TITLE_ROWS = 10
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|(?<!\S)[^\w\s]*[^\W\d]")
_NUMBER = re.compile(r"[^\w]*\d[\d\W]*")  # also dates, times and prices


class ColumnNeeded(UserError):
    """A table whose text column the user has to choose, from `columns`."""

    def __init__(self, message: str, columns: Sequence[str]) -> None:
        super().__init__(message)
        self.columns = tuple(columns)


def read_rows(
    file: File, columns: Sequence[str], likely: Sequence[int], rows: Iterable[Sequence[str]]
) -> Contents:
    """`likely` are the columns that could be the text. The other columns become fields."""
    chosen = choose_column(columns, likely, file.reading.column, file.name)
    contents = Contents(columns=tuple(columns), column=columns[chosen])
    number = 0
    others = [(index, name) for index, name in enumerate(columns) if index != chosen]
    titled = next((index for index, name in others if name.lower() == "title"), None)
    for number, row in enumerate(rows, 1):
        cells = [*row, *[""] * (len(columns) - len(row))]
        title = (titled is not None and cells[titled].strip()) or f"{file.name} #{number}"
        contents.add(cells[chosen].strip(), title, [(name, cells[index]) for index, name in others])
    if empty := number - len(contents.texts):
        contents.notices.append(
            tr("{name}: rows with no text: {count}").format(name=file.name, count=empty)
        )
    return contents


def choose_column(
    columns: Sequence[str], likely: Sequence[int], wanted: str | int | None, name: str
) -> int:
    if wanted is None:
        if len(likely) == 1:
            return likely[0]
        message = tr("{name} is a table. Choose the column that holds the text: {columns}.")
        offered = [columns[index] for index in likely] or list(columns)
        raise ColumnNeeded(message.format(name=name, columns=", ".join(offered)), columns)
    wanted = str(wanted).strip()
    folded = [column.casefold() for column in columns]
    if wanted in columns:
        return columns.index(wanted)
    if wanted.casefold() in folded:
        return folded.index(wanted.casefold())
    if wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(folded):
        return int(wanted[:9]) - 1
    message = tr("{name} has no column “{column}”. Choose one of: {columns}.")
    raise ColumnNeeded(
        message.format(name=name, column=wanted, columns=", ".join(columns)), columns
    )


def column_names(first: Sequence[str], headed: bool) -> tuple[str, ...]:
    """The header's names, or else numbers from 1."""
    names = [" ".join(cell.split()) if headed else "" for cell in first]
    return tuple(
        name if name and names.count(name) == 1 else str(number)
        for number, name in enumerate(names, 1)
    )


def filled_cells(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """For each column of some even rows, its cells that hold anything."""
    return [[cell.strip() for cell in cells if cell.strip()] for cells in zip(*rows, strict=True)]


def first_row(rows: list[list[str]], width: int) -> int | None:
    """Past any titles, which a spreadsheet pads with empty cells to the table's width."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    for index, row in enumerate(rows):
        lacks_index_name = not row[0].strip() and filled[index] == width - 1
        if len(row) == width and (filled[index] > max(1, max(filled) / 2) or lacks_index_name):
            return index
    return None


def count_words(cell: str) -> int:
    return len(_WORD.findall(cell[:2000]))


def is_numbers(cells: list[str]) -> bool:
    numbers = sum(_NUMBER.fullmatch(cell[:40]) is not None for cell in cells)
    return bool(cells) and numbers >= 0.9 * len(cells)


def is_label(cell: str) -> bool:
    return " " not in cell and count_words(cell) <= 2 and not cell.endswith(tuple(".!?。！？"))


def is_header(first: list[str], body: list[list[str]]) -> bool:
    named = [(name, cells) for name, cells in zip(first, body, strict=True) if name]
    if any(is_numbers([name]) and is_numbers(cells) for name, cells in named):
        return False
    if any(is_numbers(cells) for cells in body):
        return True
    if any(name in cells for name, cells in named):
        return False
    if any(len(cells) >= 20 and len(set(cells)) <= len(cells) / 10 for cells in body):
        return all(count_words(name) <= 4 for name in first)
    return all(count_words(name) <= 3 and not name.endswith(tuple(".!?。！？")) for name in first)


def text_columns(body: list[list[str]]) -> tuple[int, ...]:
    """Those with about as many words as the wordiest. A repeated cell is a label: count it once."""
    words = [sum(map(count_words, set(cells))) for cells in body]
    return tuple(index for index, count in enumerate(words) if count > max(words) / 3)
