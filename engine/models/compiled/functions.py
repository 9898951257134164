"""exp, log and roots for packs of float32."""

import math
from typing import Any

from engine.models.compiled import simd
from engine.models.compiled.compiling import inlined
from engine.models.compiled.simd import fma, if_less


@inlined
def exp(x: Any) -> Any:
    """eˣ for x ≤ 0, to float32 precision. Below e⁻⁶⁰ it stays there: denormals are slow."""
    x = if_less(x, -60.0, -60.0, x)
    twos = simd.floor(fma(x, 1 / math.log(2), 0.5))
    r = fma(twos, -math.log(2), x)
    series = fma(fma(fma(r, 1 / 720, 1 / 120), r, 1 / 24), r, 1 / 6)
    return fma(fma(fma(series, r, 0.5), r, 1.0), r, 1.0) * simd.power_of_two(twos)


@inlined
def log1p(x: Any) -> Any:
    """log(1 + x) for x in [0, 1], as 2 artanh(x / (2 + x))."""
    z = x / (x + 2.0)
    square = z * z
    series = fma(fma(fma(square, 2 / 13, 2 / 11), square, 2 / 9), square, 2 / 7)
    return z * fma(fma(fma(series, square, 2 / 5), square, 2 / 3), square, 2.0)


@inlined
def inverse_root(x: Any) -> Any:
    """1/√x to five digits, by two of Newton's steps. A root and a division take far longer."""
    y = simd.rough_inverse_root(x)
    half = x * -0.5
    y = y * fma(half * y, y, 1.5)
    return y * fma(half * y, y, 1.5)
