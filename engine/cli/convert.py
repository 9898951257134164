"""`w2v convert`."""

from argparse import ArgumentParser, Namespace

from engine.base.atomic import check_output
from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.cli.inputs import add_vectors_file, open_vectors
from engine.cli.terminal import notify, progress_bar
from engine.formats.opening import vector_inputs
from engine.formats.writing import WRITERS, SpacesInWords, format_for, output_paths, write_vectors

HELP = mark("write vectors in another format")


def declare(parser: ArgumentParser) -> None:
    add_vectors_file(parser)
    parser.add_argument("output", metavar="OUT")
    parser.add_argument("--to", choices=list(WRITERS), help=tr("by default, as OUT’s name says"))
    parser.add_argument(
        "--underscores", action="store_true", help=tr("write spaces in words as underscores")
    )


def run(arguments: Namespace) -> int:
    source = arguments.file
    output = arguments.output
    format = arguments.to or format_for(output)
    for path in [output, *output_paths(output, format)[1:]]:
        check_output(path, vector_inputs(source, arguments.words_file).paths)
    vectors = open_vectors(arguments)
    try:
        with progress_bar(tr("Saving")) as progress:
            underscores = arguments.underscores
            paths = write_vectors(
                vectors, output, format, underscores=underscores, progress=progress
            )
    except SpacesInWords as error:
        raise UserError(f"{error} " + tr("To do that, add --underscores.")) from error
    message = tr("Wrote {count:,} vectors to {names}.")
    notify([message.format(count=len(vectors), names=", ".join(map(str, paths)))])
    return 0
