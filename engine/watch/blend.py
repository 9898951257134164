"""The window's words, whose mean is CBOW's h."""

from dataclasses import dataclass

import numpy as np

from engine.models.traits import Trait
from engine.models.word2vec.outputs import WorkedStep
from engine.watch.frame import Scene, part
from engine.watch.step import STEP


@dataclass(frozen=True, eq=False)
class MeanParts:
    """The window's words in the order of the text, their vectors, and the mean of those."""

    words: np.ndarray
    vectors: np.ndarray
    h: np.ndarray


@part(Trait.MEAN)
def BLEND(scene: Scene) -> MeanParts:
    step = scene[STEP]
    assert isinstance(step, WorkedStep)
    assert step.mixture
    words = step.mixture.words
    vectors = scene.model.word_vectors(scene.tables, words)
    return MeanParts(words, vectors, h=step.v)
