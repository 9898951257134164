"""The rows of a long table, made only as they are looked at."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any


class LazyRows(Sequence[Any]):
    """A sequence whose rows are made on demand. It caches enough of them to fill a screen."""

    def __init__(self, count: int, make: Callable[[int], Sequence[Any]]) -> None:
        self._count = count
        self._make = lru_cache(512)(make)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        chosen = range(self._count)[index]  # resolves slices and negative indices as a list does
        if isinstance(chosen, range):
            return [self._make(row) for row in chosen]
        return self._make(chosen)
