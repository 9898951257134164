"""θ: the named arrays that a model learns."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np

Shapes = Mapping[str, tuple[int, int]]
_CACHE_LINE = 64  # bytes


class Tables(Mapping[str, np.ndarray]):
    """Arrays such as V and U, stacked in one block of memory and zero to begin with."""

    def __init__(
        self, shapes: Shapes, dtype: type | np.dtype, padded: Collection[str] = (), spare: int = 0
    ) -> None:
        """The rows of the `padded` tables are whole cache lines, as the kernels need.

        `spare` numbers follow the last table, as room for the kernels.
        """
        self.shapes = dict(shapes)
        self.dtype = np.dtype(dtype)
        line = _CACHE_LINE // self.dtype.itemsize
        widths = [width + -width % line * (name in padded) for name, (_, width) in shapes.items()]
        sizes = [rows * width for (rows, _), width in zip(shapes.values(), widths, strict=True)]
        memory = np.zeros(sum(sizes) + spare + line, dtype)
        first = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
        self.memory = memory[first : first + sum(sizes) + spare]
        blocks = np.split(self.memory, np.cumsum(sizes, dtype=int))[:-1]
        # With their padding, so that each is one run of memory.
        self.blocks = {
            name: block.reshape(-1, width)
            for name, width, block in zip(shapes, widths, blocks, strict=True)
        }
        self._arrays = {name: self.blocks[name][:, :width] for name, (_, width) in shapes.items()}

    def __getitem__(self, name: str) -> np.ndarray:
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    @property
    def size(self) -> int:
        """How many numbers θ has."""
        return sum(array.size for array in self.values())

    @property
    def nbytes(self) -> int:
        """The size of a copy."""
        return self.size * self.dtype.itemsize

    def assign(self, other: Mapping[str, np.ndarray]) -> "Tables":
        for name, array in self.items():
            array[:] = other[name]
        return self

    def copy(self, dtype: type | None = None) -> "Tables":
        return Tables(self.shapes, dtype or self.dtype).assign(self)
