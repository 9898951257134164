"""Arithmetic on whole numbers."""


def ceil_div(a: int, b: int) -> int:
    """a / b, rounded up. It is exact for large numbers too, unlike `math.ceil(a / b)`."""
    return -(-a // b)


def round_up(number: int, multiple: int) -> int:
    """The smallest multiple of `multiple` that is at least `number`."""
    return ceil_div(number, multiple) * multiple
