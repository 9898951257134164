"""Where words lie between two lists: the cosine with mean(TO) − mean(FROM), of unit vectors."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.groups import marking_rows
from engine.analysis.lists import FoundLists, Listed, find_lists
from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.vectors.table import WordVectors, units

_CANDIDATES = 500  # when no words are given
_AT_EACH_END = 8


@dataclass(frozen=True, eq=False)
class AxisPositions:
    """Words on an axis. `low` and `high` are None without repeats."""

    ends: tuple[str, str]
    words: tuple[str, ...]
    positions: np.ndarray
    low: np.ndarray | None
    high: np.ndarray | None
    notes: tuple[str, ...]


def _between(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    difference = end.mean(axis=0) - start.mean(axis=0)
    if (length := np.linalg.norm(difference)) < 1e-9:
        raise UserError(tr("These words cancel out and leave no direction. Change one of them."))
    return difference / length


def direction_of(found: FoundLists) -> np.ndarray:
    """From the first list to the second."""
    return _between(*(units(found.vectors, rows) for rows in found.rows[:2]))


def place(
    vectors: WordVectors, start: Listed, end: Listed, words: Listed | None = None
) -> AxisPositions:
    """Without `words`, those of the text's own that lie furthest out at each end."""
    found = find_lists(vectors, start, end, *([] if words is None else [words]))
    along = direction_of(found)
    (first, second) = found.rows[:2]
    if words is None:
        rows = np.setdiff1d(marking_rows(vectors, _CANDIDATES), first + second)
        rows = rows[np.argsort(units(vectors, rows) @ along)]
        rows = np.delete(rows, slice(_AT_EACH_END, max(_AT_EACH_END, len(rows) - _AT_EACH_END)))
    else:
        rows = np.array(found.rows[2])
    positions = units(found.vectors, rows) @ along
    low = None
    high = None
    if repeated := found.vectors.extras.repeated:

        def figure(unit: np.ndarray) -> np.ndarray:
            one, other, rest = np.split(unit, [len(first), len(first + second)])
            return rest @ _between(one, other)

        margins = repeated.margins([*first, *second, *rows], figure)
        low = (positions - margins).clip(-1)
        high = (positions + margins).clip(max=1)
    spelt = tuple(found.vectors.words[row] for row in rows)
    return AxisPositions((found.names[0], found.names[1]), spelt, positions, low, high, found.notes)
