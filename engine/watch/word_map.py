"""A flat map of V that follows a run without flipping or jumping."""

from dataclasses import dataclass

import numpy as np

from engine.trainer import Trainer, initialise
from engine.watch.step import WorkedStep, in_order

_ALL_WORDS_UP_TO, _LANDMARKS = 100, 24
_TRAIL_POINTS = 240  # in all; drawing them is the cost


@dataclass(frozen=True, eq=False)
class WordMap:
    rows: np.ndarray  # the commonest words, then the rest of the window
    points: np.ndarray  # (rows, 2)
    trails: np.ndarray  # (words, moments, 2) for the first rows, oldest first
    pulls: np.ndarray  # (distinct outside words, 2): each one's share of v_c's move
    push: np.ndarray  # (2,) the share of all other words
    moved: np.ndarray  # (2,) where v_c lands
    kept: float | None  # the share of the variance that the plane shows; None if it is exact


class Mapper:
    def __init__(self, trainer: Trainer) -> None:
        self._trainer = trainer
        self._count = trainer.size if trainer.size <= _ALL_WORDS_UP_TO else _LANDMARKS
        start = np.zeros((2 * self._count, trainer.settings.dim))
        initialise(start, trainer.schedule.stretches[0].settings)
        self._start = start[: self._count]
        self._axes = np.eye(trainer.settings.dim, 2)
        self._previous = np.zeros_like(self._start)

    def map(self, step: WorkedStep, turn: bool = True) -> WordMap:
        """Without `turn`, the plane stays where it was, which is much quicker."""
        V, is_outside = self._trainer.V, step.as_outside > 0
        landmarks = V[: self._count].astype(np.float64)
        origin, kept = np.zeros(V.shape[1]), None
        if V.shape[1] > 2:
            origin = landmarks.mean(axis=0)
            centred = landmarks - origin
            size = np.linalg.norm(centred)
            if size and turn:
                self._follow(centred, float(size))
            kept = float(np.linalg.norm(centred @ self._axes) / size) ** 2 if size else 1.0
        rows = in_order(np.arange(self._count), np.array([step.centre]), step.rows[is_outside])
        pulls = -step.rate * step.errors[is_outside, None] * step.u[is_outside]
        push = -step.rate * step.grad_v - pulls.sum(axis=0)
        points, trails, moved = (
            (vectors - origin) @ self._axes for vectors in (V[rows], self._trails(), step.new_v)
        )
        return WordMap(rows, points, trails, pulls @ self._axes, push @ self._axes, moved, kept)

    def _follow(self, centred: np.ndarray, size: float) -> None:
        """Turn the plane towards the principal one, no faster than the vectors themselves move."""
        change = np.linalg.norm(centred - self._previous) / size
        self._previous = centred
        if len(centred) < centred.shape[1]:  # solve the smaller of two equivalent problems
            leading = np.linalg.eigh(centred @ centred.T)[1][:, -2:]
            principal = np.linalg.svd(centred.T @ leading, full_matrices=False)[0]
        else:
            principal = np.linalg.eigh(centred.T @ centred)[1][:, -2:]
        aligned = principal @ _orthonormal(principal.T @ self._axes)
        self._axes = _orthonormal(self._axes + min(1.0, 2 * change) * (aligned - self._axes))

    def _trails(self) -> np.ndarray:
        trainer, words = self._trainer, min(self._count, 12)
        checkpoints = trainer.history.checkpoints()
        stride = -(-len(checkpoints) * words // _TRAIL_POINTS) or 1
        past = [c.theta for c in checkpoints[::stride] if c.cursor < trainer.cursor]
        return np.stack([theta[:words] for theta in (self._start, *past, trainer.V)], axis=1)


def _orthonormal(matrix: np.ndarray) -> np.ndarray:
    """The nearest matrix with orthonormal columns."""
    left, _, right = np.linalg.svd(matrix, full_matrices=False)
    return left @ right
