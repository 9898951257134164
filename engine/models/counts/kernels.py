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

_CLAIMED = 4096  # cells that a thread takes at a time
_CELLS_AHEAD = 6  # how early a cell's rows are fetched
_WINDOWS_AHEAD = 8  # how early a window's words are fetched
_FETCHED_BEFORE = 8  # words before its centre, at which that fetch begins
_TWO_LINES = (0, 0)


def count_block(
    words: np.ndarray, sentences: np.ndarray, size: int, weights: np.ndarray, at: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The cells of X for the centres at `at`, which are in order of word."""
    # There are no more cells than pairs, nor than the rows of these words can hold.
    pairs = 2 * len(weights) * len(at)
    centre_words = int(words[at[-1]]) - int(words[at[0]]) + 1
    capacity = min(pairs, size * centre_words)
    rows = np.empty(capacity, np.int32)
    columns = np.empty(capacity, np.int32)
    values = np.empty(capacity, np.float32)

    sums = np.zeros(size)
    seen = np.zeros(size // 64 + 1, np.uint64)
    used = _count(words, sentences, weights, at, sums, seen, rows, columns, values)
    return rows[:used].copy(), columns[:used].copy(), values[:used].copy()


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
    """Fill in the cells, one word's row at a time, and return how many there are.

    `sums` holds the current row. `seen` has a bit for each column, which gives them in order.
    """
    used = 0
    one = np.uint64(1)
    radius = len(weights)
    for number in range(len(at)):
        centre = at[number]
        coming = at[min(number + _WINDOWS_AHEAD, len(at) - 1)]
        prefetch(words, coming - _FETCHED_BEFORE, _TWO_LINES)
        prefetch(sentences, coming - _FETCHED_BEFORE, _TWO_LINES)

        first = max(0, centre - radius)
        stop = min(len(words), centre + radius + 1)
        for other in range(first, stop):
            if other != centre and sentences[other] == sentences[centre]:
                word = np.uint64(words[other])
                sums[word] += weights[abs(other - centre) - 1]
                seen[word >> np.uint64(6)] |= one << (word & np.uint64(63))

        # After a word's last occurrence, write out its row and clear it for the next.
        if number + 1 == len(at) or words[at[number + 1]] != words[centre]:
            for group in range(len(seen)):
                while seen[group]:
                    bits = seen[group]
                    column = 64 * group + np.int64(simd.lowest_bit(bits))
                    rows[used] = words[centre]
                    columns[used] = column
                    values[used] = sums[column]
                    sums[column] = 0
                    seen[group] = bits & (bits - one)  # clears the lowest bit
                    used += 1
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
    vectors = tuple(tables.blocks[name] for name in ("V", "V-squares", "U", "U-squares"))
    bias_names = ("bias", "bias-squares", "outside-bias", "outside-bias-squares")
    biases = tuple(tables.blocks[name] for name in bias_names)
    lines = simd.cache_lines(tables.blocks["V"].shape[1])
    next_cursor = np.array([begin], np.int64)  # shared by the threads
    return partial(_glove, cells, vectors, biases, lines, rate, limit, next_cursor, end, bin_width)


@inlined
def _adagrad(
    table: Any, sums: Any, row: int, lines: Any, old: Any, gradient: Any, rate: float
) -> None:
    """Move a row by −α × its gradient / √(its summed squares), and add to those squares."""
    squares = load(sums, row, lines)
    store(table, row, fma(gradient * -rate, inverse_root(squares), old))
    store(sums, row, fma(gradient, gradient, squares))


@kernel
def _glove(
    cells: np.ndarray,
    vectors: Any,
    biases: Any,
    lines: Any,
    rate: float,
    limit: float,
    next_cursor: np.ndarray,
    end: int,
    bin_width: int,
    bins: np.ndarray,
) -> tuple[int, int]:
    """Claim cells from `next_cursor` until `end`, and add (loss, 1) to `bins` for each.

    Returns the steps taken and the cursor reached, which is short of `end` if a step's loss
    passed `limit`; that step is not taken.
    """
    V, V_squares, U, U_squares = vectors
    b, b_squares, c, c_squares = biases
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
            coming = cells[min(at + _CELLS_AHEAD, len(cells) - 1)]
            prefetch(V, coming.row * width, lines)
            prefetch(V_squares, coming.row * width, lines)
            prefetch(U, coming.column * width, lines)
            prefetch(U_squares, coming.column * width, lines)

            i = cell.row
            j = cell.column
            v = load(V, i * width, lines)
            u = load(U, j * width, lines)
            residual = dot(v, u) + b[i, 0] + c[j, 0] - cell.log
            error = np.float32(2) * cell.weight * residual
            loss = cell.weight * residual * residual
            if not loss < limit:  # true of NaN too
                next_cursor[0] = end  # stops the other threads
                return taken, cursor

            _adagrad(V, V_squares, i * width, lines, v, u * error, rate)
            _adagrad(U, U_squares, j * width, lines, u, v * error, rate)
            b[i, 0] -= rate * error / np.sqrt(b_squares[i, 0])
            c[j, 0] -= rate * error / np.sqrt(c_squares[j, 0])
            b_squares[i, 0] += error * error
            c_squares[j, 0] += error * error

            if cursor >= (slot + 1) * bin_width:
                slot += 1
            bins[slot, 0] += loss
            bins[slot, 1] += 1
            taken += 1
            at = at + 1 if at + 1 < len(cells) else 0
