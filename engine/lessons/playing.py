"""Filling in a lesson's text from its run."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from engine.base.errors import UserError
from engine.base.progress import Progress, silent
from engine.base.progress import part as share
from engine.lessons.pages import Lesson, LessonError, Moment, Section
from engine.lessons.quantities import Quantities, fill, verify
from engine.training.trainer import Trainer
from engine.vectors.table import find
from engine.watch.observer import Observer


@dataclass(frozen=True)
class Told:
    """A section's text with the run's numbers in it."""

    markdown: str
    options: tuple[str, ...]
    pinned: int | None


@contextmanager
def _blaming(lesson: Lesson, line: int) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise LessonError(lesson.name, line, error) from error


def make_trainer(lesson: Lesson, moment: Moment) -> Trainer:
    with _blaming(lesson, moment.line):
        return moment.trainer()


def tell(lesson: Lesson, part: Section, observer: Observer, progress: Progress = silent) -> Told:
    """Go to the part's moment, test its claims there, and put the numbers into its text."""
    trainer, moment = observer.trainer, part.moment
    with _blaming(lesson, moment.line):
        trainer.seek(trainer.cursor_after(moment.step, progress), progress)
        pinned = find(trainer.vectors(), moment.pin) if moment.pin else None
    quantities, lines, options = Quantities(observer), [], []
    for number, claim in part.checks:
        with _blaming(lesson, number):
            verify(claim, quantities)
    for number, text in part.lines:
        with _blaming(lesson, number):
            filled = fill(text, quantities, _escaped)
        # "{pairs}." at the start of a line must not turn into a numbered list.
        lines.append(re.sub(r"^(\d+)\.", r"\1\\.", filled) if text.startswith("{") else filled)
    for number, text in part.options:
        with _blaming(lesson, number):
            options.append(fill(text, quantities, _escaped))
    return Told("\n".join(lines).strip(), tuple(options), pinned)


def rehearse(lesson: Lesson, progress: Progress = silent) -> list[Told]:
    """Play a whole lesson unseen, so that any mistake in it is found before the class."""
    parts = [part for page in lesson.pages for part in (page.question, page.answer) if part]
    told = []
    for index, part in enumerate(parts):
        if index == 0 or not part.moment.same_run(parts[index - 1].moment):
            observer = Observer(make_trainer(lesson, part.moment), 0)
        told.append(tell(lesson, part, observer, share(progress, index, len(parts))))
    return told


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&#~|!]", lambda found: "\\" + found[0], text)
