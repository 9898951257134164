"""JSON, JSON Lines and chat exports: a table with a column for each field of the records."""

import json
import re
from collections.abc import Iterator
from typing import Any

from engine.base.i18n import tr
from engine.text.readers.reader import PROGRESS_EVERY, Contents, File, Reader, damaged
from engine.text.readers.tables import SAMPLE_ROWS, count_words, read_rows, text_columns

_START = re.compile(
    r'\s*(?:\[\s*)*\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\s*(?:\[\s*)+"(?:[^"\\\n]|\\.)*"\s*[,\]]'
)
_FENCE_OR_COMMENT = re.compile(r"^(?:```|//|#).*\n?", re.MULTILINE)
_MOST_FIELDS = 200
_NOT_JSON = object()  # None will not do, as it stands for JSON's null

Record = dict[str, str]


def _knows(file: File) -> bool:
    return bool(_START.match(_FENCE_OR_COMMENT.sub("", file.head)))


def _read(file: File) -> Contents:
    text = _FENCE_OR_COMMENT.sub("", file.text)
    if _is_json_lines(text):
        values, bad_lines = _read_lines(file, text)
    else:
        values = _read_whole(file, text)
        bad_lines = 0

    records = [_flattened(value) for value in values]
    names = dict.fromkeys(name for record in records for name in record)
    columns = list(names)[:_MOST_FIELDS]
    stride = max(1, len(records) // SAMPLE_ROWS)
    sample = records[::stride]
    body = [_filled_values(sample, name) for name in columns]
    if not any(body):
        return Contents()

    rows = ([record.get(name, "") for name in columns] for record in records)
    contents = read_rows(file, columns, text_columns(_without_copies(body)), rows)
    if bad_lines:
        notice = tr("{name}: lines that are not JSON, and were left out: {count}")
        contents.notices.append(notice.format(name=file.name, count=bad_lines))
    return contents


def _is_json_lines(text: str) -> bool:
    first_line, _, rest = text.lstrip().partition("\n")
    return bool(rest.strip()) and _parsed(first_line) is not _NOT_JSON


def _read_lines(file: File, text: str) -> tuple[list[Any], int]:
    """The value on each line, and how many lines are not JSON."""
    lines = [line for line in text.split("\n") if line.strip()]
    values = []
    for number, line in enumerate(lines):
        if number % PROGRESS_EVERY == 0:
            file.progress(number / len(lines))
        value = _parsed(line)
        if value is not _NOT_JSON:
            values.append(value)
    return values, len(lines) - len(values)


def _read_whole(file: File, text: str) -> list[Any]:
    file.refuse_much_markup(len(text))
    value = _parsed(text)
    if value is _NOT_JSON:
        raise damaged(file.name)
    return _records_in(value)


def _parsed(text: str) -> Any:
    """The value, with its numbers as they were written, or else `_NOT_JSON`."""
    try:
        return json.loads(text, strict=False, parse_float=str, parse_int=str)
    except ValueError:
        return _NOT_JSON


def _filled_values(records: list[Record], name: str) -> list[str]:
    return [record[name] for record in records if record.get(name)]


def _without_copies(body: list[list[str]]) -> list[list[str]]:
    """The columns, with those emptied that repeat an earlier one.

    An export may hold its text twice, once with its formatting. The first copy is the text.
    """
    seen = set()
    columns = []
    for cells in body:
        letters = re.sub(r"\s", "", "".join(cells))
        columns.append([] if letters in seen else cells)
        seen.add(letters)
    return columns


def _records_in(value: Any) -> list[Any]:
    """The list of records, wherever in a file's one value it is."""
    if isinstance(value, list):
        return value
    records = _as_table(value)
    if records is not None:
        return records
    # Look inside the part that has most of the words, if one has.
    wordiest = max(value.values(), key=_word_count, default=None)
    if isinstance(wordiest, dict | list) and _word_count(wordiest) > _word_count(value) / 2:
        return _records_in(wordiest)
    return [value]


def _as_table(value: dict[str, Any]) -> list[Any] | None:
    """The records of an object that is a table, in any of the layouts that pandas writes."""
    parts = list(value.values())
    # {"columns": [name, …], "data": [[cell, …], …]}
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(value["columns"], row, strict=False)) for row in value["data"]]
    if len(parts) < 2:
        return None
    if all(isinstance(part, dict) for part in parts):
        # {name: {row number: cell}}
        if all(key.isdecimal() for part in parts for key in part):
            return [{name: cells.get(key) for name, cells in value.items()} for key in parts[0]]
        # {row label: {name: cell}}
        if all(part.keys() == parts[0].keys() for part in parts):
            return parts
    # {name: [cell, …]}
    if all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        rows = zip(*parts, strict=True)
        return [dict(zip(value, row, strict=True)) for row in rows]
    return None


def _word_count(value: Any) -> int:
    return sum(count_words(text) for _, text in _leaves(value, ""))


def _flattened(value: Any) -> Record:
    """A flat record. A field inside another is named with a dot, and a list becomes paragraphs."""
    parts: dict[str, list[str]] = {}
    for name, text in _leaves(value, ""):
        parts.setdefault(name or "text", []).append(text)
    return {name: "\n\n".join(texts) for name, texts in parts.items()}


def _leaves(value: Any, name: str) -> Iterator[tuple[str, str]]:
    """Each text inside a value, with the name of its field."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, f"{name}.{key}" if name else key)
    elif isinstance(value, list):
        if _is_formatted_text(value):
            yield name, "".join(map(_text_of_piece, value))
        elif all(isinstance(item, str) and " " not in item for item in value):
            yield name, " ".join(value)  # words that are already split
        else:
            for item in value:
                yield from _leaves(item, name)
    elif value is not None:
        yield name, json.dumps(value)


def _is_formatted_text(items: list[Any]) -> bool:
    """Whether it is plain pieces among marked ones, as Telegram writes a message."""
    return set(map(type, items)) == {str, dict}


def _text_of_piece(piece: str | dict[str, Any]) -> str:
    return piece if isinstance(piece, str) else str(piece.get("text", ""))


JSON = Reader("JSON", _knows, _read)
