"""`w2v evaluate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.analysis.evaluation import evaluate
from engine.base.i18n import mark, tr
from engine.cli.inputs import add_vectors_file, open_vectors
from engine.cli.terminal import notify, progress_bar

HELP = mark("score vectors on word pairs or analogies")


def declare(parser: ArgumentParser) -> None:
    add_vectors_file(parser)
    parser.add_argument("set", type=Path, metavar="SET")


def run(arguments: Namespace) -> int:
    vectors = open_vectors(arguments)
    with progress_bar(tr("Scoring")) as progress:
        result = evaluate(vectors, arguments.set, progress)
    notify(result.notices)
    print(f"section\t{'spearman' if result.kind == 'pairs' else 'accuracy'}\tcovered\titems")
    for part in (*result.sections, result.total):
        name = "total" if part is result.total else part.name
        value = "" if part.value is None else f"{part.value:.4f}"
        print(f"{name}\t{value}\t{part.covered}\t{part.items}")
    return 0
