"""Numbers and vectors as the cards write them."""

from collections.abc import Iterable, Sequence


def number(value: float, places: int = 4) -> str:
    """With three places or more, a tiny number keeps its digits in place of showing as zero."""
    plain = abs(value) < 10_000 and (value == 0 or places < 3 or abs(value) >= 0.001)
    text = f"{value:z.{places}f}" if plain else f"{value:.{max(1, places - 2)}e}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def vector(values: Sequence[float] | Iterable[float], most: int, places: int = 4) -> str:
    return "[" + listed(values, most, places) + "]"


def listed(values: Iterable[float], most: int, places: int) -> str:
    values = list(values)
    return ", ".join([*(number(x, places) for x in values[:most]), *"…" * (len(values) > most)])


def factor(value: float) -> str:
    text = number(value)
    return f"({text})" if text.startswith("−") else text


def times(count: int, term: str) -> str:
    return term if count == 1 else f"{count} × {term}"
