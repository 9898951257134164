"""Negative sampling: a word is told apart from K words of noise, and no others are scored."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.base.ranking import in_order
from engine.models.sampling import ALWAYS, chance, draw, scaled
from engine.models.traits import Trait
from engine.models.word2vec import lecture
from engine.models.word2vec.outputs import Listing, Output, WorkedStep, times_in
from engine.models.word2vec.pairs import PairBlock

REDRAW = 2**16  # added to the draw number after a rejected negative; above any window's draws


@dataclass(frozen=True, eq=False)
class NegativeStep(WorkedStep):
    """After the predicted words, it lists the negatives."""


class NegativeRules(NamedTuple):
    """`NegativeSampling` for the kernels."""

    alias: np.ndarray
    negatives: int
    shared: bool
    outside_window: bool


class NegativeSampling(Output):
    """Each word is judged alone, by σ(u·h)."""

    traits = frozenset([Trait.NEGATIVES, Trait.SIGMOID])
    implied = True

    @cached_property
    def noise(self) -> np.ndarray:
        """q, the chance of drawing each word."""
        weights = self.counts**0.75
        return weights / weights.sum()

    def gradients(
        self, h: np.ndarray, U: np.ndarray, targets: np.ndarray, negatives: np.ndarray | None
    ) -> lecture.Gradients:
        assert negatives is not None
        return lecture.negative_step(h, U, targets, negatives.ravel())

    def listing(
        self, h: np.ndarray, U: np.ndarray, targets: np.ndarray, negatives: np.ndarray | None
    ) -> Listing:
        assert negatives is not None
        rows = in_order(targets, negatives.ravel())
        real = times_in(rows, targets)
        noise = times_in(rows, negatives)
        log_sigma = lecture.log_sigmoid(U[rows] @ h)
        return Listing(NegativeStep, rows, real, noise, real + noise, log_sigma, {})

    def log_y_hat(self, scores: np.ndarray) -> np.ndarray:
        """The best score is log(P / n) with n ∝ q, so the scores imply ŷ ∝ q · exp(score)."""
        return lecture.log_softmax(np.add(scores, self._log_noise, dtype=scores.dtype))

    def guessing(self) -> tuple[float, str]:
        terms = self.settings.negatives + 1
        return terms * math.log(2), f"{terms} ln 2"

    def for_kernel(self) -> NegativeRules:
        chosen = self.settings
        barring = chosen.shared_negatives, chosen.negatives_outside
        return NegativeRules(self._alias, chosen.negatives, *barring)

    def draw(
        self, key: np.uint64, centre: int, outside: np.ndarray, targets: np.ndarray
    ) -> np.ndarray:
        """(targets, K). With shared negatives the rows are alike."""
        alias = self._alias
        chosen = self.settings
        lists = 1 if chosen.shared_negatives else len(targets)
        barred = targets[:, None, None]
        if self.noise_varies:
            words = np.append(outside, centre) if chosen.negatives_outside else targets
            if len(set(words.tolist())) == len(alias):
                return np.empty((len(targets), 0), np.intp)
            barred = words[None, None, :]
        numbers = np.arange(1, 1 + lists * chosen.negatives).reshape(lists, -1)
        while True:
            bits = draw(key, numbers)
            column = scaled(bits, len(alias)).astype(np.intp)
            drawn = np.where(chance(bits) < alias[column, 0], column, alias[column, 1])
            rejected = (drawn[:, :, None] == barred).any(axis=2)
            if not rejected.any():
                return drawn.repeat(len(targets) // lists, axis=0)
            numbers += REDRAW * rejected

    @property
    def noise_varies(self) -> bool:
        return self.settings.shared_negatives or self.settings.negatives_outside

    @property
    def comparable(self) -> bool:
        return not self.settings.negatives_outside

    def draws_per_pair(self, block: PairBlock) -> np.ndarray:
        """n: how often each word of the block is drawn for one pair of its centre.

        A draw is never the pair's own word o, so n = K · q(w) · Σ_{o ≠ w} P(o) / (1 − q(o)).
        Where the whole window is barred this is estimated: a window of m words holds w with a
        chance of about m · P(w), and the K draws are spread over the words that are left.
        """
        q = self.noise[block.rows]
        P = block.shares
        K = self.settings.negatives
        if not self.noise_varies:
            weights = P / (1 - q)
            return K * q * (block.by_centre(weights) - weights).clip(0)
        barred = np.minimum(1, block.window_sizes * P)
        open_share = 1.0
        if self.settings.negatives_outside:
            is_centre = block.rows == block.centres
            barred[is_centre] = 1
            open_share = 1 - self.noise[block.centres] * (block.by_centre(is_centre) == 0)
        left = open_share - block.by_centre(q * barred)
        return np.divide(K * q * (1 - barred), left, out=0 * q, where=left > 1e-9)

    def best_sigma(self, block: PairBlock) -> np.ndarray:
        """σ* = P / (P + n), where the pull of the real pairs balances the push of the draws."""
        return block.shares / (block.shares + self.draws_per_pair(block))

    def best_loss(self, block: PairBlock) -> float:
        """For one pair: Σ_w P log((P + n) / P) + n log((P + n) / n), with 0 log 0 = 0."""
        odds = self.draws_per_pair(block) / block.shares
        return float(block.pairs @ ((1 + odds) * np.log1p(odds) - odds * np.log(odds + 1e-300)))

    @cached_property
    def _log_noise(self) -> np.ndarray:
        return np.log(self.noise)

    @cached_property
    def _alias(self) -> np.ndarray:
        """Walker's alias table: N columns of equal weight, each split between two words.

        A row holds the share that the column's own word keeps, and the word that gets the rest.
        """
        share = (self.noise * self.rows).tolist()
        other = list(range(len(share)))
        light = [word for word in other if share[word] < 1]
        heavy = [word for word in other if share[word] >= 1]
        while light and heavy:
            word = light.pop()
            donor = heavy[-1]
            other[word] = donor
            share[donor] -= 1 - share[word]
            if share[donor] < 1:
                light.append(heavy.pop())
        return np.column_stack([np.minimum(share, 1.0) * ALWAYS, other]).astype(np.uint32)
