"""One skip-gram step, as CS224n teaches it. Everything else calls it or is tested against it.

N words, d dimensions. V (N×d) holds the centre vectors and U (N×d) the outside vectors.
A step ends with θ ← θ − α∇J, for the centre's row of V and the touched rows of U.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

Rows = Sequence[int] | np.ndarray


@dataclass(frozen=True, eq=False)
class Gradients:
    """The loss of one window and its gradients, summed over the outside words."""

    loss: float
    grad_v: np.ndarray  # (d,)    ∂J/∂v_c
    rows: np.ndarray  # (r,)    the rows of U that the step touches, ascending, each once
    grad_u: np.ndarray  # (r, d)  ∂J/∂u_w for each of those rows


def log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(axis=-1, keepdims=True)  # so that exp cannot overflow
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def log_sigmoid(scores: np.ndarray) -> np.ndarray:
    return -np.logaddexp(0.0, -scores)


def sigmoid(scores: np.ndarray) -> np.ndarray:
    return np.exp(log_sigmoid(scores))


def softmax_step(v: np.ndarray, U: np.ndarray, outside: np.ndarray) -> Gradients:
    """J = −Σ_o log ŷ_o with ŷ = softmax(U v);  ∂J/∂v = Uᵀ(ŷ − y);  ∂J/∂U = (ŷ − y) vᵀ."""
    log_y_hat = log_softmax(U @ v)
    y = np.bincount(outside, minlength=len(U))  # the one-hot y of every outside word, summed
    error = len(outside) * np.exp(log_y_hat) - y
    loss = -log_y_hat[outside].sum()
    return Gradients(float(loss), error @ U, np.arange(len(U)), np.outer(error, v))


def negative_step(
    v: np.ndarray, U: np.ndarray, outside: np.ndarray, drawn: np.ndarray
) -> Gradients:
    """J = −Σ_o log σ(u_o·v) − Σ_k log σ(−u_k·v);  each word's error is σ(u·v) − its target."""
    words = np.concatenate([outside, drawn])
    target = np.arange(len(words)) < len(outside)  # 1 for an outside word, 0 for a negative
    scores = U[words] @ v
    loss = -log_sigmoid(np.where(target, scores, -scores)).sum()
    rows, row_of_word = np.unique(words, return_inverse=True)
    error = np.bincount(row_of_word, sigmoid(scores) - target)  # a repeated row gets both
    return Gradients(float(loss), error @ U[rows], rows, np.outer(error, v))


def skipgram(
    V: np.ndarray,
    U: np.ndarray,
    centre: int,
    outside: Rows,
    negatives: Sequence[Rows] | np.ndarray | None = None,
) -> Gradients:
    """The loss and gradients of one window. Words are row numbers; V and U are left unchanged.

    `negatives` has a list of rows for each outside word. Without it the objective is softmax.
    """
    v = np.asarray(V[centre], np.float64)
    U = np.asarray(U)
    outside = np.asarray(outside, np.intp)
    if negatives is None:
        return softmax_step(v, U, outside)
    if len(negatives) != len(outside):
        raise ValueError("negatives needs one list of rows for each outside word")
    drawn = np.array([row for rows in negatives for row in rows], np.intp)
    return negative_step(v, U, outside, drawn)
