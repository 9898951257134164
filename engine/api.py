"""Training, loading and saving from a notebook or a script."""

import os
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from engine import defaults
from engine.errors import UserError
from engine.formats.atomic import check_output
from engine.formats.detect import Kind, detect
from engine.formats.run_file import is_run_name, read_run, write_run
from engine.formats.writing import write_vectors
from engine.i18n import tr
from engine.opening import kind_of, open_vectors
from engine.text import Reading, corpus_from_text, read_corpus
from engine.trainer import Trainer
from engine.vectors import Vectors

File = str | os.PathLike[str]


class Run:
    """A run in progress or finished. `train` and `load_run` make one."""

    def __init__(self, trainer: Trainer, sources: Sequence[Path] = ()) -> None:
        self._trainer, self._sources = trainer, sources
        self._vectors: Vectors | None = None

    @property
    def vectors(self) -> Vectors:
        """V as it stands now. Training on leaves the returned vectors unchanged."""
        if self._vectors is None:
            self._vectors = self._trainer.vectors(self._trainer.theta.copy())
        return self._vectors

    @property
    def settings(self) -> dict[str, Any]:
        return asdict(self._trainer.settings)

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
        return trainer.log.recent(trainer.cursor, len(trainer.corpus))

    def train(self, steps: int | None = None) -> "Run":
        """Take this many more steps, or all that are left."""
        if steps is not None and steps < 0:
            raise UserError(tr("The number of steps must be 0 or more."))
        self._vectors = None
        if steps is None:
            self._trainer.train()
        elif steps:
            self._trainer.step(steps)
        return self

    def save(self, path: File) -> None:
        """The whole run if the name ends in .w2v; otherwise V, as `save_vectors` writes it."""
        check_output(Path(path), self._sources)
        if is_run_name(Path(path)):
            write_run(self._trainer.snapshot(), Path(path))
        else:
            write_vectors(self.vectors, Path(path))


def train(
    source: File | Sequence[File] | None = None,
    *,
    text: str | None = None,
    steps: int | None = None,
    **settings: Any,
) -> Run:
    """Train on files and folders, or on `text`. Settings that are left out are chosen to fit."""
    if (source is None) == (text is None):
        raise TypeError("train() takes either a source or text=")
    names = [field.name for field in fields(Reading) if field.name in settings]
    reading = Reading(**{name: settings.pop(name) for name in names})
    paths = []
    if source is None:
        corpus = corpus_from_text(str(text), "text", reading)
    else:
        paths = [Path(p) for p in ([source] if isinstance(source, str | os.PathLike) else source)]
        if kind_of(paths, reading) is not Kind.TEXT:
            message = tr("{name} holds a run or vectors. Training needs a text.")
            raise UserError(message.format(name=paths[0].name))
        corpus = read_corpus(paths, reading).corpus
    trainer = Trainer(corpus, defaults.choose(corpus, **settings), budget=0)
    return Run(trainer, paths).train(steps)


def load_run(path: File) -> Run:
    """A saved run, at the step where it was saved."""
    if detect(Path(path)) is not Kind.RUN:
        raise UserError(tr("{name} is not a saved run.").format(name=Path(path).name))
    return Run(Trainer.resume(read_run(Path(path)), budget=0))


def load_vectors(path: File, *, limit: int | None = None, words: File | None = None) -> Vectors:
    """Vectors in any format, or V of a saved run, optionally only the first `limit` words.

    `words` is the Projector's metadata or CS224n's sentence file, if it is not beside `path`.
    """
    return open_vectors(Path(path), limit=limit, words=Path(words) if words else None)


def save_vectors(
    vectors: Vectors, path: File, format: str | None = None, *, underscores: bool = False
) -> None:
    """Write in `format`, or in the one that the name suggests. `underscores` replaces spaces."""
    write_vectors(vectors, Path(path), format, underscores=underscores)
