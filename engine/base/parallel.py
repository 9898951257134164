"""Several long pieces of work at once, under one progress bar."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar

from engine.base.errors import Cancelled
from engine.base.progress import Progress

T = TypeVar("T")


def in_parallel(
    works: Sequence[Callable[[Progress], T]], progress: Progress, cores_each: int = 1
) -> list[T]:
    """The results in order. If one fails, or `progress` cancels, the others are stopped."""
    shares = [0.0] * len(works)
    stopped = False

    def report(index: int, fraction: float) -> None:
        if stopped:
            raise Cancelled
        shares[index] = fraction

    with ThreadPoolExecutor(max(1, (os.cpu_count() or 1) // cores_each)) as pool:
        futures = [pool.submit(work, partial(report, index)) for index, work in enumerate(works)]
        try:
            while True:
                done, waiting = wait(futures, 0.1, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                if not waiting:
                    return [future.result() for future in futures]
                progress(sum(shares) / len(shares))
        finally:
            stopped = True
            pool.shutdown(cancel_futures=True)
