"""`w2v passages`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.cli.inputs import add_top, open_inputs
from engine.cli.terminal import notify
from engine.flags import add_reading_flags, wanted_reading
from engine.formats.opening import Inputs
from engine.text import ReadResult
from engine.text.concordance import passages_with
from engine.training import advice
from engine.vectors.table import WordVectors

HELP = mark("list the passages that hold a word or a phrase, as written")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=tr("a text, or a saved run"))
    parser.add_argument("word", metavar="WORD")
    add_top(parser)
    add_reading_flags(parser)


def run(arguments: Namespace) -> int:
    opened = open_inputs(Inputs.of([arguments.file], wanted_reading(arguments)))
    if isinstance(opened, WordVectors):
        raise UserError(tr("This needs a run, with its text. The open file holds vectors only."))
    if isinstance(opened, ReadResult):
        notify([advice.understood(opened)])
    elif opened.corpus.passages.documents is None:
        notify([advice.only_words()])
    shown, count = passages_with(opened.corpus, arguments.word, arguments.top)
    for document, passage in shown:
        print(f"{document}\t{passage}")
    if len(shown) < count:
        message = tr("These are the first {shown:,} of {count:,}. --top 0 lists them all.")
        notify([message.format(shown=len(shown), count=count)])
    return 0
