"""A speed that gathers: the first steps can be followed, and the run still ends soon."""

import math
from functools import lru_cache

_FIRST_PACE = 1.0  # steps a second
_SECONDS = 16  # for a whole run, if the machine can keep up


def gathered_pace(cursor: int, end: int) -> float:
    """Steps a second. Each step adds as much to the pace, so it grows exponentially in time."""
    return _FIRST_PACE + _gain(end) * cursor


@lru_cache(8)
def _gain(end: int) -> float:
    """The k for which a run takes ln(1 + k · end / first pace) / k = `_SECONDS`."""
    gain = 1.0
    for _ in range(20):
        gain = math.log1p(gain * end / _FIRST_PACE) / _SECONDS
    return gain
