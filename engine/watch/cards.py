"""What the sentence, prediction, parameter and noise cards show."""

from dataclasses import dataclass

import numpy as np

from engine import model
from engine.corpus import Corpus
from engine.sampling import Rules, Window, kept
from engine.truth import Truth
from engine.watch.step import ALL_ROWS_UP_TO, WorkedStep, highest, in_order

_STRIP_REACH = 30  # words on each side of the centre: more than a screen holds


@dataclass(frozen=True, eq=False)
class Strip:
    """The text around the centre word."""

    first: int  # the position of rows[0] in the text
    rows: list[int]
    dropped: list[bool]  # too rare, or subsampled away in this epoch
    sentence_starts: frozenset[int]  # positions
    centre: int  # position
    whole_text: bool


def strip(corpus: Corpus, rules: Rules, cursor: int) -> Strip:
    centre = cursor % len(corpus)
    first, stop = max(0, centre - _STRIP_REACH), min(len(corpus), centre + _STRIP_REACH + 1)
    origin = cursor - centre
    dropped = np.ones(stop - first, bool)
    dropped[kept(rules, origin + first, origin + stop) - origin - first] = False
    low, high = corpus.starts.searchsorted(np.array([first + 1, stop], np.int32))
    starts = frozenset(corpus.starts[low:high].tolist())
    rows = corpus.tokens[first:stop].tolist()
    return Strip(first, rows, dropped.tolist(), starts, centre, stop - first == len(corpus))


@dataclass(frozen=True, eq=False)
class Bars:
    """What the model predicts beside one word. The arrays have an entry for each of `rows`."""

    centre: int
    rows: np.ndarray
    scores: np.ndarray
    predicted: np.ndarray  # ŷ or σ
    errors: np.ndarray | None  # None beside a pinned word that is not this step's centre
    as_outside: np.ndarray
    as_negative: np.ndarray
    truth: np.ndarray | None = None  # softmax: P(o | c) in the text
    rest: tuple[float, float] | None = None  # softmax: ŷ and the truth of all the other words


def softmax_bars(
    V: np.ndarray, U: np.ndarray, window: Window, truth: Truth, centre: int, count: int
) -> Bars:
    scores = U @ V[centre].astype(np.float64)
    y_hat, true = np.exp(model.log_softmax(scores)), truth.distribution(centre)
    outside = window.outside if centre == window.centre else window.outside[:0]
    rest = None
    if len(U) <= max(count, ALL_ROWS_UP_TO):
        rows = np.arange(len(U))
    else:
        # The model's favourites and the text's in turn, so that a gap shows either way.
        expected, seen = highest(y_hat, count), highest(true, count)
        favourites = np.column_stack([expected, np.where(true[seen], seen, expected)]).ravel()
        rows = in_order(outside, favourites)[: max(count, len(set(outside)) + 2)]
        rows = rows[np.argsort(-np.maximum(y_hat[rows], true[rows]), kind="stable")]
        rest = max(0.0, 1 - y_hat[rows].sum()), max(0.0, 1 - true[rows].sum())
    y = (rows[:, None] == outside).sum(axis=1)
    errors = len(outside) * y_hat[rows] - y if len(outside) else None
    return Bars(centre, rows, scores[rows], y_hat[rows], errors, y, 0 * y, true[rows], rest)


def sigmoid_bars(
    V: np.ndarray, U: np.ndarray, step: WorkedStep, pinned: int | None, count: int
) -> Bars:
    if pinned is None:
        roles = step.as_outside, step.as_negative
        return Bars(step.centre, step.rows, step.scores, step.predicted, step.errors, *roles)
    rows = highest(U @ V[pinned], count) if len(U) > count else np.arange(len(U))
    scores, none = U[rows] @ V[pinned].astype(np.float64), np.zeros(len(rows), int)
    return Bars(pinned, rows, scores, model.sigmoid(scores), None, none, none)


@dataclass(frozen=True, eq=False)
class Parameters:
    """Rows of θ and ∇J. Each stack is (2, rows, d): the part in V, then the part in U."""

    rows: np.ndarray
    theta: np.ndarray
    gradient: np.ndarray
    updated: np.ndarray
    changing: np.ndarray  # (2, rows) bool
    touched_rows: np.ndarray  # of U
    touched: int  # how many numbers the step changes
    total: int


def parameters(V: np.ndarray, U: np.ndarray, step: WorkedStep, count: int) -> Parameters:
    if len(V) <= max(6, min(count, ALL_ROWS_UP_TO)):
        rows = np.arange(len(V))
    else:
        rows = in_order(np.array([step.centre]), step.rows)[:count]
    theta = np.stack([V[rows], U[rows]]).astype(np.float64)
    is_line = rows[:, None] == step.rows
    changing = np.stack([rows == step.centre, is_line.any(axis=1) | step.softmax])
    gradient = np.stack([np.outer(changing[0], step.grad_v), is_line @ step.grad_u])
    if step.softmax:  # the centre's own row of U moves too, listed in the step or not
        others = ~is_line.any(axis=1)
        y_hat = np.exp(theta[1, others] @ step.v - step.scores[0] - step.surprise[0])
        gradient[1, others] = np.outer(step.pairs * y_hat, step.v)
    touched = (1 + len(step.touched)) * len(step.v)
    updated = theta - step.rate * gradient
    return Parameters(rows, theta, gradient, updated, changing, step.touched, touched, 2 * V.size)


@dataclass(frozen=True, eq=False)
class Noise:
    """This step's negatives against the distribution that they come from."""

    rows: np.ndarray  # those drawn, then the commonest words
    frequency: np.ndarray
    probability: np.ndarray
    times_drawn: np.ndarray
    in_window: np.ndarray  # bool: the centre or an outside word
    draws: int
    repeats: int
    draws_in_window: int


def noise(window: Window, frequency: np.ndarray, probability: np.ndarray, shared: bool) -> Noise:
    assert window.negatives is not None
    drawn = window.negatives[0] if shared else window.negatives.ravel()
    distinct = np.unique(drawn)
    rows = in_order(distinct, np.arange(min(len(frequency), 24)))
    times = (rows[:, None] == drawn).sum(axis=1)
    inside = (rows[:, None] == window.outside).any(axis=1) | (rows == window.centre)
    counts = len(drawn), len(drawn) - len(distinct), int(times[inside].sum())
    return Noise(rows, frequency[rows], probability[rows], times, inside, *counts)
