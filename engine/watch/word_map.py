"""A flat map of V that follows a run without flipping or jumping."""

import itertools
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.base.ranking import in_order
from engine.models.traits import Trait
from engine.models.word2vec.outputs import WorkedStep
from engine.training.schedule import Schedule
from engine.watch.frame import Scene, part
from engine.watch.step import SHARE, WINDOW

_ALL_WORDS_UP_TO = 100
_LANDMARKS = 24
_MOST_OUTSIDE = 12  # rows of U
_TRAIL_POINTS = 240  # in all; drawing them is the cost


@dataclass(frozen=True, eq=False)
class Forces:
    """What a word2vec step does to h and to the rows of U that it lists, on the plane."""

    origin: np.ndarray  # (2,) where the zero vector falls
    h: np.ndarray  # (2,)
    move: np.ndarray  # (2,) of h
    rows: np.ndarray  # of U, the predicted ones first
    u: np.ndarray  # (rows, 2)
    new_u: np.ndarray
    shares: np.ndarray  # (rows, 2): each one's share of the move, −α e u
    pulling: np.ndarray  # (rows,) bool


@dataclass(frozen=True, eq=False)
class WordMap:
    """Words as points on a plane."""

    rows: np.ndarray  # the commonest words, then the rest of the window
    points: np.ndarray  # (rows, 2)
    trails: np.ndarray  # (words, moments, 2) for the first rows, oldest first
    kept: float | None  # the share of the variance that the plane shows; None if it is exact
    forces: Forces | None


@part(Trait.NEIGHBOURS)
def WORD_MAP(scene: Scene) -> WordMap:
    if _Mapper not in scene.memory:
        scene.memory[_Mapper] = _Mapper(scene.run.schedule)
    mapper: _Mapper = scene.memory[_Mapper]
    return mapper.map(scene)


class _Mapper:
    def __init__(self, schedule: Schedule) -> None:
        model = schedule.model()
        self._count = model.size if model.size <= _ALL_WORDS_UP_TO else _LANDMARKS
        self._start = model.word_vectors(schedule.starting_tables(), np.arange(self._count))
        self._axes = np.eye(self._start.shape[1], 2)
        self._previous = np.zeros_like(self._start)
        self._frames = itertools.count()

    def map(self, scene: Scene) -> WordMap:
        window = scene[WINDOW]
        vectors = partial(scene.model.word_vectors, scene.tables)
        landmarks = vectors(slice(self._count)).astype(np.float64)
        origin = np.zeros(landmarks.shape[1])
        kept = None
        turn = not scene.hurried or next(self._frames) % 4 == 0  # turning is the slow part
        if len(origin) > 2:
            origin = landmarks.mean(axis=0)
            centred = landmarks - origin
            size = np.linalg.norm(centred)
            if size and turn:
                self._follow(centred, float(size))
            kept = float(np.linalg.norm(centred @ self._axes) / size) ** 2 if size else 1.0

        def placed(each: np.ndarray) -> np.ndarray:
            return (each - origin) @ self._axes

        rows = in_order(np.arange(self._count), np.array([window.centre]), window.outside)
        forces = None
        if Trait.PREDICTION in scene.model.traits(scene.run.settings):
            step = scene[SHARE]
            listed = slice(_MOST_OUTSIDE)
            assert isinstance(step, WorkedStep)
            of_h = placed(0 * origin), placed(step.v), (step.new_v - step.v) @ self._axes
            of_u = step.rows[listed], placed(step.u[listed]), placed(step.new_u[listed])
            shares = -step.rate * step.errors[listed, None] * step.u[listed] @ self._axes
            forces = Forces(*of_h, *of_u, shares, step.errors[listed] < 0)
        return WordMap(rows, placed(vectors(rows)), placed(self._trails(scene)), kept, forces)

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

    def _trails(self, scene: Scene) -> np.ndarray:
        words = min(self._count, 12)
        earlier = scene.run.earlier
        stride = -(-len(earlier) * words // _TRAIL_POINTS) or 1
        moments = (*earlier[::stride], scene.run.now)
        past = [scene.model.word_vectors(moment.tables, slice(words)) for moment in moments]
        return np.stack([self._start[:words], *past], axis=1)


def _orthonormal(matrix: np.ndarray) -> np.ndarray:
    """The nearest matrix with orthonormal columns."""
    left, _, right = np.linalg.svd(matrix, full_matrices=False)
    return left @ right
