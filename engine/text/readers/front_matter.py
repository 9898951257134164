"""The block of keys and values, in YAML or TOML, with which a Markdown file may begin."""

import re

from engine.base.i18n import mark
from engine.text.readers.reader import Contents

_KEY = r"[^\W\d][\w .-]{0,40}?(?::(?=\s)| *=)"
# Between its fences, each line has a key, continues a value, or is a comment or a table's name.
FRONT_MATTER = re.compile(
    rf"(?:---|\+\+\+)[ \t]*\n(?=(?:#.*\n|\n)*{_KEY})"
    rf"((?:(?:(?={_KEY}|[ \t#\[\]]|- ).*)?\n)+?)"
    r"(?:---|\+\+\+|\.\.\.)[ \t]*(?:\n|\Z)"
)
_ENTRY = re.compile(rf"^({_KEY})(.*(?:\n+(?:[ \t\]]|- ).*)*)", re.MULTILINE)
_NESTED = re.compile(rf"\s*(?:\{{|\n\s*(?:- )?{_KEY})")
_BLOCK_SIGN = re.compile(r"[|>][+-]?\n")
_QUOTED = re.compile(r"""(["'])(.*)\1""", re.DOTALL)
_NOT_PLAIN = mark("nested entries and comments in front matter")


def fields_of(front_matter: str, contents: Contents) -> dict[str, str]:
    """The plain keys and their values. The rest goes to the account of `contents`."""
    fields: dict[str, str] = {}
    for key, value in _ENTRY.findall(front_matter):
        name = key.rstrip(":= ")
        if _NESTED.match(value) or name in fields:
            contents.leave_out(_NOT_PLAIN, re.sub(rf"(?m)^\s*(?:- )?{_KEY}", " ", value))
        else:
            fields[name] = _plain(value.strip())
    contents.leave_out(_NOT_PLAIN, _ENTRY.sub("", front_matter))
    return fields


def _plain(value: str) -> str:
    """A value without its quotation marks. The items of a list are parted by commas."""
    if sign := _BLOCK_SIGN.match(value):
        return value[sign.end() :]
    if value.startswith("[") and value.endswith("]"):
        items = value[1:-1].split(",")
    elif value.startswith("- "):
        items = re.split(r"(?m)^\s*- ", value)
    else:
        items = [value]
    return ", ".join(_unquoted(item.strip()) for item in items if item.strip())


def _unquoted(value: str) -> str:
    quoted = _QUOTED.fullmatch(value)
    return quoted[2] if quoted else value
