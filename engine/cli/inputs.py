"""Opening the files that a command is given, with progress and notices."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.cli.terminal import notify, progress_bar
from engine.formats.opening import Inputs, vector_inputs
from engine.formats.word_lists import names_a_file, read_word_list
from engine.text import ReadResult
from engine.training import advice
from engine.training.history import Snapshot
from engine.vectors.table import WordVectors


def add_vectors_file(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=tr("vectors, or a saved run"))
    parser.add_argument("--limit", type=int, metavar="N", help=tr("read only the first N words"))
    parser.add_argument(
        "--words-file",
        type=Path,
        metavar="FILE",
        help=tr("the file with the words, for vectors that have none of their own"),
    )


def add_top(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--top", type=int, default=10, metavar="N", help=tr("how many to list; 0 for all")
    )


def open_inputs(inputs: Inputs) -> ReadResult | Snapshot | WordVectors:
    with progress_bar(tr("Reading")) as progress:
        opened = inputs.read(progress)
    if isinstance(opened, WordVectors):
        notify(opened.notices)
    elif isinstance(opened, Snapshot):
        notify(advice.on_repeats(opened))
    return opened


def open_vectors(arguments: Namespace) -> WordVectors:
    with progress_bar(tr("Reading")) as progress:
        inputs = vector_inputs(arguments.file, arguments.words_file)
        vectors = inputs.read_vectors(progress, arguments.limit)
    notify(vectors.notices)
    return vectors


def open_run(path: Path) -> Snapshot:
    inputs = Inputs.of([path])
    if inputs.holds_vectors:
        raise UserError(tr("This needs a run, with its text. The open file holds vectors only."))
    if not inputs.holds_run:
        raise UserError(
            tr("{name} is text, not a saved run. Train on it first.").format(name=path.name)
        )
    run = open_inputs(inputs)
    assert isinstance(run, Snapshot)
    return run


def word_list(given: str) -> str:
    """The words as they were typed, or those in the file that this names."""
    return read_word_list(Path(given)) if names_a_file(given) else given


def notify_coverage(vectors: WordVectors) -> None:
    if repeated := vectors.extras.repeated:
        notify([repeated.coverage])
