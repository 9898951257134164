"""`w2v groups`."""

from argparse import ArgumentParser, Namespace

from engine.analysis.groups import find_groups
from engine.base.i18n import mark, tr
from engine.cli.inputs import add_vectors_file, open_vectors
from engine.cli.terminal import notify, print_row

HELP = mark("sort the words into groups, each named by its central words")


def declare(parser: ArgumentParser) -> None:
    add_vectors_file(parser)
    parser.add_argument("--groups", type=int, metavar="N", help=tr("how many groups to make"))


def run(arguments: Namespace) -> int:
    vectors = open_vectors(arguments)
    groups = find_groups(vectors, arguments.groups)
    for name, rows in zip(groups.names, groups.members, strict=True):
        for row in rows.tolist():
            print_row(name, vectors.words[row])
    if count := (groups.of_row < 0).sum():
        notify([tr("Words with no direction, and so no group: {count:,}.").format(count=count)])
    return 0
