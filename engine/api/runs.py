"""Training, loading and saving from a notebook or a script."""

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from engine.analysis.evidence import Tracer
from engine.analysis.methods import methods
from engine.api.questions import File, Reasons, reasons, take_reading
from engine.base.atomic import check_output
from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.formats.opening import Inputs, read_vectors
from engine.formats.runs.run_file import is_run_name, read_run, write_run
from engine.formats.writing import write_vectors
from engine.models import defaults
from engine.models.settings import Settings, checked
from engine.text import ReadResult, corpus_from_text
from engine.text.concordance import passages_with
from engine.training import advice
from engine.training.history import BUDGET
from engine.training.repeats import bring_repeats_along, want_repeats
from engine.training.trainer import Trainer
from engine.vectors.table import WordVectors


class Run:
    """A run in progress or finished. `train` and `load_run` make one."""

    def __init__(self, trainer: Trainer, sources: Sequence[Path] = ()) -> None:
        self._trainer = trainer
        self._sources = sources
        self._tracer: Tracer | None = None

    @property
    def vectors(self) -> WordVectors:
        """The vectors as they stand, or the mean of the repeats. Training on leaves them alone."""
        return self._now.run.vectors

    @property
    def _now(self) -> Tracer:
        """This moment, with the repeats trained up to it."""
        if self._tracer is None:
            bring_repeats_along(self._trainer)
            self._tracer = Tracer(self._trainer.snapshot())
        return self._tracer

    @property
    def settings(self) -> dict[str, Any]:
        count, resample = self._trainer.wanted_repeats
        return asdict(self._trainer.settings) | {"repeats": count, "resample": resample}

    @property
    def steps(self) -> int:
        return self._trainer.steps

    @property
    def finished(self) -> bool:
        return self._trainer.finished

    @property
    def loss(self) -> float | None:
        """The mean loss per pair over about the last epoch; None before the first step."""
        trainer = self._trainer
        return trainer.log.recent(trainer.cursor, trainer.schedule.epoch_length)

    def train(self, steps: int | None = None) -> "Run":
        """Take this many more steps, or all that are left."""
        if steps is not None and steps < 0:
            raise UserError(tr("The number of steps must be 0 or more."))
        self._tracer = None
        if steps is None:
            self._trainer.train()
            bring_repeats_along(self._trainer)
        elif steps:
            self._trainer.step(steps)
        return self

    def seek(self, steps: int) -> "Run":
        """Go to the moment after so many steps in all, backwards or forwards.

        A run on several threads goes back only to a checkpoint; `steps` then tells where it is.
        """
        if steps < 0:
            raise UserError(tr("The number of steps must be 0 or more."))
        self._tracer = None
        self._trainer.seek(self._trainer.cursor_after(steps))
        return self

    def fork(self, **settings: Any) -> "Run":
        """A new run with this one's past, and other settings from here on. It has not moved yet."""
        trainer = self._trainer
        changes = {name: checked(name, value) for name, value in settings.items()}
        wanted = defaults.choose(trainer.corpus, **asdict(replace(trainer.settings, **changes)))
        forked = Trainer.resume(trainer.snapshot(), _budget(wanted))
        forked.fork(wanted)
        want_repeats(
            forked,
            changes.get("repeats", trainer.wanted_repeats[0]),
            changes.get("resample", trainer.wanted_repeats[1]),
        )
        return Run(forked, self._sources)

    def train_on(self, epochs: int | None = None, rate: float | None = None) -> "Run":
        """Add epochs after the end, with a rate schedule of their own, and train to the new end.

        What is left out is as in the run's last stretch.
        """
        self._trainer.extend(epochs, rate)
        return self.seek(2**62)

    def passages(self, word: str, top: int = 10) -> list[tuple[str, str]]:
        """The document and the text of the first passages with a word or phrase; 0 gives all."""
        return passages_with(self._trainer.corpus, word, top)[0]

    def repeat(self, repeats: int, *, resample: bool = False) -> "Run":
        """Train further seeds, to make so many in all. The vectors become their mean."""
        self._tracer = None
        want_repeats(self._trainer, repeats, resample)
        bring_repeats_along(self._trainer)
        return self

    def why(self, a: str, b: str, top: int = 10, *, test: bool = False) -> Reasons:
        """The cosine of two words, split among the first one's passages; a `top` of 0 gives all."""
        return reasons(self._now, a, b, top, test)

    def methods(self) -> str:
        """A paragraph that lets a reader repeat the run."""
        return methods(self._now.run)

    def save(self, path: File, *, passages: bool = True) -> None:
        """The whole run if the name ends in .w2v; otherwise V, as `save_vectors` writes it.

        A run holds its text as written, with any titles and fields, unless `passages` is false.
        """
        check_output(Path(path), self._sources)
        if is_run_name(Path(path)):
            bring_repeats_along(self._trainer)
            write_run(self._trainer.glimpse(), Path(path), passages=passages)
        else:
            write_vectors(self.vectors, Path(path))


def train(
    source: File | Sequence[File] | None = None,
    *,
    text: str | Iterable[str] | Iterable[Iterable[str]] | None = None,
    steps: int | None = None,
    **settings: Any,
) -> Run:
    """Train on files and folders, or on `text`. Settings that are left out are chosen to fit.

    `text` is one string, or a document for each item. A list of words is taken as already split.
    """
    if (source is None) == (text is None):
        raise TypeError("train() takes either a source or text=")
    reading = take_reading(settings)
    paths = []
    if source is None:
        assert text is not None
        corpus = corpus_from_text(text, "text", reading)
    else:
        paths = [Path(p) for p in ([source] if isinstance(source, str | os.PathLike) else source)]
        inputs = Inputs.of(paths, reading)
        if inputs.found:
            message = tr("{name} holds a run or vectors. Training needs a text.")
            raise UserError(message.format(name=paths[0].name))
        read = inputs.read()
        assert isinstance(read, ReadResult)
        corpus = read.corpus
    chosen = defaults.choose(corpus, **settings)
    # A program for release 1 may give every setting, and names no model. It gets no warning.
    for notice in advice.on_ignored(chosen, settings) * ("model" in settings):
        warnings.warn(notice, stacklevel=2)
    return Run(Trainer.start(corpus, chosen, _budget(chosen)), paths).train(steps)


def _budget(settings: Settings) -> int:
    """A run on one thread can go back by replaying, so it spends no memory on checkpoints."""
    return 0 if settings.threads == 1 else BUDGET


def load_run(path: File) -> Run:
    """A saved run, at the step where it was saved."""
    if not Inputs.of([Path(path)]).holds_run:
        raise UserError(tr("{name} is not a saved run.").format(name=Path(path).name))
    run = read_run(Path(path))
    return Run(Trainer.resume(run, _budget(run.settings)))


def load_vectors(path: File, *, limit: int | None = None, words: File | None = None) -> WordVectors:
    """Vectors in any format, or V of a saved run, optionally only the first `limit` words.

    `words` is the Projector's metadata or CS224n's sentence file, if it is not beside `path`.
    """
    return read_vectors(Path(path), limit=limit, words=Path(words) if words else None)


def save_vectors(
    vectors: WordVectors, path: File, format: str | None = None, *, underscores: bool = False
) -> None:
    """Write in `format`, or in the one that the name suggests. `underscores` replaces spaces."""
    write_vectors(vectors, Path(path), format, underscores=underscores)
