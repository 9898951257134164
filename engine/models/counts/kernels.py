"""Counting and GloVe's steps, compiled. Importing this takes a while, so callers do it late."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from engine.models.compiled import simd
from engine.models.compiled.compiling import inlined, kernel
from engine.models.compiled.functions import inverse_root
from engine.models.compiled.simd import LANES, dot, fma, load, prefetch, store
from engine.models.tables import Tables

_CLAIMED = 4096  # cells that a thread takes at a time; how early their rows are fetched
_AHEAD = 6


def count_block(
    words: np.ndarray, sentences: np.ndarray, size: int, weights: np.ndarray, at: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    room = min(2 * len(weights) * len(at), size * (int(words[at[-1]]) - int(words[at[0]]) + 1))
    cells = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.float32)
    used = _count(
        words, sentences, weights, at, np.zeros(size), np.zeros(size // 64 + 1, np.uint64), *cells
    )
    return cells[0][:used].copy(), cells[1][:used].copy(), cells[2][:used].copy()


@kernel
def _count(
    words: np.ndarray,
    sentences: np.ndarray,
    weights: np.ndarray,
    at: np.ndarray,
    sums: np.ndarray,
    seen: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> int:
    """One word's row at a time. `seen` has a bit for each column, which gives them in order."""
    used = 0
    one = np.uint64(1)
    for number in range(len(at)):
        centre = at[number]
        coming = at[min(number + 8, len(at) - 1)]
        prefetch(words, coming - 8, (0, 0))
        prefetch(sentences, coming - 8, (0, 0))
        for other in range(
            max(0, centre - len(weights)), min(len(words), centre + len(weights) + 1)
        ):
            if other != centre and sentences[other] == sentences[centre]:
                word = np.uint64(words[other])
                sums[word] += weights[abs(other - centre) - 1]
                seen[word >> np.uint64(6)] |= one << (word & np.uint64(63))
        if number + 1 == len(at) or words[at[number + 1]] != words[centre]:
            for group in range(len(seen)):
                while seen[group]:
                    bits = seen[group]
                    column = 64 * group + np.int64(simd.lowest_bit(bits))
                    rows[used] = words[centre]
                    columns[used] = column
                    values[used] = sums[column]
                    sums[column] = 0
                    seen[group] = bits & (bits - one)
                    used = used + 1
    return used


def glove_work(
    cells: np.ndarray,
    tables: Tables,
    rate: float,
    limit: float,
    begin: int,
    end: int,
    bin_width: int,
) -> Callable[[np.ndarray], tuple[int, int]]:
    """The steps in [begin, end), for one thread or several to work through."""
    wide = tuple(tables.blocks[name] for name in ("V", "V-squares", "U", "U-squares"))
    narrow = tuple(
        tables.blocks[name + sums] for name in ("bias", "outside-bias") for sums in ("", "-squares")
    )
    lines = (0,) * (wide[0].shape[1] // LANES)
    return partial(
        _glove, cells, wide, narrow, lines, rate, limit, np.array([begin], np.int64), end, bin_width
    )


@inlined
def _descend(
    table: Any, sums: Any, row: int, lines: Any, old: Any, gradient: Any, rate: float
) -> None:
    squares = load(sums, row, lines)
    store(table, row, fma(gradient * -rate, inverse_root(squares), old))
    store(sums, row, fma(gradient, gradient, squares))


@kernel
def _glove(
    cells: np.ndarray,
    wide: Any,
    narrow: Any,
    lines: Any,
    rate: float,
    limit: float,
    next_cursor: np.ndarray,
    end: int,
    bin_width: int,
    bins: np.ndarray,
) -> tuple[int, int]:
    V, V_squares, U, U_squares = wide
    b, b_squares, c, c_squares = narrow
    taken = 0
    width = LANES * len(lines)
    while True:
        begin = simd.claim(next_cursor, 0, _CLAIMED)
        if begin >= end:
            return taken, end
        at = begin % len(cells)
        slot = begin // bin_width
        for cursor in range(begin, min(end, begin + _CLAIMED)):
            cell = cells[at]
            coming = cells[min(at + _AHEAD, len(cells) - 1)]
            prefetch(V, coming.row * width, lines)
            prefetch(V_squares, coming.row * width, lines)
            prefetch(U, coming.column * width, lines)
            prefetch(U_squares, coming.column * width, lines)
            i = cell.row
            j = cell.column
            v, u = load(V, i * width, lines), load(U, j * width, lines)
            miss = dot(v, u) + b[i, 0] + c[j, 0] - cell.log
            error = np.float32(2) * cell.weight * miss
            loss = cell.weight * miss * miss
            if not loss < limit:
                next_cursor[0] = end
                return taken, cursor
            _descend(V, V_squares, i * width, lines, v, u * error, rate)
            _descend(U, U_squares, j * width, lines, u, v * error, rate)
            b[i, 0] -= rate * error / np.sqrt(b_squares[i, 0])
            c[j, 0] -= rate * error / np.sqrt(c_squares[j, 0])
            b_squares[i, 0] += error * error
            c_squares[j, 0] += error * error
            slot += cursor >= (slot + 1) * bin_width
            bins[slot, 0] += loss
            bins[slot, 1] += 1
            taken = taken + 1
            at = at + 1 if at + 1 < len(cells) else 0
