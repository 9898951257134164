"""The rows of a long table, made only as they are looked at."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any


class LazyRows(Sequence[Any]):
    """It remembers the rows that are on the screen."""

    def __init__(self, count: int, make: Callable[[int], Sequence[Any]]) -> None:
        self._count = count
        self._make = lru_cache(512)(make)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        chosen = range(self._count)[index]
        return (
            [self._make(each) for each in chosen]
            if isinstance(chosen, range)
            else self._make(chosen)
        )
