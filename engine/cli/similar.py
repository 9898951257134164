"""`w2v similar`."""

from argparse import ArgumentParser, Namespace

from engine.base.i18n import mark, tr
from engine.cli.inputs import add_top, add_vectors_file, open_vectors
from engine.cli.terminal import notify
from engine.vectors import query
from engine.vectors.expression import Term

HELP = mark("list the nearest words, with their cosines")


def declare(parser: ArgumentParser) -> None:
    add_vectors_file(parser)
    parser.add_argument("words", nargs="+", metavar="WORD", help=tr("words to add together"))
    parser.add_argument(
        "--minus", action="append", default=[], metavar="WORD", help=tr("a word to take away")
    )
    add_top(parser)


def run(arguments: Namespace) -> int:
    vectors, words = open_vectors(arguments), arguments.words
    typed = " ".join(words)
    if (" + " in typed or " - " in typed) and not arguments.minus:
        answer = query.ask(vectors, typed, top=arguments.top)
    else:
        terms = [Term(1, word) for word in words] + [Term(-1, word) for word in arguments.minus]
        answer = query.answer(vectors, terms, top=arguments.top)
    notify(answer.notes)
    for word, cosine in zip(answer.words, answer.cosines, strict=True):
        print(f"{word}\t{cosine:.6f}")
    return 0
