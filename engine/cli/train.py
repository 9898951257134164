"""`w2v train`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from threadpoolctl import threadpool_limits

from engine.base.atomic import check_output
from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.cli.inputs import open_inputs
from engine.cli.terminal import SIGNALLED, deferred_signals, notify, train_until
from engine.flags import add_run_flags, wanted_reading, wanted_settings
from engine.formats.opening import Inputs
from engine.formats.runs.run_file import holds_text_notice, is_run_name, write_run
from engine.formats.writing import format_for, output_paths, write_vectors
from engine.models import defaults
from engine.models.settings import flag
from engine.text import ReadResult
from engine.training import advice
from engine.training.history import Snapshot
from engine.training.repeats import want_repeats
from engine.training.trainer import Trainer

HELP = mark("train on a text, or go on with a saved run")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="TEXT", help=tr("files or folders"))
    parser.add_argument(
        *("-o", "--output"),
        required=True,
        metavar="OUT",
        help=tr(".w2v saves the whole run; .txt, .vec, .bin and .tsv save V alone"),
    )
    parser.add_argument(
        "--no-passages",
        action="store_true",
        help=tr("save a run without the text as written, its titles and its fields"),
    )
    add_run_flags(parser)


def run(arguments: Namespace) -> int:
    output = arguments.output
    wanted = wanted_settings(arguments)
    format = None if is_run_name(output) else format_for(output, also=".w2v")
    for path in [output, *(output_paths(output, format)[1:] if format else [])]:
        check_output(path, [*arguments.files, *filter(None, [arguments.phrases])])
    inputs = Inputs.of(arguments.files, wanted_reading(arguments))
    if inputs.holds_vectors:
        message = tr("{name} holds vectors, not text. Training needs a text or a saved run.")
        raise UserError(message.format(name=arguments.files[0].name))
    opened = open_inputs(inputs)
    if isinstance(opened, ReadResult):
        trainer = Trainer.start(opened.corpus, defaults.choose(opened.corpus, **wanted), budget=0)
        notify([advice.understood(opened), *advice.on_ignored(trainer.settings, wanted)])
    else:
        assert isinstance(opened, Snapshot)
        trainer = _resume(opened, wanted)
    epochs = trainer.end // trainer.schedule.epoch_length
    notify([advice.summary(trainer.corpus, trainer.settings, epochs)])
    if not trainer.finished:
        notify(advice.on(trainer.glimpse()))
    # BLAS threads only get in the way of steps this small.
    with deferred_signals() as signals, threadpool_limits(1):
        whole = train_until(trainer, signals)
        if format:
            write_vectors(trainer.vectors(), output, format)
        else:
            write_run(trainer.glimpse(), output, passages=not arguments.no_passages)
            if not arguments.no_passages and (notice := holds_text_notice(trainer.glimpse())):
                saved = tr("Saved {names}.").format(names=output)
                notify([f"{saved} {notice} " + tr("--no-passages leaves that out.")])
    notify(
        [
            advice.outcome(trainer.glimpse()),
            *(advice.on(trainer.glimpse()) if trainer.finished else []),
        ]
    )
    if whole:
        return 0
    if trainer.finished:
        message = tr("Stopped after the first repeat. {path} holds that one.")
    else:
        message = tr("Stopped at {share:.0%} of the run. {path} holds what there is.")
    notify([message.format(share=trainer.cursor / trainer.end, path=output)])
    return SIGNALLED + signals[0]


def _resume(run: Snapshot, wanted: dict) -> Trainer:
    trainer = Trainer.resume(run, budget=0)
    again = {name: wanted.pop(name) for name in ("repeats", "resample") if name in wanted}
    if refused := [name for name in wanted if name not in ("epochs", "rate") or not run.finished]:
        message = tr(
            "A saved run keeps its settings, so {flag} cannot be used. Leave it out. "
            "A finished run takes --epochs and --rate, to train on."
        )
        raise UserError(message.format(flag=flag(refused[0])))
    if wanted:
        trainer.extend(**wanted)
    if again:
        want_repeats(trainer, again.get("repeats"), again.get("resample"))
    return trainer
