"""The sigmoid and its slope, with this step's scores on them."""

from dataclasses import dataclass

import numpy as np

from engine.models.traits import Trait
from engine.models.word2vec import lecture
from engine.models.word2vec.outputs import WorkedStep
from engine.watch.frame import Scene, part
from engine.watch.step import SHARE


@dataclass(frozen=True, eq=False)
class Sigmoid:
    """The curve, and the step's points on it. Both have the shape (3, n): z, σ(z) and σ′(z)."""

    curve: np.ndarray
    points: np.ndarray
    rows: np.ndarray  # of U
    wants_one: np.ndarray  # bool: whether the point's target is 1


def _on_curve(z: np.ndarray) -> np.ndarray:
    sigma = lecture.sigmoid(z)
    return np.array([z, sigma, sigma * (1 - sigma)])


@part(Trait.SIGMOID)
def SIGMOID(scene: Scene) -> Sigmoid:
    step = scene[SHARE]
    assert isinstance(step, WorkedStep)
    # The curve runs to an even number that takes in every score.
    largest = np.abs(step.scores).max()
    reach = max(6, 2 * np.ceil(largest / 2))
    return Sigmoid(
        curve=_on_curve(np.linspace(-reach, reach, 81)),
        points=_on_curve(step.scores),
        rows=step.rows,
        wants_one=step.as_outside > 0,
    )
