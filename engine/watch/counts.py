"""The table of counts as far as the window has come, its PMI, and the singular values."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from engine.base.ranking import in_order
from engine.models.capabilities import HasKeptText
from engine.models.counts.counting import KeptText
from engine.models.counts.ppmi import pmi
from engine.models.interface import Window
from engine.models.traits import Trait
from engine.watch.frame import Pace, Scene, part
from engine.watch.step import WINDOW

_ALL_WORDS_UP_TO = 12
_SOME_WORDS = 7


@dataclass(frozen=True, eq=False)
class CountsSoFar:
    """The counts among some words, with centres as rows and outside words as columns."""

    rows: np.ndarray
    counts: np.ndarray
    adding: np.ndarray  # what the coming step adds
    pmi: np.ndarray  # −∞ where the count is zero
    by_chance: np.ndarray  # the count that a PMI of zero stands for
    pairs: int  # so far, in the whole table
    cell: tuple[int, int]  # of this window's centre and its first outside word


@part(Trait.COUNTING)
def COUNTS(scene: Scene) -> CountsSoFar:
    model = scene.model
    window = scene[WINDOW]
    cursor = scene.run.now.cursor
    text = cast(HasKeptText, model).text
    radius = model.settings.radius
    size = model.size

    rows = _shown_words(window, size)
    line_of = np.full(size, -1, np.int8)  # −1 for a word that is not shown
    line_of[rows] = np.arange(len(rows))
    centre_line = int(line_of[window.centre])
    outside_lines = line_of[window.outside]
    outside_lines = outside_lines[outside_lines >= 0]
    first_outside_line = int(outside_lines[0]) if len(outside_lines) else 0

    done = int(text.positions.searchsorted(np.int32(cursor)))
    counts = _count_shown_pairs(text, line_of, len(rows), done, radius)
    adding = np.zeros_like(counts)
    if not scene.run.finished:
        np.add.at(adding[centre_line], outside_lines, 1)

    as_centre, as_outside = text.totals(done, radius, size)
    with np.errstate(all="ignore"):
        pmi_of_one_pair = pmi(np.ones(1), as_centre[rows, None], as_outside, rows)
        values = np.where(counts > 0, pmi_of_one_pair + np.log(counts), -np.inf)
    return CountsSoFar(
        rows=rows,
        counts=counts,
        adding=adding,
        pmi=values,
        by_chance=np.nan_to_num(np.exp(-pmi_of_one_pair)),
        pairs=int(as_centre.sum()),
        cell=(centre_line, first_outside_line),
    )


def _shown_words(window: Window, size: int) -> np.ndarray:
    """All of a small vocabulary. Otherwise the centre, its nearest words, then the commonest."""
    if size <= _ALL_WORDS_UP_TO:
        return np.arange(size)
    distances = np.abs(window.positions - window.position)
    nearest = window.outside[np.argsort(distances, kind="stable")]
    commonest = np.arange(_ALL_WORDS_UP_TO)
    return in_order(np.array([window.centre]), nearest, commonest)[:_SOME_WORDS]


def _count_shown_pairs(
    text: KeptText, line_of: np.ndarray, lines: int, done: int, radius: int
) -> np.ndarray:
    """The counts among the shown words, from the windows of the first `done` kept words."""
    places = np.flatnonzero(line_of[text.words[: done + radius]] >= 0)
    counts = np.zeros(lines * lines)
    for gap in range(1, radius + 1):  # among the shown words alone, a pair is at most so far apart
        left = places[:-gap]
        right = places[gap:]
        near = (right - left <= radius) & (text.sentences[right] == text.sentences[left])
        left = left[near]
        right = right[near]
        for centres, others in ((left, right), (right, left)):
            centre_lines = line_of[text.words[centres]].astype(np.intp)
            cells = centre_lines * lines + line_of[text.words[others]]
            counts += np.bincount(cells[centres < done], minlength=counts.size)
    return counts.reshape(lines, lines)


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The first singular values, with a few past d."""

    values: np.ndarray
    kept: float  # the share of the table's sum of squares that the first d hold


@part(Trait.COUNTING, Pace.SLOW)
def SPECTRUM(scene: Scene) -> Spectrum:
    values = scene.tables["singular"][0].astype(np.float64)
    total = float(scene.tables["total"][0, 0])
    in_first_d = float(np.square(values[: scene.run.settings.dim]).sum())
    return Spectrum(values, kept=in_first_d / (total or 1))
