"""Asking for evidence from a notebook or a script. The answers are plain, frozen records."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

from engine.analysis.axes import place
from engine.analysis.contexts import shared_contexts
from engine.analysis.evidence import Tracer, has_passages, pair_in
from engine.analysis.groups import find_groups
from engine.analysis.lists import Listed
from engine.analysis.removal import Removal, removal
from engine.analysis.shift import find_shifts
from engine.analysis.weat import associate
from engine.base.ranking import how_many
from engine.formats.portions import read_portions
from engine.text import Reading
from engine.vectors.table import WordVectors

File = str | os.PathLike[str]


@dataclass(frozen=True)
class Reasons:
    """Why two words are alike. A model that counts has only `cosine` and `contexts`."""

    cosine: float
    contexts: list[tuple[str, float]]  # word and weight
    passages: list[tuple[float, str, str]]  # share, document and text
    documents: list[tuple[float, str]]  # total share and title
    start: float | None = None
    retrained: bool = False
    test: Removal | None = None


class Position(NamedTuple):
    """A word on an axis."""

    word: str
    position: float
    low: float | None
    high: float | None


class Weat(NamedTuple):
    """The result of a WEAT."""

    effect_size: float
    p: float
    low: float | None
    high: float | None


def take_reading(options: dict[str, Any]) -> Reading:
    """Take the reading options out from among some keywords."""
    names = [field.name for field in fields(Reading) if field.name in options]
    return Reading(**{name: options.pop(name) for name in names})


def reasons(tracer: Tracer, a: str, b: str, top: int, test: bool) -> Reasons:
    run = tracer.run
    corpus = tracer.run.corpus
    top = how_many(top, 2**62)
    rows = pair_in(run, a, b)
    contexts = [(each.word, each.weight) for each in shared_contexts(run, *rows)[:top]]
    if not has_passages(run):
        return Reasons(run.vectors.similarity(a, b), contexts, [], [])
    account = tracer.account(*rows)
    shares = zip(account.shares[:top].tolist(), account.passages.tolist(), strict=False)
    documents, totals, _ = (each[:top].tolist() for each in account.by_document)
    return Reasons(
        account.cosine,
        contexts,
        [(share, corpus.title_at(passage), corpus.line(passage)) for share, passage in shares],
        list(zip(totals, map(corpus.title, documents), strict=True)),
        account.start,
        account.retrained,
        removal(account) if test else None,
    )


def shift(
    a: File, b: File | None = None, *, by: str | None = None, top: int = 10, **settings: Any
) -> list[tuple[str, float, int, int]]:
    """Words with their z and their two counts, for two texts or for one parted `by` FIELD=VALUE."""
    top = how_many(top, 2**62)
    paths = [Path(path) for path in (a, b) if path is not None]
    found = find_shifts(*read_portions(paths, by, take_reading(settings))[0], settings)
    return list(zip(found.words[:top], found.z.tolist(), *found.counts.T.tolist(), strict=False))


def axis(
    vectors: WordVectors, start: Listed, end: Listed, words: Listed | None = None
) -> list[Position]:
    """Where words lie from one list to another. Missing and rare words get a warning."""
    placed = place(vectors, start, end, words)
    _warn(placed.notes)
    bounds = (
        [None] * len(placed.words) if b is None else b.tolist() for b in (placed.low, placed.high)
    )
    return list(map(Position, placed.words, placed.positions.tolist(), *bounds))


def weat(vectors: WordVectors, X: Listed, Y: Listed, A: Listed, B: Listed) -> Weat:
    """Whether X leans towards A more than Y does. Missing and rare words get a warning."""
    found = associate(vectors, X, Y, A, B)
    _warn(found.notes)
    return Weat(found.effect_size, found.p, found.low, found.high)


def groups(vectors: WordVectors, groups: int | None = None) -> dict[str, list[str]]:
    """Each group's name, and its words."""
    found = find_groups(vectors, groups)
    members = ([vectors.words[row] for row in rows] for rows in found.members)
    return dict(zip(found.names, members, strict=True))


def _warn(notes: Sequence[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)
