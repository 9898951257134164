"""`w2v methods`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.base.i18n import mark, tr
from engine.cli.command import Command
from engine.cli.inputs import opened_with_notices
from engine.formats.opening import Inputs
from engine.questions.methods import methods


def _declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="RUN", help=tr("a saved study"))


def _run(arguments: Namespace) -> int:
    inputs = Inputs.of([arguments.file])
    opened = opened_with_notices(inputs.open_vectors if inputs.holds_study else inputs.open_run)
    print(methods(opened.study))
    return 0


METHODS = Command(
    "methods", mark("print a paragraph that lets a reader repeat a run"), _declare, _run
)
