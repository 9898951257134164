"""The two ways of taking the steps in a stretch of the schedule.

Each adds the steps' (loss, pairs) to the log, and returns how many steps it took and the cursor
it reached. It stops short, before the step, where the loss per pair passes `limit`.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from engine import model
from engine.losses import LossLog
from engine.sampling import Rules, Span

_LINE = 16  # float32 numbers in a cache line
_SPAN = 4096  # positions that the NumPy back end plans at a time


class NumpyBackend:
    """Calls `model.py` step by step, in float64."""

    def __init__(self, words: int, dim: int) -> None:
        self.theta = np.zeros((2 * words, dim))

    def run(
        self, rules: Rules, begin: int, end: int, limit: float, log: LossLog
    ) -> tuple[int, int]:
        V, U = np.split(self.theta, 2)
        taken = 0
        for start in range(begin, end, _SPAN):
            span = Span(rules, start, min(end, start + _SPAN))
            for window in map(span.window, range(len(span))):
                v, outside, negatives = V[window.centre], window.outside, window.negatives
                if negatives is None:
                    step = model.softmax_step(v, U, outside)
                else:
                    step = model.negative_step(v, U, outside, negatives.ravel())
                if not step.loss < limit * len(outside):
                    return taken, window.cursor
                model.descend(V, U, window.centre, step, window.rate)
                log.add(window.cursor, step.loss, len(outside))
                taken += 1
        return taken, end


class CompiledBackend:
    """Calls the kernels, in float32, on one thread or several."""

    def __init__(self, words: int, dim: int, threads: int) -> None:
        self._lines = (0,) * -(-dim // _LINE)
        size = 2 * words * len(self._lines) * _LINE
        memory = np.zeros(size + _LINE, np.float32)
        aligned = -memory.ctypes.data % 64 // memory.itemsize
        self._flat = memory[aligned : aligned + size]
        self.theta = self._flat.reshape(2 * words, -1)[:, :dim]
        self._threads = threads
        self._pool = ThreadPoolExecutor(threads)  # starts no thread until it is given work

    def run(
        self, rules: Rules, begin: int, end: int, limit: float, log: LossLog
    ) -> tuple[int, int]:
        from engine.kernels.training import make_plan, train

        next_cursor = np.array([begin], np.int64)

        def work(bins: np.ndarray) -> tuple[int, int]:
            plan = make_plan(rules)
            return train(
                rules, plan, self._flat, self._lines, next_cursor, end, limit, bins, log.width
            )

        own_bins = [np.zeros_like(log.bins) for _ in range(self._threads - 1)]
        others = [self._pool.submit(work, bins) for bins in own_bins]
        results = [work(log.bins), *(other.result() for other in others)]
        for bins in own_bins:
            log.bins += bins
        return sum(taken for taken, _ in results), min(reached for _, reached in results)
