"""`w2v bundle`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from engine.base.i18n import mark, tr
from engine.cli.command import Command
from engine.cli.inputs import opened_with_notices
from engine.cli.terminal import notify, progress_bar
from engine.formats.opening import Inputs, read_linked_vectors
from engine.questions.bundle import write_bundle


def _declare(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="RUN", help=tr("a saved study"))
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help=tr("a new folder"))
    add("--text", action="store_true", help=tr("put the text in too"))


def _run(arguments: Namespace) -> int:
    inputs = Inputs.of([arguments.file])
    study = opened_with_notices(
        inputs.open_vectors if inputs.holds_study else inputs.open_run
    ).study
    with progress_bar(tr("Working out the tables")) as progress:
        if study.opened is None and (link := study.notebook.vectors):
            study = replace(study, opened=read_linked_vectors(link, progress))
        notices = write_bundle(study, arguments.output, arguments.text, progress)
    notify(notices)
    return 0


BUNDLE = Command(
    "bundle", mark("write what a reader needs to repeat a study, with repeat.py"), _declare, _run
)
