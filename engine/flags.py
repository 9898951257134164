"""The run flags that `w2v` and `w2v-gui` share."""

import argparse
import io
import sys
from dataclasses import fields
from typing import Any, NoReturn

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.release import VERSION
from engine.models.settings import DECLARATIONS, checked, flag
from engine.text import Reading

BAD_INPUT = 2  # exit status
_SWITCH: dict[str, Any] = {"action": argparse.BooleanOptionalAction}


class Parser(argparse.ArgumentParser):
    """Takes no abbreviations, and reports a mistake in one line."""

    def __init__(self, *args: Any, **options: Any) -> None:
        # A flag added later would change what an abbreviation means.
        options["allow_abbrev"] = False
        super().__init__(*args, **options)

    def add_version(self) -> None:
        version = f"w2v-gui {VERSION}"
        self.add_argument(
            "--version", action="version", version=version, help=tr("show the version")
        )

    def error(self, message: str) -> NoReturn:
        hint = tr("See {command} --help.").format(command=self.prog)
        print(f"{self.prog}: {message}. {hint}", file=sys.stderr)
        raise SystemExit(BAD_INPUT)


def print_any_character() -> None:
    """A Windows pipe would otherwise take only its own code page, and fail on α."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def add_run_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(tr("settings (those left out are chosen to fit the text)"))
    for name, declared in DECLARATIONS.items():
        how: dict[str, Any]
        if declared.kind is bool:
            how = _SWITCH
        elif declared.kind is str:
            how = {"choices": list(declared.choices)}
        else:
            how = {"type": declared.kind, "metavar": "N" if declared.kind is int else "X"}
        group.add_argument(flag(name), help=tr(declared.help), **how)
    add_reading_flags(parser)


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(tr("reading the text"))
    for option in fields(Reading):
        how = option.metadata["flag"] or _SWITCH
        group.add_argument(flag(option.name), help=tr(option.metadata["help"]), **how)
    group.add_argument(
        "--phrase", action="append", metavar="TERM", help=tr("one line of a file of phrases")
    )


def wanted_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    given = {name: getattr(arguments, name) for name in DECLARATIONS}
    return {name: checked(name, value) for name, value in given.items() if value is not None}


def wanted_reading(arguments: argparse.Namespace) -> Reading:
    given = {option.name: getattr(arguments, option.name) for option in fields(Reading)}
    if arguments.phrase:
        if arguments.phrases:
            raise UserError(tr("Give --phrases or --phrase, not both."))
        given["phrases"] = tuple(arguments.phrase)
    return Reading(**{name: value for name, value in given.items() if value is not None})
