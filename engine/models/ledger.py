"""An account of how some words' vectors moved, passage by passage."""

from typing import NamedTuple

import numpy as np

from engine.base.arithmetic import round_up

_LINE = 16  # float32 numbers that the kernels write at a time


class Ledger(NamedTuple):
    """The summed moves of some followed words, for each passage. Both back ends write in it.

    Memory is taken up only for the passages that move a word.
    """

    words: np.ndarray  # that are followed
    influence: np.ndarray  # (followed words, N): how far each moves when word w is pushed by 1
    starts: np.ndarray  # where each passage begins in the tokens
    moves: np.ndarray  # (followed words, passages, d or more)
    touched: np.ndarray  # (followed words, passages), bool

    @classmethod
    def empty(
        cls, followed: np.ndarray, influence: np.ndarray, starts: np.ndarray, dim: int, dtype: type
    ) -> "Ledger":
        words = len(influence)
        passages = len(starts) - 1
        return cls(
            words=followed.astype(np.int64),
            influence=influence.astype(np.float32),
            starts=starts,
            moves=np.zeros((words, passages, round_up(dim, _LINE)), dtype),
            touched=np.zeros((words, passages), bool),
        )

    def record(self, position: int, words: np.ndarray, push: np.ndarray) -> None:
        """Add the step at `position`, which pushed h, the mean of `words`, by −α ∂J/∂h."""
        weights = self.influence[:, words].mean(axis=1)
        if weights.any():
            passage = self.starts.searchsorted(np.int32(position), side="right") - 1
            self.moves[:, passage, : len(push)] += weights[:, None] * push
            self.touched[:, passage] |= weights != 0


NO_LEDGER = Ledger.empty(
    followed=np.zeros(0),
    influence=np.zeros((0, 1)),
    starts=np.zeros(2, np.int32),
    dim=1,
    dtype=np.float32,
)
