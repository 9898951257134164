"""The `w2v` command: its arguments, and how it ends."""

import io
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from engine import commands, i18n
from engine.errors import OUT_OF_MEMORY, UserError
from engine.flags import BAD_INPUT, Parser, add_run_flags
from engine.formats.writing import FORMATS
from engine.i18n import tr


def make_parser() -> ArgumentParser:
    parser = Parser(prog="w2v", description=tr("Train and query word2vec without the window."))
    choices = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(action: Callable[[Namespace], int], help: str) -> ArgumentParser:
        added = choices.add_parser(action.__name__, help=help, description=help)
        added.set_defaults(action=action)
        return added

    def vectors_command(action: Callable[[Namespace], int], help: str) -> ArgumentParser:
        added = command(action, help)
        added.add_argument("file", type=Path, metavar="FILE", help=tr("vectors, or a saved run"))
        added.add_argument("--limit", type=int, metavar="N", help=tr("read only the first N words"))
        added.add_argument(
            "--words-file",
            type=Path,
            metavar="FILE",
            help=tr("the Projector’s metadata or CS224n’s sentences, if not beside the vectors"),
        )
        return added

    train = command(commands.train, tr("train on a text, or go on with a saved run"))
    train.add_argument("files", type=Path, nargs="+", metavar="TEXT", help=tr("files or folders"))
    train.add_argument(
        *("-o", "--output"),
        required=True,
        metavar="OUT",
        help=tr(".w2v saves the whole run; .txt, .vec, .bin and .tsv save V alone"),
    )
    add_run_flags(train)

    vocab = command(commands.vocab, tr("list the words of a text, a run or vectors, with counts"))
    vocab.add_argument("files", type=Path, nargs="+", metavar="FILE")
    add_run_flags(vocab)

    similar = vectors_command(commands.similar, tr("list the nearest words, with their cosines"))
    similar.add_argument("words", nargs="+", metavar="WORD", help=tr("words to add together"))
    similar.add_argument(
        "--minus", action="append", default=[], metavar="WORD", help=tr("a word to take away")
    )
    similar.add_argument("--top", type=int, default=10, metavar="N", help=tr("how many to list"))

    evaluate = vectors_command(commands.evaluate, tr("score vectors on word pairs or analogies"))
    evaluate.add_argument("set", type=Path, metavar="SET")

    convert = vectors_command(commands.convert, tr("write vectors in another format"))
    convert.add_argument("output", metavar="OUT")
    convert.add_argument("--to", choices=list(FORMATS), help=tr("by default, as OUT’s name says"))
    convert.add_argument(
        "--underscores", action="store_true", help=tr("write spaces in words as underscores")
    )

    check = command(commands.check, tr("run a CS224n word2vec.py, and name its likely mistakes"))
    check.add_argument("file", type=Path, metavar="word2vec.py")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    i18n.set_language(i18n.system_language())
    arguments = make_parser().parse_args(argv)
    try:
        status: int = arguments.action(arguments)
        sys.stdout.flush()
    except UserError as error:
        print(f"w2v: {error}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print(f"w2v: {tr(OUT_OF_MEMORY)}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return commands.INTERRUPTED
    except BrokenPipeError:  # as in `w2v vocab book.txt | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


if __name__ == "__main__":
    sys.exit(main())
