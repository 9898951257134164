"""The naive softmax: every word of the vocabulary is scored at every step."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.base.ranking import highest, in_order
from engine.models.traits import Trait
from engine.models.word2vec import lecture
from engine.models.word2vec.outputs import Listing, Output, WorkedStep, times_in

ALL_ROWS_UP_TO = 12  # a step lists every word of a vocabulary this small
# Seconds that a step takes for each number in U, once U has outgrown the cache.
_COST = {"compiled": 0.6e-9, "numpy": 6e-9}


@dataclass(frozen=True, eq=False)
class SoftmaxStep(WorkedStep):
    """After the predicted words, it lists the likeliest others."""

    normaliser: float  # Σ exp(score) over the whole vocabulary
    expected: np.ndarray  # Σ ŷ_w u_w over the whole vocabulary


class SoftmaxRules(NamedTuple):
    """`Softmax` for the kernels."""

    words: int


class Softmax(Output):
    """ŷ = softmax(U h)."""

    traits = frozenset([Trait.SOFTMAX])

    def gradients(
        self, h: np.ndarray, U: np.ndarray, targets: np.ndarray, negatives: np.ndarray | None
    ) -> lecture.Gradients:
        return lecture.softmax_step(h, U, targets)

    def listing(
        self, h: np.ndarray, U: np.ndarray, targets: np.ndarray, negatives: np.ndarray | None
    ) -> Listing:
        scores = U @ h
        log_y_hat = lecture.log_softmax(scores)
        others = np.arange(len(U)) if len(U) <= ALL_ROWS_UP_TO else highest(log_y_hat, 6)
        rows = in_order(targets, others)
        normaliser = float(np.exp(min(700.0, scores[0] - log_y_hat[0])))
        more = {"normaliser": normaliser, "expected": np.exp(log_y_hat) @ U}
        roles = times_in(rows, targets), 0 * rows, np.full(len(rows), len(targets))
        return Listing(SoftmaxStep, rows, *roles, log_y_hat[rows], more)

    def log_y_hat(self, scores: np.ndarray) -> np.ndarray:
        return lecture.log_softmax(scores)

    def guessing(self) -> tuple[float, str]:
        return math.log(self.rows), f"ln {self.rows:,}"

    def for_kernel(self) -> SoftmaxRules:
        return SoftmaxRules(self.rows)

    def seconds_per_step(self) -> float:
        return self.rows * self.settings.dim * _COST[self.settings.backend]
