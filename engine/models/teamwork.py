"""Sharing a compiled model's steps among threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from engine.models.losses import LossLog


class Team:
    """Its threads start when they are first given work."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._pool = ThreadPoolExecutor(threads)

    def train(self, work: Callable[[np.ndarray], tuple[int, int]], log: LossLog) -> tuple[int, int]:
        """`work` claims steps, adds their losses to some bins, and gives as `advance` does."""
        own_bins = [np.zeros_like(log.bins) for _ in range(self._threads - 1)]
        others = [self._pool.submit(work, bins) for bins in own_bins]
        results = [work(log.bins), *(other.result() for other in others)]
        for bins in own_bins:
            log.bins += bins
        return sum(taken for taken, _ in results), min(reached for _, reached in results)
