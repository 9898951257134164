"""`w2v shift`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.analysis.shift import find_shifts
from engine.base.i18n import mark, tr
from engine.base.ranking import how_many
from engine.cli.inputs import add_top
from engine.cli.terminal import notify, print_row, progress_bar
from engine.flags import add_run_flags, wanted_reading, wanted_settings
from engine.formats.portions import read_portions
from engine.models import defaults
from engine.training import advice

HELP = mark("rank the words whose use differs between two texts by more than chance")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="TEXT")
    parser.add_argument(
        "--by", metavar="FIELD=VALUE", help=tr("part one text: these documents against the rest")
    )
    add_top(parser)
    add_run_flags(parser)


def run(arguments: Namespace) -> int:
    wanted = wanted_settings(arguments)
    top = how_many(arguments.top, 2**62)
    with progress_bar(tr("Reading")) as progress:
        sides, notices = read_portions(
            arguments.files, arguments.by, wanted_reading(arguments), progress
        )
    notify([*notices, *advice.on_ignored(defaults.choose(sides[0].corpus, **wanted), wanted)])
    with progress_bar(tr("Training")) as progress:
        found = find_shifts(*sides, wanted, progress)
    for word, z, counts in zip(
        found.words[:top], found.z.tolist(), found.counts.tolist(), strict=False
    ):
        print_row(word, f"{z:z.2f}", *counts)
    notify([found.verdict])
    return 0
