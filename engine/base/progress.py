"""How slow work reports, and how it is cancelled."""

from collections.abc import Callable

# Called with the fraction done, several times a second. It may raise `Cancelled`.
Progress = Callable[[float], None]


def silent(fraction: float) -> None:
    """The progress callback of callers that do not watch."""


def part(progress: Progress, index: int, parts: int) -> Progress:
    """Report one of several equal parts of the work."""
    return lambda fraction: progress((index + fraction) / parts)
