"""An account of how some words' vectors moved, passage by passage."""

from typing import NamedTuple

import numpy as np

_LINE = 16  # float32 numbers that the kernels write at a time


class Ledger(NamedTuple):
    """Both back ends write in it. Memory is taken up only for the passages that move a word."""

    influence: np.ndarray  # (followed words, N): how far each moves when word w is pushed by 1
    starts: np.ndarray  # where each passage begins in the tokens
    moves: np.ndarray  # (followed words, passages, d or more)
    touched: np.ndarray  # (followed words, passages), bool

    @classmethod
    def empty(cls, influence: np.ndarray, starts: np.ndarray, dim: int, dtype: type) -> "Ledger":
        shape = len(influence), len(starts) - 1
        moves: np.ndarray = np.zeros((*shape, dim + -dim % _LINE), dtype)
        return cls(influence.astype(np.float32), starts, moves, np.zeros(shape, bool))

    def record(self, position: int, words: np.ndarray, push: np.ndarray) -> None:
        """h was the mean of `words`, and the step at `position` pushed it by −α ∂J/∂h."""
        weights = self.influence[:, words].mean(axis=1)
        if weights.any():
            passage = self.starts.searchsorted(np.int32(position), side="right") - 1
            self.moves[:, passage, : len(push)] += weights[:, None] * push
            self.touched[:, passage] |= weights != 0


NO_LEDGER = Ledger.empty(np.zeros((0, 1)), np.zeros(2, np.int32), 1, np.float32)
