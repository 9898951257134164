"""Documents as they were written, with their titles and fields."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import pairwise

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.text.tokeniser import normalise

NUMBER = "document"  # fields that every document has
TITLE = "title"
_BETWEEN = b"\n\n"  # so that no sentence spans two documents
_COLOUR = re.compile(rb"\x1b\[[0-9;]*[mK]")  # left in text saved from a terminal
_LINE_ENDS = {
    b"\r\n": b"\n",
    b"\r": b"\n",
    b"\xc2\x85": b"\n",
    b"\xe2\x80\xa8": b"\n",
    b"\xe2\x80\xa9": _BETWEEN,
}


@dataclass(frozen=True)
class FileSpan:
    """The documents of one file, which share their layout."""

    first: int  # document
    lines_end: bool | None = None  # whether a line ends a sentence, if its kind settles that


@dataclass(frozen=True, eq=False)
class Documents:
    """All the text in one block of UTF-8, and a column for each field."""

    text: bytes
    offsets: np.ndarray  # int64: where each document begins in `text`, then its length
    titles: Sequence[str]
    fields: Mapping[str, Sequence[str]] = field(default_factory=dict)
    files: Sequence[FileSpan] = (FileSpan(0),)

    def __len__(self) -> int:
        return len(self.titles)

    def text_of(self, number: int) -> bytes:
        return self.text[self.offsets[number] : self.offsets[number + 1]].removesuffix(_BETWEEN)

    def matching(self, conditions: Sequence[str]) -> np.ndarray:
        """Which documents meet FIELD=VALUE conditions: any of one field's, for every field."""
        by_field: dict[str, np.ndarray] = {}
        for condition in conditions:
            name, *value = (part.strip() for part in re.split("[=＝]", condition, maxsplit=1))
            if not value:
                message = tr(
                    "“{condition}” is no condition. Write FIELD=VALUE, with one of: {fields}."
                )
                raise UserError(message.format(condition=condition, fields=self._field_names()))
            by_field[name.lower()] = by_field.get(name.lower(), False) | self._meeting(
                name, value[0]
            )
        return np.logical_and.reduce([np.ones(len(self), bool), *by_field.values()])

    def select(self, chosen: np.ndarray) -> "Documents":
        if chosen.all():
            return self
        builder = DocumentsBuilder()
        for file_span, (first, stop) in zip(self.files, self.file_bounds(), strict=True):
            numbers = (first + np.flatnonzero(chosen[first:stop])).tolist()
            fields = {name: [values[n] for n in numbers] for name, values in self.fields.items()}
            titles = [self.titles[n] for n in numbers]
            builder.add([self.text_of(n) for n in numbers], titles, fields, file_span.lines_end)
        return builder.finish()

    def file_bounds(self) -> list[tuple[int, int]]:
        """The first document of each volume, and the one after its last."""
        return list(pairwise([*(file_span.first for file_span in self.files), len(self)]))

    def _field_names(self) -> str:
        return ", ".join(dict.fromkeys([*self.fields, TITLE, NUMBER]))

    def _meeting(self, name: str, wanted: str) -> np.ndarray:
        columns = {TITLE: self.titles} | {key.lower(): v for key, v in self.fields.items()}
        if name.lower() == NUMBER and NUMBER not in columns:
            return self._numbered(wanted)
        if name.lower() not in columns:
            message = tr("The documents have no field “{field}”. Choose one of: {fields}.")
            raise UserError(message.format(field=name, fields=self._field_names()))
        values = columns[name.lower()]
        wanted_form = normalise(wanted)
        pattern = wanted_form.replace("[", "[[]").replace("?", "[?]")  # only * is special
        fitting = {v for v in set(values) if fnmatchcase(normalise(v), pattern)}
        if not fitting:
            message = tr("No document has {field}={value}. The commonest values are: {values}.")
            common = ", ".join(value[:40] for value, _ in Counter(values).most_common(6))
            raise UserError(message.format(field=name, value=wanted, values=common))
        return np.array([value in fitting for value in values])

    def _numbered(self, wanted: str) -> np.ndarray:
        chosen = np.zeros(len(self), bool)
        for part in re.split("[,，]", wanted):
            found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?", part)
            if not (found and 1 <= int(found[1]) <= int(found[2] or found[1]) <= len(self)):
                message = tr("The documents are numbered from 1 to {count}. Write a range as 3-9.")
                raise UserError(message.format(count=len(self)))
            chosen[int(found[1]) - 1 : int(found[2] or found[1])] = True
        return chosen


class DocumentsBuilder:
    """Takes the documents of one file after another."""

    def __init__(self) -> None:
        self.size = 0  # bytes
        self._texts: list[bytes] = []
        self._titles: list[str] = []
        self._fields: dict[str, list[str]] = {}
        self._files: list[FileSpan] = []

    def add(
        self,
        texts: Sequence[str | bytes],
        titles: Sequence[str],
        fields: Mapping[str, Sequence[str]],
        lines_end: bool | None = None,
    ) -> None:
        if not texts:
            return
        before = len(self._titles)
        self._files.append(FileSpan(before, lines_end))
        self._texts += map(_tidied, texts)
        self._titles += titles
        self.size += sum(map(len, self._texts[before:]))
        for name, values in fields.items():
            column = self._fields.setdefault(name, [])
            column += [*[""] * (before - len(column)), *values]

    def finish(self) -> Documents:
        text = _BETWEEN.join(self._texts)
        count = len(self._titles)
        offsets = np.cumsum(
            [0, *(len(each) + len(_BETWEEN) for each in self._texts)], dtype=np.int64
        )
        fields = {
            name: (*values, *[""] * (count - len(values)))
            for name, values in self._fields.items()
            if any(values)
        }
        return Documents(text, offsets.clip(0, len(text)), tuple(self._titles), fields, self._files)


def _tidied(text: str | bytes) -> bytes:
    """With one kind of line end. Text that needs no change is not copied."""
    data = text.encode(errors="replace") if isinstance(text, str) else text
    for line_end, plain in _LINE_ENDS.items():
        if line_end[:1] in data:
            data = data.replace(line_end, plain)
    return _COLOUR.sub(b"", data) if b"\x1b" in data else data
