"""Progress, notices and Ctrl-C for the command line. All of it goes to standard error."""

import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from tqdm import tqdm

from engine.base.errors import Cancelled
from engine.base.i18n import tr
from engine.base.progress import Progress, silent
from engine.training.repeats import bring_repeats_along
from engine.training.trainer import Trainer

SIGNALLED = 128  # an exit status, with the signal's number added
INTERRUPTED = SIGNALLED + signal.SIGINT


def notify(notices: Iterable[str]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)


def print_row(*cells: object) -> None:
    """A line of results, with tabs. None is left out."""
    shown = (
        f"{cell:z.6f}" if isinstance(cell, float) else cell for cell in cells if cell is not None
    )
    print(*shown, sep="\t")


def _bar(label: str, layout: str, **options: object) -> tqdm:
    interval = 0.2 if sys.stderr.isatty() else 5  # a log file keeps every redraw
    layout = "{desc} {percentage:3.0f}% |{bar}| " + layout
    return tqdm(
        desc=label, bar_format=layout, delay=0.5, mininterval=interval, leave=False, **options
    )


@contextmanager
def progress_bar(label: str, also: Progress = silent) -> Iterator[Progress]:
    with _bar(label, "{remaining}", total=1000) as bar:

        def report(fraction: float) -> None:
            also(fraction)
            bar.update(int(1000 * fraction) - bar.n)

        yield report


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Ctrl-C and SIGTERM are only noted, so that work stops between steps and never inside one."""
    caught: list[int] = []
    stopping = signal.SIGINT, signal.SIGTERM
    previous = {each: signal.signal(each, lambda n, _: caught.append(n)) for each in stopping}
    try:
        yield caught
    finally:
        for each, handler in previous.items():
            signal.signal(each, handler)


def train_until(trainer: Trainer, signals: list[int]) -> bool:
    """The run and then its repeats. Says whether all of it was done."""

    def check(fraction: float) -> None:
        if signals:
            raise Cancelled

    trainer.prepare()
    layout = tr("{rate_fmt}, {remaining} left") + "{postfix}"
    size = {"total": trainer.end, "initial": trainer.cursor, "unit_scale": True}
    with suppress(Cancelled):
        with _bar(tr("Training"), layout, unit=" " + tr("words"), **size) as bar:
            while not trainer.finished:
                check(0)
                trainer.advance(trainer.end, 0.1, check)
                if (loss := trainer.log.recent(trainer.cursor, trainer.end // 100)) is not None:
                    bar.set_postfix_str(tr("loss {loss:.3f}").format(loss=loss), refresh=False)
                bar.update(trainer.cursor - bar.n)
        with progress_bar(tr("Training the repeats"), check) as progress:
            bring_repeats_along(trainer, progress)
        return True
    return False
