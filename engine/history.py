"""What a run remembers of its past: stretches of settings, and checkpoints within a budget."""

from dataclasses import dataclass
from threading import Thread

import numpy as np

from engine.corpus import Corpus
from engine.losses import LossLog
from engine.settings import Settings
from engine.vectors import Vectors

BUDGET = 256 * 1024**2  # bytes
MOST_CHECKPOINTS = 64


@dataclass(frozen=True)
class Stretch:
    """Settings that hold from `begin` until the next stretch begins, or else until `end`."""

    settings: Settings
    begin: int
    ramp_begin: int  # α falls from here to `end`; before `begin` in a fork
    end: int


def stretch_at(stretches: tuple[Stretch, ...], cursor: int) -> Stretch:
    return next(stretch for stretch in reversed(stretches) if stretch.begin <= cursor)


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A run with every step before `cursor` taken. Nothing in it is ever changed."""

    cursor: int
    steps: int
    seconds: float
    theta: np.ndarray
    log: LossLog

    @property
    def V(self) -> np.ndarray:
        return self.theta[: len(self.theta) // 2]

    @property
    def U(self) -> np.ndarray:
        return self.theta[len(self.theta) // 2 :]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A whole run at one moment, safe to use on any thread."""

    corpus: Corpus
    stretches: tuple[Stretch, ...]
    now: Checkpoint
    earlier: tuple[Checkpoint, ...]  # oldest first
    vectors: Vectors  # V, with U as `outside`

    @property
    def settings(self) -> Settings:
        return stretch_at(self.stretches, self.now.cursor).settings

    @property
    def end(self) -> int:
        return self.stretches[-1].end

    @property
    def finished(self) -> bool:
        return self.now.cursor >= self.end


class History:
    """Evenly spaced checkpoints, plus the furthest moment once the run has gone back from it."""

    def __init__(self, theta_bytes: int, end: int, budget: int) -> None:
        self._capacity = min(MOST_CHECKPOINTS, budget // theta_bytes - 1)
        self._interval = -(-end // self._capacity) if self._capacity > 0 else 2**62
        self._spaced: dict[int, Checkpoint] = {}
        self.furthest: Checkpoint | None = None
        self._room: tuple[np.ndarray, Thread] | None = None  # for the next checkpoint's θ

    def checkpoints(self) -> list[Checkpoint]:
        furthest = {self.furthest.cursor: self.furthest} if self.furthest else {}
        return [checkpoint for _, checkpoint in sorted((self._spaced | furthest).items())]

    def next_due(self, cursor: int) -> int:
        return (cursor // self._interval + 1) * self._interval

    def make_room(self, theta: np.ndarray) -> tuple[np.ndarray, Thread]:
        """Have another thread write to the next checkpoint's memory.

        Fresh memory can cost 3 ms a megabyte, which would hold up training and Pause.
        """
        if self._room is None:
            room = np.empty(theta.shape, theta.dtype)
            writer = Thread(target=room.fill, args=(0,), daemon=True)
            writer.start()
            self._room = room, writer
        return self._room

    def copy_into_room(self, theta: np.ndarray) -> np.ndarray:
        (room, writer), self._room = self.make_room(theta), None
        writer.join()
        room[:] = theta
        return room

    def add(self, checkpoint: Checkpoint) -> None:
        self._spaced[checkpoint.cursor] = checkpoint

    def latest(self, cursor: int) -> Checkpoint | None:
        """The last checkpoint at or before `cursor`. The start needs none: the seed remakes it."""
        earlier = [point for point in self.checkpoints() if point.cursor <= cursor]
        return earlier[-1] if earlier else None

    def branch(self, cursor: int, end: int) -> None:
        """Forget what came after `cursor`, and thin the rest to make room for a run until `end`."""
        while self._capacity > 0 and end > self._capacity * self._interval:
            self._interval *= 2
        self._spaced = {
            at: checkpoint
            for at, checkpoint in self._spaced.items()
            if at <= cursor and at % self._interval == 0
        }
        self.furthest = None
