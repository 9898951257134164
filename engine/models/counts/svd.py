"""The largest singular values of a sparse matrix, by block Lanczos.

SciPy's `svds` takes one vector at a time. A block of them passes over the matrix as quickly.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np

from engine.base.progress import Progress

_EXACT_UP_TO = 500  # rows
_BLOCK = 16
_TOLERANCE = 1e-3  # of each squared singular value


def leading(
    matrix: Any, count: int, threads: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The first `count` columns of U in matrix = U Σ Vᵀ, and their singular values."""
    size = matrix.shape[0]
    most = (6 * count + 400) // _BLOCK * _BLOCK
    if size <= max(_EXACT_UP_TO, most + _BLOCK):
        left, values, _ = np.linalg.svd(matrix.toarray().astype(np.float64))
        return left[:, :count], values[:count]
    halves = [_in_parts(each, threads) for each in (matrix.T.tocsr(), matrix)]
    rng = np.random.default_rng(0)
    basis = np.empty((most, size), matrix.dtype)
    projected = np.zeros((most, most))
    block = _orthonormal(rng.normal(size=(_BLOCK, size)))
    with ThreadPoolExecutor(threads) as pool:
        for used in range(_BLOCK, most + 1, _BLOCK):
            progress(used / most)
            known = basis[:used]
            new = slice(used - _BLOCK, used)
            basis[new] = block
            image = np.ascontiguousarray(basis[new].T)
            for parts in halves:
                image = np.vstack(list(pool.map(lambda part, by=image: part @ by, parts)))
            projected[new, :used] = along = image.T @ known.T
            rest = image.T - along @ known
            if used == most or (used > 2 * count and used % (4 * _BLOCK) == 0):
                squares, mixes = np.linalg.eigh(projected[:used, :used])
                squares = squares[::-1][:count].clip(0)
                mixes = mixes[:, ::-1][:, :count]
                missed = ((rest @ rest.T) @ mixes[new] * mixes[new]).sum(axis=0)
                if (missed <= (_TOLERANCE * squares) ** 2).all():
                    break
            block = _orthonormal(rest).astype(basis.dtype)
            block = _orthonormal(block - block @ known.T @ known)  # rounding left some of them in
    return known.T @ mixes.astype(basis.dtype), np.sqrt(squares)


def _in_parts(matrix: Any, count: int) -> list[Any]:
    """Runs of rows with about as many entries each."""
    cuts = matrix.indptr.searchsorted(np.arange(1, count) * (matrix.nnz // count))
    return [matrix[first:stop] for first, stop in pairwise([0, *cuts, matrix.shape[0]])]


def _orthonormal(rows: np.ndarray) -> np.ndarray:
    """Through the small matrix of their dot products, which is quicker than QR."""
    rows = rows.astype(np.float64)
    squares, mixes = np.linalg.eigh(rows @ rows.T)
    if squares[0] <= 1e-12 * squares[-1]:
        return np.linalg.qr(rows.T)[0].T
    return (mixes / np.sqrt(squares)).T @ rows
