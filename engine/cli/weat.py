"""`w2v weat`."""

from argparse import ArgumentParser, Namespace

from engine.analysis.weat import associate
from engine.base.i18n import mark, tr
from engine.cli.inputs import add_vectors_file, notify_coverage, open_vectors, word_list
from engine.cli.terminal import notify, print_row

HELP = mark("test whether the words of X lean towards A, and away from B, more than those of Y")


def declare(parser: ArgumentParser) -> None:
    add_vectors_file(parser)
    for name in "XYAB":
        parser.add_argument(name, help=tr("words with commas, or a file of words"))


def run(arguments: Namespace) -> int:
    lists = [word_list(getattr(arguments, name)) for name in "XYAB"]
    vectors = open_vectors(arguments)
    found = associate(vectors, *lists)
    notify([*found.notes, found.verdict, found.method])
    notify_coverage(vectors)
    print_row("effect size", "p", *["low", "high"] * (found.low is not None))
    print_row(found.effect_size, found.p, found.low, found.high)
    return 0
