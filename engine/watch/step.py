"""One step, worked out in full by `model.py` from the θ and the draws that training will use."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from engine import model
from engine.sampling import Window

ALL_ROWS_UP_TO = 12  # a softmax step lists every word of a vocabulary this small


class Stage(IntEnum):
    LOOK_UP = 0
    SCORES = 1
    PREDICT = 2
    LOSS = 3
    ERROR = 4
    GRADIENTS = 5
    UPDATE = 6


@dataclass(frozen=True, eq=False)
class WorkedStep:
    """The arrays of shape (r, …) have a line for each of `rows`.

    Those are the outside words, then the negatives or, for softmax, the likeliest other words.
    """

    softmax: bool
    centre: int
    rate: float
    pairs: int
    v: np.ndarray  # (d,)
    rows: np.ndarray  # (r,)
    as_outside: np.ndarray  # (r,) how many times the word is an outside word
    as_negative: np.ndarray  # (r,) how many times it counts as a negative
    u: np.ndarray  # (r, d)
    scores: np.ndarray  # (r,) u·v
    predicted: np.ndarray  # (r,) ŷ or σ
    surprise: np.ndarray  # (r,) −log of that: the loss each time the word is an outside word
    errors: np.ndarray  # (r,) ∂J/∂score
    loss: float
    grad_v: np.ndarray  # (d,)
    grad_u: np.ndarray  # (r, d)
    new_v: np.ndarray  # (d,)
    new_u: np.ndarray  # (r, d)
    touched: np.ndarray  # all the rows of U that change
    normaliser: float  # softmax: Σ exp(score) over the whole vocabulary
    expected: np.ndarray  # softmax: Σ ŷ_w u_w over the whole vocabulary

    @property
    def outside_errors(self) -> np.ndarray:
        """As the formula gives them. With negative sampling, that is for each occurrence."""
        return self.errors if self.softmax else self.predicted - 1

    def line(self, row: int) -> int:
        return int((self.rows == row).argmax())


def work_out(V: np.ndarray, U: np.ndarray, window: Window, pair: int | None = None) -> WorkedStep:
    """The whole window or, given `pair`, the share of one of its outside words."""
    chosen = slice(None) if pair is None else slice(pair, pair + 1)
    outside = window.outside[chosen]
    v = V[window.centre].astype(np.float64)
    if window.negatives is None:
        drawn = outside[:0]
        step = model.softmax_step(v, U, outside)
        every_score = U @ v
        log_y_hat = model.log_softmax(every_score)
        small = len(U) <= ALL_ROWS_UP_TO
        rows = in_order(outside, np.arange(len(U)) if small else highest(log_y_hat, 6))
        log_predicted, expected = log_y_hat[rows], np.exp(log_y_hat) @ U
        normaliser = float(np.exp(min(700.0, every_score[0] - log_y_hat[0])))
    else:
        drawn = window.negatives[chosen].ravel()
        step = model.negative_step(v, U, outside, drawn)
        rows = in_order(outside, drawn)
        log_predicted, expected, normaliser = model.log_sigmoid(U[rows] @ v), v[:0], 0.0

    u, predicted = U[rows].astype(np.float64), np.exp(log_predicted)
    as_outside, as_negative = ((rows[:, None] == words).sum(axis=1) for words in (outside, drawn))
    terms = len(outside) if window.negatives is None else as_outside + as_negative
    grad_u = step.grad_u[step.rows.searchsorted(rows)]
    return WorkedStep(
        softmax=window.negatives is None,
        centre=window.centre,
        rate=window.rate,
        pairs=len(outside),
        v=v,
        rows=rows,
        as_outside=as_outside,
        as_negative=as_negative,
        u=u,
        scores=u @ v,
        predicted=predicted,
        surprise=-log_predicted,
        errors=terms * predicted - as_outside,
        loss=step.loss,
        grad_v=step.grad_v,
        grad_u=grad_u,
        new_v=v - window.rate * step.grad_v,
        new_u=u - window.rate * grad_u,
        touched=step.rows,
        normaliser=normaliser,
        expected=expected,
    )


def in_order(*groups: np.ndarray) -> np.ndarray:
    """The rows of several groups, each once, in order of first appearance."""
    return np.array(list(dict.fromkeys(np.concatenate(groups).tolist())), np.intp)


def highest(values: np.ndarray, count: int) -> np.ndarray:
    """The indices of the largest values, largest first."""
    if count < len(values):
        top = np.sort(np.argpartition(-values, count)[:count])
        return top[np.argsort(-values[top], kind="stable")]
    return np.argsort(-values, kind="stable")


@dataclass(frozen=True)
class Slope:
    """One entry of ∇J, by calculus and by nudging θ."""

    matrix: str  # "V" or "U"
    row: int
    column: int
    analytic: float
    numeric: float

    @property
    def difference(self) -> float:
        return abs(self.analytic - self.numeric)


def check_gradient(
    V: np.ndarray, U: np.ndarray, window: Window, nudge: float = 1e-5
) -> list[Slope]:
    """Central differences for the first dimensions of v_c and of the rows of U in the step."""
    step = work_out(V, U, window)
    v, U = step.v.copy(), U.astype(np.float64)

    def slope(vector: np.ndarray, column: int) -> float:
        original, losses = vector[column], []
        for vector[column] in (original + nudge, original - nudge):
            losses.append(model.skipgram(v[None], U, 0, window.outside, window.negatives).loss)
        vector[column] = original
        return (losses[0] - losses[1]) / (2 * nudge)

    entries = [("V", step.centre, v, step.grad_v)]
    entries += [("U", row, U[row], step.grad_u[i]) for i, row in enumerate(step.rows[:6].tolist())]
    return [
        Slope(matrix, row, column, float(gradient[column]), slope(vector, column))
        for matrix, row, vector, gradient in entries
        for column in range(min(len(v), 4))
    ]
