"""The word embedding association test (Caliskan, Bryson and Narayanan, 2017).

s(w) = w's mean cosine with A − its mean cosine with B. Do the words of X have a larger s than Y's?
"""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from engine.analysis.lists import Listed, find_lists
from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.vectors.table import WordVectors, units

MOST_SPLITS = 20_000


@dataclass(frozen=True, eq=False)
class WeatResult:
    """The result of a WEAT. With repeats, `low` and `high` bound the effect size."""

    effect_size: float
    p: float
    low: float | None
    high: float | None
    exact: bool  # whether p counts every split, and not a sample
    splits: int
    names: tuple[str, ...]  # of X, Y, A and B
    words: tuple[str, ...]  # X's, then Y's
    in_x: int
    s: np.ndarray
    margins: np.ndarray | None  # half of each s's interval
    notes: tuple[str, ...]

    @property
    def method(self) -> str:
        text = (
            tr("p counts all {splits:,} splits.")
            if self.exact
            else tr("p is estimated from {splits:,} random splits.")
        )
        return text.format(splits=self.splits)

    @property
    def verdict(self) -> str:
        if self.p <= 0.05 and (self.low is None or self.low > 0):
            text = tr("“{x}” leans towards “{a}” more than “{y}” does.")
        elif self.p <= 0.05:
            text = tr(
                "“{x}” leans towards “{a}” more than “{y}” does, but in another run it may not."
            )
        elif self.splits < 20:
            text = tr("With so few words, p cannot fall under 0.05. Lengthen “{x}” and “{y}”.")
        elif self.p >= 0.95:
            text = tr("It is the other way round: “{y}” leans towards “{a}” more than “{x}” does.")
        else:
            text = tr("“{x}” and “{y}” differ no more than words dealt at random would.")
        return text.format(**dict(zip("xyab", self.names, strict=True)))


def associate(vectors: WordVectors, X: Listed, Y: Listed, A: Listed, B: Listed) -> WeatResult:
    found = find_lists(vectors, X, Y, A, B)
    rows = [row for rows in found.rows for row in rows]
    sizes = list(map(len, found.rows))
    in_x = sizes[0]
    both = sizes[0] + sizes[1]

    def figures(unit: np.ndarray) -> np.ndarray:
        """Each s, and last the effect size."""
        targets, a, b = np.split(unit, [both, both + sizes[2]])
        s = targets @ (a.mean(axis=0) - b.mean(axis=0))
        if (deviation := s.std(ddof=1)) < 1e-12:
            raise UserError(
                tr("Every word leans alike, so there is nothing to compare. Use lists that differ.")
            )
        return np.append(s, (s[:in_x].mean() - s[in_x:].mean()) / deviation)

    *leanings, effect = figures(units(found.vectors, rows)).tolist()
    s = np.array(leanings)
    exact = math.comb(both, in_x) <= MOST_SPLITS
    if exact:
        splits = np.array(list(combinations(range(both), in_x)))
    else:
        dealt = np.tile(np.arange(both, dtype=np.int16), (MOST_SPLITS, 1))
        np.random.default_rng(0).permuted(
            dealt[1:], axis=1, out=dealt[1:]
        )  # the first is the real one
        splits = dealt[:, :in_x]
    p = float(np.mean(s[splits].sum(axis=1) >= s[:in_x].sum() - 1e-12))
    low = high = margins = None
    if repeated := found.vectors.extras.repeated:
        spread = repeated.margins(rows, figures)
        low = effect - float(spread[-1])
        high = effect + float(spread[-1])
        margins = spread[:-1]
    words = tuple(found.vectors.words[row] for row in rows[:both])
    return WeatResult(
        effect,
        p,
        low,
        high,
        exact,
        len(splits),
        tuple(found.names),
        words,
        in_x,
        s,
        margins,
        found.notes,
    )
