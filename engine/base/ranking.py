"""Choosing rows in order."""

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import tr


def how_many(top: int, available: int) -> int:
    """A `top` of 0 means all."""
    if top < 0:
        raise UserError(tr("The number to list must be 1 or more, or 0 for all."))
    return min(top or available, available)


def in_order(*groups: np.ndarray) -> np.ndarray:
    """The rows of several groups, each once, in order of first appearance."""
    return np.array(list(dict.fromkeys(np.concatenate(groups).tolist())), np.intp)


def highest(values: np.ndarray, count: int) -> np.ndarray:
    """The indices of the largest values, largest first. Ties go to the earlier index."""
    if count >= len(values):
        return np.argsort(-values, kind="stable")
    # The best of a sample set a bar that few values pass, which spares sorting them all.
    sample = values[:: max(1, len(values) // (200 * count))]
    passed = np.flatnonzero(values >= np.partition(sample, -count)[-count])
    return passed[np.argsort(-values[passed], kind="stable")[:count]]
