"""The choices that a user has about how a text is read."""

from dataclasses import dataclass, field
from typing import Any

from engine.base.i18n import mark

WHOLE_FILE = "*"  # as a column: the file is plain text, however much it looks like a table


def _option(default: Any, label: str, help: str) -> Any:
    return field(default=default, metadata={"label": label, "help": help})


@dataclass(frozen=True)
class Reading:
    """None leaves a choice to be made from the text itself."""

    encoding: str | None = _option(
        None,
        mark("Encoding"),
        mark("How the file stores its characters, such as utf-8 or gb18030. Detected if not set."),
    )
    column: str | int | None = _option(
        None,
        mark("Text column"),
        mark("The name or number (from 1) of a table's text column, or * to read the whole file."),
    )
    fold_case: bool = _option(
        True,
        mark("Ignore case"),
        mark("Count “King” and “king” as one word."),
    )
    stop_words: tuple[str, ...] = _option(
        (),
        mark("Stop words"),
        mark("Words to leave out of training. @english and @chinese stand for built-in lists."),
    )
    lines_end_sentences: bool | None = _option(
        None,
        mark("A line ends a sentence"),
        mark("On for a sentence or document per line, off for prose wrapped to a fixed width."),
    )

    def __post_init__(self) -> None:
        words = self.stop_words
        object.__setattr__(self, "stop_words", (words,) if isinstance(words, str) else tuple(words))
