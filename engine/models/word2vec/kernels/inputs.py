"""The inputs, compiled."""

from typing import Any

import numpy as np

from engine.models.compiled.simd import LANES, load, prefetch, store
from engine.models.word2vec.inputs import CentreRules
from engine.models.word2vec.kernels.parts import CENTRE, Plan, read, write


@read.of(CentreRules)
def _read_centre(source: Any, plan: Plan, theta: np.ndarray, lines: Any, step: int) -> Any:
    width = LANES * len(lines)
    prefetch(theta, plan.steps[step + 1, CENTRE] * width, lines)
    v = load(theta, plan.steps[step, CENTRE] * width, lines)
    return v, v


@write.of(CentreRules)
def _write_centre(
    source: Any, plan: Plan, theta: np.ndarray, lines: Any, step: int, moved: Any
) -> None:
    store(theta, plan.steps[step, CENTRE] * LANES * len(lines), moved)
