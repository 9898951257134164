"""How kernels are compiled."""

import contextlib
import zlib
from pathlib import Path
from typing import Any

import numba

njit: Any = numba.njit  # its declared type lacks the options used here
# Without reference counting (_nrt), threads do not fight over the counts of shared arrays.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}


def inlined(function: Any) -> Any:
    """A part of a kernel. It cannot allocate."""
    return njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)


def kernel(function: Any) -> Any:
    """An entry point, cached beside its source or else in the user's cache folder."""
    # Numba notices changes to a kernel's own file only, not to the parts that it takes in.
    here = Path(__file__).parent
    parts = b"".join(path.read_bytes() for path in (here / "simd.py", here.parent / "sampling.py"))
    function.__qualname__ += f"_{zlib.crc32(parts):08x}"
    compiled = njit(**_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # nowhere to write: compile at each launch
        compiled.enable_caching()
    return compiled
