"""What all tables share: a header, a column of text, and a document for each row."""

import re
from collections.abc import Iterable, Sequence

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.text.documents import padded
from engine.text.readers.reader import Contents, File
from engine.text.scripts import UNSPACED

SAMPLE_ROWS = 300
TITLE_ROWS = 10
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|(?<!\S)[^\w\s]*[^\W\d]")
_NUMBER = re.compile(r"[^\w]*\d[\d\W]*")  # also dates, times and prices
_SENTENCE_ENDS = tuple(".!?。！？")


class ColumnNeeded(UserError):
    """A table whose text column the user has to choose, from `columns`."""

    def __init__(self, message: str, columns: Sequence[str]) -> None:
        super().__init__(message)
        self.columns = tuple(columns)


def read_rows(
    file: File, columns: Sequence[str], likely: Sequence[int], rows: Iterable[Sequence[str]]
) -> Contents:
    """A document for each row. One of the `likely` columns is the text, and the rest are fields."""
    chosen = choose_column(columns, likely, file.reading.column, file.name)
    contents = Contents(columns=tuple(columns), column=columns[chosen])
    others = [(index, name) for index, name in enumerate(columns) if index != chosen]
    title_column = next((index for index, name in others if name.lower() == "title"), None)
    number = 0
    for number, row in enumerate(rows, 1):
        cells = padded(row, len(columns))
        title = "" if title_column is None else cells[title_column].strip()
        fields = [(name, cells[index]) for index, name in others]
        contents.add(cells[chosen].strip(), title or f"{file.name} #{number}", fields)
    empty_rows = number - len(contents.texts)
    if empty_rows:
        notice = tr("{name}: rows with no text: {count}")
        contents.notices.append(notice.format(name=file.name, count=empty_rows))
    return contents


def choose_column(
    columns: Sequence[str], likely: Sequence[int], wanted: str | int | None, name: str
) -> int:
    """The index of the column that is `wanted` by name or number, or of the only likely one."""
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
    if wanted.isdecimal():
        number = int(wanted[:9])  # `int` refuses a very long one
        if 1 <= number <= len(columns):
            return number - 1
    message = tr("{name} has no column “{column}”. Choose one of: {columns}.")
    message = message.format(name=name, column=wanted, columns=", ".join(columns))
    raise ColumnNeeded(message, columns)


def column_names(first: Sequence[str], headed: bool) -> tuple[str, ...]:
    """The header's names, or else numbers from 1."""
    header = [" ".join(cell.split()) for cell in first] if headed else [""] * len(first)
    names = []
    for number, name in enumerate(header, 1):
        is_unique = name and header.count(name) == 1
        names.append(name if is_unique else str(number))
    return tuple(names)


def filled_cells(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """For each column of some even rows, its cells that hold anything."""
    columns = zip(*rows, strict=True)
    return [[cell.strip() for cell in cells if cell.strip()] for cells in columns]


def first_row(rows: list[list[str]], width: int) -> int | None:
    """The index of the first row after any titles, which a spreadsheet pads to the full width."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    for index, row in enumerate(rows):
        well_filled = filled[index] > max(1, max(filled) / 2)
        lacks_index_name = not row[0].strip() and filled[index] == width - 1
        if len(row) == width and (well_filled or lacks_index_name):
            return index
    return None


def count_words(cell: str) -> int:
    return len(_WORD.findall(cell[:2000]))


def is_numbers(cells: list[str]) -> bool:
    numbers = sum(_NUMBER.fullmatch(cell[:40]) is not None for cell in cells)
    return bool(cells) and numbers >= 0.9 * len(cells)


def is_label(cell: str) -> bool:
    return " " not in cell and count_words(cell) <= 2 and not cell.endswith(_SENTENCE_ENDS)


def is_header(first: list[str], body: list[list[str]]) -> bool:
    """Whether the first row names the columns of `body`, and is not a record like the rest."""
    named = [(name, cells) for name, cells in zip(first, body, strict=True) if name]
    # Over a column of numbers, a number is a record and anything else is a name.
    if any(is_numbers([name]) and is_numbers(cells) for name, cells in named):
        return False
    if any(is_numbers(cells) for cells in body):
        return True
    # A name does not come again in its own column.
    if any(name in cells for name, cells in named):
        return False
    if any(map(_is_categorical, body)):
        return all(count_words(name) <= 4 for name in first)
    return all(count_words(name) <= 3 and not name.endswith(_SENTENCE_ENDS) for name in first)


def _is_categorical(cells: list[str]) -> bool:
    """Whether a column repeats a few values many times."""
    return len(cells) >= 20 and len(set(cells)) <= len(cells) / 10


def text_columns(body: list[list[str]]) -> tuple[int, ...]:
    """The columns that have about as many words as the wordiest."""
    # A repeated cell is a label, so it counts once.
    words = [sum(map(count_words, set(cells))) for cells in body]
    return tuple(index for index, count in enumerate(words) if count > max(words) / 3)
