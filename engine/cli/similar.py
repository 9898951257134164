"""`w2v similar`."""

from argparse import ArgumentParser, Namespace

from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.cli.inputs import add_top, add_vectors_file, notify_coverage, open_vectors
from engine.cli.terminal import notify, print_row
from engine.vectors import query
from engine.vectors.expression import Term

HELP = mark("list the nearest words, with their cosines")


def declare(parser: ArgumentParser) -> None:
    add_vectors_file(parser)
    parser.add_argument("words", nargs="*", metavar="WORD", help=tr("words to add together"))
    parser.add_argument(
        "--minus", action="append", default=[], metavar="WORD", help=tr("a word to take away")
    )
    parser.add_argument(
        "--vector", metavar="X,Y,…", help=tr("a vector to add, as numbers. Write --vector=-0.5,1")
    )
    add_top(parser)


def run(arguments: Namespace) -> int:
    vectors = open_vectors(arguments)
    words = arguments.words
    typed = " ".join(words)
    if arguments.vector:
        given = _numbers(arguments.vector)
        for found in vectors.similar(*words, given, minus=arguments.minus, top=arguments.top):
            print_row(*found)
        return 0
    if (" + " in typed or " - " in typed) and not arguments.minus:
        answer = query.ask(vectors, typed, top=arguments.top)
    else:
        terms = [Term(1, word) for word in words] + [Term(-1, word) for word in arguments.minus]
        answer = query.answer(vectors, terms, top=arguments.top)
    notify(answer.notes)
    notify_coverage(vectors)
    columns = [answer.cosines]
    if answer.margins is not None:
        columns += [(answer.cosines + sign * answer.margins).clip(-1, 1) for sign in (-1, 1)]
    for row in zip(answer.words, *(column.tolist() for column in columns), strict=True):
        print_row(*row)
    return 0


def _numbers(typed: str) -> list[float]:
    try:
        return [float(number) for number in typed.strip("[]() ").replace(",", " ").split()]
    except ValueError as error:
        raise UserError(
            tr("Write a vector as numbers with commas between: 0.5,-1,0.25.")
        ) from error
