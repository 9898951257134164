"""The table of counts as far as the window has come, its PMI, and the singular values."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from engine.base.ranking import in_order
from engine.models.capabilities import HasKeptText
from engine.models.counts.ppmi import pmi
from engine.models.traits import Trait
from engine.watch.frame import Pace, Scene, part
from engine.watch.step import WINDOW

_ALL_WORDS_UP_TO = 12
_SOME_WORDS = 7


@dataclass(frozen=True, eq=False)
class CountsSoFar:
    """Among some words: a row for each as the centre, and a column for each as an outside word."""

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
    rows = np.arange(min(size, _ALL_WORDS_UP_TO))
    if size > _ALL_WORDS_UP_TO:
        nearest = window.outside[
            np.argsort(np.abs(window.positions - window.position), kind="stable")
        ]
        rows = in_order(np.array([window.centre]), nearest, rows)[:_SOME_WORDS]
    line_of = np.full(size, -1, np.int8)
    line_of[rows] = np.arange(len(rows))
    done = int(text.positions.searchsorted(np.int32(cursor)))
    at = np.flatnonzero(line_of[text.words[: done + radius]] >= 0)
    counts, adding = np.zeros((2, len(rows), len(rows)))
    for gap in range(1, radius + 1):  # among the shown words alone, a pair is at most so far apart
        near = (at[gap:] - at[:-gap] <= radius) & (
            text.sentences[at[gap:]] == text.sentences[at[:-gap]]
        )
        for centres, others in (
            (at[:-gap][near], at[gap:][near]),
            (at[gap:][near], at[:-gap][near]),
        ):
            cells = (
                line_of[text.words[centres]].astype(np.intp) * len(rows)
                + line_of[text.words[others]]
            )
            counts += np.bincount(cells[centres < done], minlength=counts.size).reshape(
                counts.shape
            )
    if not scene.run.finished:
        shown = line_of[window.outside]
        np.add.at(adding[line_of[window.centre]], shown[shown >= 0], 1)
    as_centre, as_outside = text.totals(done, radius, size)
    with np.errstate(all="ignore"):
        of_one = pmi(np.ones(1), as_centre[rows, None], as_outside, rows)
        values = np.where(counts > 0, of_one + np.log(counts), -np.inf)
    cell = (
        int(line_of[window.centre]),
        int(next((at for at in line_of[window.outside] if at >= 0), 0)),
    )
    return CountsSoFar(
        rows, counts, adding, values, np.nan_to_num(np.exp(-of_one)), int(as_centre.sum()), cell
    )


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The first singular values, with a few past d."""

    values: np.ndarray
    kept: float  # the share of the table's sum of squares that the first d hold


@part(Trait.COUNTING, Pace.SLOW)
def SPECTRUM(scene: Scene) -> Spectrum:
    values = scene.tables["singular"][0].astype(np.float64)
    total = float(scene.tables["total"][0, 0])
    return Spectrum(values, float(np.square(values[: scene.run.settings.dim]).sum()) / (total or 1))
