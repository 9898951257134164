"""`w2v axis`."""

from argparse import ArgumentParser, Namespace

from engine.analysis.axes import place
from engine.base.i18n import mark, tr
from engine.cli.inputs import add_vectors_file, notify_coverage, open_vectors, word_list
from engine.cli.terminal import notify, print_row

HELP = mark("place words on the axis between two lists of words")


def declare(parser: ArgumentParser) -> None:
    add_vectors_file(parser)
    for name, shown in (("start", "FROM"), ("end", "TO")):
        parser.add_argument(name, metavar=shown, help=tr("words with commas, or a file of words"))
    parser.add_argument(
        "words", nargs="*", metavar="WORD", help=tr("without any, those at each end")
    )


def run(arguments: Namespace) -> int:
    ends = [*map(word_list, (arguments.start, arguments.end))]
    vectors = open_vectors(arguments)
    placed = place(vectors, ends[0], ends[1], "\n".join(arguments.words) or None)
    notify(placed.notes)
    notify_coverage(vectors)
    columns = (
        each.tolist() for each in (placed.positions, placed.low, placed.high) if each is not None
    )
    for row in zip(placed.words, *columns, strict=True):
        print_row(*row)
    return 0
