"""Vectors that are the mean of several runs, and how far a figure from them may be trusted."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.base.i18n import tr
from engine.base.libraries import library


@dataclass(frozen=True, eq=False)
class Repeated:
    """The runs behind a mean, each rotated onto the first."""

    matrices: np.ndarray  # (runs, words, d)
    resampled: bool

    def margins(
        self, rows: Sequence[int] | np.ndarray, figure: Callable[[np.ndarray], np.ndarray]
    ) -> np.ndarray:
        """How far each way a figure lands, nine times in ten, in a run with other seeds.

        That is t(N − 1) · √2 · its jackknife error. `figure` is given unit vectors for `rows`.
        """
        stdtrit = library("scipy.special").stdtrit
        each = self.matrices[:, np.asarray(rows, np.intp)].astype(np.float64)
        without_one = each.sum(axis=0) - each
        count = len(each)
        without_one /= np.linalg.norm(without_one, axis=2, keepdims=True).clip(1e-30)
        error = math.sqrt(count - 1) * np.std([figure(units) for units in without_one], axis=0)
        return stdtrit(count - 1, 0.95) * math.sqrt(2) * error

    @property
    def coverage(self) -> str:
        """What the intervals cover, in a sentence."""
        if self.resampled:
            text = tr("90% intervals from {count} repeats, for other seeds and resampled text.")
        else:
            text = tr("90% intervals from {count} repeats, for other seeds only, on the same text.")
        return text.format(count=len(self.matrices))


def rotation(matrix: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The orthogonal R that brings matrix @ R nearest to `target` (Procrustes)."""
    left, _, right = np.linalg.svd(matrix.T.astype(np.float64) @ target)
    return left @ right


def rotations(matrices: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Onto the first, which stays as it is."""
    first = matrices[0]
    return [np.eye(first.shape[1]), *(rotation(matrix, first) for matrix in matrices[1:])]
