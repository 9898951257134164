"""The arguments of `w2v`, and how it ends."""

import errno
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from engine.base import i18n
from engine.base.errors import OUT_OF_MEMORY, UserError
from engine.base.i18n import tr
from engine.cli import (
    axis,
    check,
    convert,
    evaluate,
    groups,
    methods,
    passages,
    shift,
    similar,
    train,
    vocab,
    weat,
    why,
)
from engine.cli.terminal import INTERRUPTED
from engine.flags import BAD_INPUT, Parser, print_any_character

# Each has HELP, `declare` for its arguments, and `run`, which returns the exit status.
COMMANDS = (
    train,
    vocab,
    passages,
    similar,
    why,
    shift,
    axis,
    weat,
    groups,
    methods,
    evaluate,
    convert,
    check,
)


def make_parser() -> ArgumentParser:
    parser = Parser(prog="w2v", description=tr("Train and query word2vec without the window."))
    parser.add_version()
    choices = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in COMMANDS:
        name = command.__name__.rpartition(".")[2]
        help = tr(command.HELP)
        added = choices.add_parser(name, help=help, description=help)
        added.set_defaults(action=command.run)
        command.declare(added)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    print_any_character()
    i18n.set_language(i18n.system_language())
    arguments = make_parser().parse_args(argv)
    try:
        status: int = arguments.action(arguments)
        sys.stdout.flush()
    except UserError as error:
        print(f"w2v: {error}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print(f"w2v: {tr(OUT_OF_MEMORY)}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        # A closed pipe, as in `w2v vocab book.txt | head`, is EINVAL on Windows.
        if error.filename or error.errno not in (errno.EPIPE, errno.EINVAL, errno.ENOSPC):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno != errno.ENOSPC:
            return 0
        print(f"w2v: {tr('The disk is full, so the output is incomplete.')}", file=sys.stderr)
        return BAD_INPUT
    return status
