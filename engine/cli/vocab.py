"""`w2v vocab`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.base.i18n import mark
from engine.cli.inputs import open_inputs
from engine.cli.terminal import notify
from engine.flags import add_run_flags, wanted_reading, wanted_settings
from engine.formats.opening import Inputs
from engine.models import defaults
from engine.text import ReadResult
from engine.training import advice
from engine.vectors.table import WordVectors

HELP = mark("list the words of a text, a run or vectors, with counts")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    add_run_flags(parser)


def run(arguments: Namespace) -> int:
    wanted = wanted_settings(arguments)
    opened = open_inputs(Inputs.of(arguments.files, wanted_reading(arguments)))
    if isinstance(opened, ReadResult):
        corpus = opened.corpus
        settings = defaults.choose(corpus, **wanted)
        defaults.check_vocabulary(corpus, settings.min_count, fewest=1)
        notify([advice.understood(opened)])
        size = corpus.vocabulary_size(settings.min_count)
        words = corpus.words[:size]
        counts = corpus.counts[:size].tolist()
    else:
        vectors = opened if isinstance(opened, WordVectors) else opened.vectors
        words = vectors.words
        counts = None if vectors.counts is None else vectors.counts.tolist()
    lines = words if counts is None else map("{}\t{}".format, words, counts)
    print("\n".join(lines))
    return 0
