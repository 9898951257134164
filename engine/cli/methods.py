"""`w2v methods`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.analysis.methods import methods
from engine.base.i18n import mark
from engine.cli.inputs import open_run

HELP = mark("print a paragraph that lets a reader repeat a run")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="RUN")


def run(arguments: Namespace) -> int:
    print(methods(open_run(arguments.file)))
    return 0
