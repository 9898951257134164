"""Progress, notices and Ctrl-C for the command line. All of it goes to standard error."""

import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Event

from tqdm import tqdm

from engine.base.i18n import tr
from engine.base.progress import Progress
from engine.training.trainer import Trainer

INTERRUPTED = 130  # exit status


def notify(notices: Iterable[str]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)


def _bar(label: str, layout: str, **options: object) -> tqdm:
    interval = 0.2 if sys.stderr.isatty() else 5  # a log file keeps every redraw
    layout = "{desc} {percentage:3.0f}% |{bar}| " + layout
    return tqdm(
        desc=label, bar_format=layout, delay=0.5, mininterval=interval, leave=False, **options
    )


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    with _bar(label, "{remaining}", total=1000) as bar:
        yield lambda fraction: bar.update(int(1000 * fraction) - bar.n)


@contextmanager
def deferred_interrupt() -> Iterator[Event]:
    """Ctrl-C sets the event, so that work can stop between steps and never inside one."""
    pressed = Event()
    previous = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, previous)


def train_until(trainer: Trainer, stop: Event) -> None:
    trainer.prepare()
    layout = tr("{rate_fmt}, {remaining} left") + "{postfix}"
    size = {"total": trainer.end, "initial": trainer.cursor, "unit_scale": True}
    with _bar(tr("Training"), layout, unit=" " + tr("words"), **size) as bar:
        while not trainer.finished and not stop.is_set():
            trainer.advance(trainer.end, 0.1)
            if (loss := trainer.log.recent(trainer.cursor, trainer.end // 100)) is not None:
                bar.set_postfix_str(tr("loss {loss:.3f}").format(loss=loss), refresh=False)
            bar.update(trainer.cursor - bar.n)
