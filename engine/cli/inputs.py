"""Opening the files that a command is given, with progress and notices."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from engine.base.i18n import tr
from engine.base.progress import Progress
from engine.cli.terminal import notify, progress_bar
from engine.formats.opening import Inputs, Opened
from engine.training import advice


def add_vectors_file(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=tr("vectors, or a saved study"))
    parser.add_argument("--limit", type=int, metavar="N", help=tr("read only the first N words"))
    parser.add_argument(
        "--words-file",
        type=Path,
        metavar="FILE",
        help=tr("the file with the words, for vectors that have none of their own"),
    )


def vector_inputs(arguments: Namespace) -> Inputs:
    return Inputs.of_vectors(arguments.file, arguments.words_file)


def opened_with_notices(open_files: Callable[[Progress], Opened]) -> Opened:
    with progress_bar(tr("Reading")) as progress:
        opened = open_files(progress)
    if opened.read:
        notify([advice.understood(opened.read)])
    notify(opened.notices)
    return opened
