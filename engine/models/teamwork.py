"""Sharing a compiled model's steps among threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from engine.models.losses import LossLog


class Team:
    """The threads that train one model. They start when they are first given work."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._pool = ThreadPoolExecutor(threads)

    def train(self, work: Callable[[np.ndarray], tuple[int, int]], log: LossLog) -> tuple[int, int]:
        """Run `work` on every thread. Returns the steps taken and the cursor that was reached.

        `work` claims steps, adds their losses to the bins it is given, and returns the same pair.
        """
        own_bins = [np.zeros_like(log.bins) for _ in range(self._threads - 1)]
        others = [self._pool.submit(work, bins) for bins in own_bins]
        results = [work(log.bins), *(other.result() for other in others)]
        for bins in own_bins:
            log.bins += bins
        steps = sum(taken for taken, _ in results)
        cursor = min(reached for _, reached in results)
        return steps, cursor
