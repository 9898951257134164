"""The draws of `sampling.py`, compiled for single numbers."""

from typing import Any

import numpy as np

from engine.models import sampling
from engine.models.compiled.compiling import inlined
from engine.models.sampling import GOLDEN, Rules

mix = inlined(sampling.mix)
scaled = inlined(sampling.scaled)
chance = inlined(sampling.chance)
rate_at = inlined(sampling.rate_at)


@inlined
def draw(key: Any, number: int) -> Any:
    return mix(key + np.uint64(number) * GOLDEN)


@inlined
def survives(rules: Rules, origin: int, position: int) -> bool:
    word = np.uint32(rules.tokens[np.uint64(position)])
    return chance(draw(rules.seed, origin + position)) < rules.keep[word]


@inlined
def sentence_at(starts: np.ndarray, position: int) -> int:
    low, high = 0, len(starts) - 1
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if starts[middle] <= position else (low, middle)
    return low
