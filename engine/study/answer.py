"""An answer as plain data, which a command can print, a card can draw and a file can keep."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from engine.base.i18n import tr

Cell = str | int | float | bool | None


class Use(StrEnum):
    """Who is given a column."""

    ALL = "all"
    JSON = "json"  # all but the plain output of a command, whose columns are fixed
    WINDOW = "window"  # it only serves to draw the answer, or to lead on from it


@dataclass(frozen=True)
class Column:
    """A named column of a table."""

    name: str  # its key in --json and in the API
    label: str = ""  # its heading in the window, for `tr`; without one, the name as it stands
    form: str = ".6f"  # in which a command prints a fraction
    use: Use = Use.ALL
    quotes: bool = False  # it holds the user's text as written, a title or a field

    @property
    def heading(self) -> str:
        return tr(self.label) if self.label else self.name


@dataclass(frozen=True)
class AnswerTable:
    """Rows with named columns. `table[name]` is a column's cells."""

    columns: tuple[Column, ...] = ()
    rows: tuple[tuple[Cell, ...], ...] = ()

    def __post_init__(self) -> None:
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError("each row needs a cell for each column")

    @classmethod
    def of(cls, cells: Mapping[Column, Any]) -> "AnswerTable":
        """From the cells of each column, as a list or an array. None leaves a column out."""
        given = {column: values for column, values in cells.items() if values is not None}
        lists = (each.tolist() if hasattr(each, "tolist") else each for each in given.values())
        return cls(tuple(given), tuple(zip(*lists, strict=True)))

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, name: object) -> bool:
        return any(column.name == name for column in self.columns)

    def __getitem__(self, name: str) -> list[Any]:
        index = [column.name for column in self.columns].index(name)
        return [row[index] for row in self.rows]

    def only(self, *uses: Use) -> "AnswerTable":
        kept = [index for index, column in enumerate(self.columns) if column.use in uses]
        rows = tuple(tuple(row[index] for index in kept) for row in self.rows)
        return AnswerTable(tuple(self.columns[index] for index in kept), rows)

    def records(self) -> list[dict[str, Any]]:
        """Each row keyed by column, as --json gives it."""
        table = self.only(Use.ALL, Use.JSON)
        names = [column.name for column in table.columns]
        return [dict(zip(names, row, strict=True)) for row in table.rows]

    def without_quotes(self) -> "AnswerTable":
        rows = tuple(
            tuple(
                "" if column.quotes else cell
                for column, cell in zip(self.columns, row, strict=True)
            )
            for row in self.rows
        )
        return replace(self, rows=rows)


@dataclass(frozen=True)
class Asked:
    """A request, in the form in which a study keeps it."""

    question: str = ""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    lists: tuple[str, ...] = ()  # the lists of words among the arguments, as typed
    private: bool = False  # an argument quotes the text, a title or a field


@dataclass(frozen=True)
class Basis:
    """Which text, and which moment of which run, an answer was made from."""

    name: str = field(default="", compare=False)  # of the text, or of the file of vectors
    text: str = ""  # these two are fingerprints; each is empty if the question made no use of it
    vectors: str = ""
    steps: int | None = None
    halves: bool = False  # whether the run had them


@dataclass(frozen=True)
class Answer:
    """The answer to a question: rows, a verdict, notices, and what it was made from."""

    table: AnswerTable
    verdict: str = ""  # what the rows come to, in a sentence
    notices: tuple[str, ...] = ()  # reasons for care, such as words that were not found
    method: str = ""  # how to read the figures
    facts: Mapping[str, Cell] = field(default_factory=dict)  # figures beside the rows
    details: Mapping[str, AnswerTable] = field(default_factory=dict)  # further tables
    asked: Asked = Asked()
    basis: Basis = Basis()

    @property
    def rows(self) -> list[dict[str, Any]]:
        """Each row, keyed by column."""
        return self.table.records()

    def to_dict(self) -> dict[str, Any]:
        """The whole answer, as a command prints it with --json."""
        details = {
            name: table.records()
            for name, table in self.details.items()
            if any(column.use != Use.WINDOW for column in table.columns)
        }
        said = {"verdict": self.verdict, "notices": list(self.notices), "method": self.method}
        return {"rows": self.rows, **said, **self.facts, **details}

    def without_quotes(self) -> "Answer":
        details = {name: table.without_quotes() for name, table in self.details.items()}
        return replace(self, table=self.table.without_quotes(), details=details)
