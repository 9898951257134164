"""JSON, JSON Lines and chat exports: a table with a column for each field of the records."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from engine.base.i18n import tr
from engine.text.readers.reader import Contents, File, Reader, damaged
from engine.text.readers.tables import SAMPLE_ROWS, count_words, read_rows, text_columns

_START = re.compile(
    r'\s*(?:\[\s*)*\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\s*(?:\[\s*)+"(?:[^"\\\n]|\\.)*"\s*[,\]]'
)
_ROUND_IT = re.compile(r"^(?:```|//|#).*\n?", re.MULTILINE)  # a Markdown fence, or a comment
_MOST_FIELDS = 200

Record = dict[str, str]


def _read(file: File) -> Contents:
    text = _ROUND_IT.sub("", file.text)
    bad = 0
    values: list[Any] = []
    first, _, rest = text.lstrip().partition("\n")
    if rest.strip() and _parsed(first):
        lines = [line for line in text.split("\n") if line.strip()]
        for number, line in enumerate(lines):
            if number % 4096 == 0:
                file.progress(number / len(lines))
            values += _parsed(line)
        bad = len(lines) - len(values)
    else:
        file.refuse_much_markup(len(text))
        if not (whole := _parsed(text)):
            raise damaged(file.name)
        values = _records_in(whole[0])
    records = [_flattened(value) for value in values]
    columns = list(dict.fromkeys(name for record in records for name in record))[:_MOST_FIELDS]
    sample = records[:: max(1, len(records) // SAMPLE_ROWS)]
    body = [[record[name] for record in sample if record.get(name)] for name in columns]
    if not any(body):
        return Contents()
    # An export may hold its text twice, once with its formatting. The first copy is the text.
    letters = [re.sub(r"\s", "", "".join(cells)) for cells in body]
    body = [
        [] if letters.index(own) < index else cells
        for index, (own, cells) in enumerate(zip(letters, body, strict=True))
    ]
    rows = ([record.get(name, "") for name in columns] for record in records)
    contents = read_rows(file, columns, text_columns(body), rows)
    if bad:
        notice = tr("{name}: lines that are not JSON, and were left out: {count}")
        contents.notices.append(notice.format(name=file.name, count=bad))
    return contents


def _parsed(text: str) -> list[Any]:
    """The value in a list, or nothing if it is not JSON."""
    with suppress(ValueError):
        return [json.loads(text, strict=False, parse_float=str, parse_int=str)]
    return []


def _records_in(value: Any) -> list[Any]:
    """The list of records, wherever in a file's one value it is."""
    if isinstance(value, list):
        return value
    parts = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(value["columns"], row, strict=False)) for row in value["data"]]
    if len(parts) > 1 and all(isinstance(part, dict) for part in parts):
        if all(key.isdecimal() for part in parts for key in part):  # pandas writes by column
            return [{name: cells.get(key) for name, cells in value.items()} for key in parts[0]]
        if all(part.keys() == parts[0].keys() for part in parts):
            return parts
    if (
        all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts)
        and len(parts) > 1
    ):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    wordiest = max(parts, key=_word_count, default=None)
    nested = isinstance(wordiest, dict | list) and 2 * _word_count(wordiest) > _word_count(value)
    return _records_in(wordiest) if nested else [value]


def _word_count(value: Any) -> int:
    return sum(count_words(text) for _, text in _leaves(value, ""))


def _flattened(value: Any) -> Record:
    """A field inside another is named with a dot. The items of a list become paragraphs."""
    parts: dict[str, list[str]] = {}
    for name, text in _leaves(value, ""):
        parts.setdefault(name or "text", []).append(text)
    return {name: "\n\n".join(texts) for name, texts in parts.items()}


def _leaves(value: Any, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, f"{name}.{key}" if name else key)
    elif isinstance(value, list):
        strings = [item for item in value if isinstance(item, str)]
        if (
            strings
            and len(strings) < len(value)
            and all(isinstance(item, str | dict) for item in value)
        ):
            # Formatted text, as Telegram writes it: plain pieces among marked ones.
            yield name, "".join(i if isinstance(i, str) else str(i.get("text", "")) for i in value)
        elif len(strings) == len(value) and not any(" " in item for item in strings):
            yield name, " ".join(strings)  # words that are already split
        else:
            for item in value:
                yield from _leaves(item, name)
    elif value is not None:
        yield name, value if isinstance(value, str) else json.dumps(value)


JSON = Reader("JSON", lambda file: _START.match(_ROUND_IT.sub("", file.head)), _read)
