"""Choosing rows in order."""

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import tr

_SAMPLE_PER_RESULT = 200  # values that `highest` samples for each one that it is to return


def how_many(top: int, available: int) -> int:
    """The number of rows to list. A `top` of 0 means all that are available."""
    if top < 0:
        raise UserError(tr("The number to list must be 1 or more, or 0 for all."))
    return min(top or available, available)


def in_order(*groups: np.ndarray) -> np.ndarray:
    """The rows of several groups, each once, in order of first appearance."""
    rows = np.concatenate(groups).tolist()
    distinct = list(dict.fromkeys(rows))
    return np.array(distinct, np.intp)


def highest(values: np.ndarray, count: int) -> np.ndarray:
    """The indices of the largest values, largest first. Ties go to the earlier index."""
    if count >= len(values):
        return np.argsort(-values, kind="stable")
    # The best of a sample set a threshold that few values pass, which spares sorting them all.
    stride = max(1, len(values) // (_SAMPLE_PER_RESULT * count))
    threshold = np.partition(values[::stride], -count)[-count]
    candidates = np.flatnonzero(values >= threshold)
    order = np.argsort(-values[candidates], kind="stable")
    return candidates[order[:count]]
