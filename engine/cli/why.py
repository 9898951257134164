"""`w2v why`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.analysis.contexts import shared_contexts
from engine.analysis.evidence import Tracer, has_passages, only_contexts, pair_in
from engine.analysis.removal import removal
from engine.base.i18n import mark, tr
from engine.base.ranking import how_many
from engine.cli.inputs import add_top, notify_coverage, open_run
from engine.cli.terminal import notify, print_row, progress_bar
from engine.training import advice

HELP = mark("list the passages that taught a similarity, each with its share of the cosine")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="RUN")
    parser.add_argument("a", metavar="A", help=tr("the word whose passages are listed"))
    parser.add_argument("b", metavar="B")
    add_top(parser)
    parser.add_argument(
        "--test",
        action="store_true",
        help=tr("train again without the top passages, and without as many at random"),
    )


def run(arguments: Namespace) -> int:
    run = open_run(arguments.file)
    rows = pair_in(run, arguments.a, arguments.b)
    corpus = run.corpus
    top = how_many(arguments.top, 2**62)
    if not has_passages(run):
        notify([only_contexts()])
        for context in shared_contexts(run, *rows)[:top]:
            print_row(context.weight, "", context.word)
        return 0
    with progress_bar(tr("Replaying")) as progress:
        account = Tracer(run).account(*rows, progress)
    notify([account.summary, *[advice.only_words()] * (corpus.passages.documents is None)])
    if interval := run.vectors.interval(*account.words):
        notify([tr("Its interval is {0:.3f} to {1:.3f}.").format(*interval)])
        notify_coverage(run.vectors)
    for share, passage in zip(
        account.shares[:top].tolist(), account.passages.tolist(), strict=False
    ):
        print_row(f"{share:z.9f}", corpus.title_at(passage), corpus.line(passage))
    if arguments.test:
        with progress_bar(tr("Training again")) as progress:
            tested = removal(account, progress)
        notify([f"{tested.verdict} {tested}"])
    return 0
