"""How kernels are compiled and cached."""

import contextlib
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.extending import overload

njit: Any = numba.njit  # its declared type lacks the options used here

# Without reference counting (_nrt), threads do not fight over the counts of shared arrays.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}


def inlined(function: Any) -> Any:
    """Compile a function to be inlined into kernels. It cannot allocate."""
    return njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)


def by_kind(declared: Any) -> Any:
    """Declare an inlined function that dispatches on the named tuple that is its first argument.

    `@function.of(SomeTuple)` adds a form. The choice is made while compiling, so it costs nothing.
    """
    forms: dict[type, Any] = {}
    options: Any = {"forceinline": True, **_OPTIONS}

    @overload(declared, strict=False, jit_options=options)
    def choose(*arguments: Any) -> Any:
        form = forms[arguments[0].instance_class]
        return lambda *arguments: form(*arguments)

    def of(kind: type) -> Callable[[Any], Any]:
        def register(function: Any) -> Any:
            return forms.setdefault(kind, inlined(function))

        return register

    declared.of = of
    return declared


def kernel(function: Any) -> Any:
    """Compile an entry point, cached beside its source or else in the user's cache folder."""
    # Numba notices changes to a kernel's own file only, not to the parts that it takes in.
    function.__qualname__ += f"_{_checksum_of_models():08x}"
    compiled = njit(**_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # nowhere to write: compile at each launch
        compiled._cache = _ForgivingCache(function)
    return compiled


class _ForgivingCache(FunctionCache):
    """Numba's cache, except that a damaged file or a full disk costs only the time to compile."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling damaged bytes can raise nearly anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(sig, data)


@cache
def _checksum_of_models() -> int:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return zlib.crc32(b"".join(path.read_bytes() for path in sources))
