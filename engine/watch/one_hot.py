"""x and y as one-hot vectors, with ŷ − y for each pair and for the whole window."""

from dataclasses import dataclass

import numpy as np

from engine.base.ranking import in_order
from engine.models.traits import Trait
from engine.models.word2vec.softmax import SoftmaxStep
from engine.watch.frame import Scene, part
from engine.watch.step import STEP, WINDOW

_MOST_ROWS = 8


@dataclass(frozen=True, eq=False)
class OneHots:
    """A softmax step for some words. The arrays have a line for each of `rows`."""

    rows: np.ndarray
    x: np.ndarray  # with CBOW, the mean of the window's one-hot vectors
    V: np.ndarray
    h: np.ndarray
    y_hat: np.ndarray
    targets: np.ndarray
    y: np.ndarray  # (targets, rows)
    errors: np.ndarray  # (targets, rows): ŷ − y
    total: np.ndarray  # their sum


@part(Trait.SOFTMAX)
def ONE_HOTS(scene: Scene) -> OneHots:
    step = scene[STEP]
    size = scene.model.size
    assert isinstance(step, SoftmaxStep)
    inputs = step.mixture.words if step.mixture else np.array([scene[WINDOW].centre])
    if size <= _MOST_ROWS:
        rows = np.arange(size)
    else:
        by_importance = in_order(inputs[:1], step.targets[:4], inputs, step.rows)
        rows = np.sort(by_importance[:_MOST_ROWS])
    y_hat = np.exp(scene.tables["U"][rows] @ step.v) / step.normaliser
    y = (step.targets[:, None] == rows).astype(float)
    errors = y_hat - y
    return OneHots(
        rows=rows,
        x=(inputs[:, None] == rows).mean(axis=0),
        V=scene.model.word_vectors(scene.tables, rows).astype(np.float64),
        h=step.v,
        y_hat=y_hat,
        targets=step.targets,
        y=y,
        errors=errors,
        total=errors.sum(axis=0),
    )
