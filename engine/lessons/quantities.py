"""The numbers and words that a lesson can quote from its run, such as {yhat turning into}."""

import inspect
import re
from collections.abc import Callable

import numpy as np

from engine import model
from engine.errors import UserError
from engine.i18n import tr
from engine.query import ask
from engine.truth import Truth
from engine.vectors import find
from engine.watch.frame import Focus, Observer
from engine.watch.step import highest
from engine.watch.worksheet import number, vector

Value = int | float | str

_FIELD = re.compile(r"\{\s*([A-Za-z_]+)((?:\s[^{}]*)?)\}")
_CLAIM = re.compile(r"(\{[^{}]*\}|[^<>={}]+?)\s*([<>=])\s*(\{[^{}]*\}|[^<>={}]+)")


class Quantities:
    """Each public method is a quantity. "This step" is the one about to be taken."""

    def __init__(self, observer: Observer) -> None:
        self._trainer, self._frame = observer.trainer, observer.frame(Focus())
        self._step, self._words = self._frame.step, self._trainer.corpus.words
        self._vectors = self._trainer.vectors(self._trainer.theta)

    def _row(self, word: str) -> int:
        return find(self._vectors, word)

    def _scores(self, centre: str) -> np.ndarray:
        return self._trainer.U @ self._trainer.V[self._row(centre)].astype(np.float64)

    def _truth(self) -> Truth:
        return Truth(self._trainer.corpus, self._frame.settings)

    def _list(self, rows: np.ndarray) -> str:
        return ", ".join(self._words[row] for row in rows.ravel().tolist())

    def words(self) -> int:
        return self._trainer.size

    def count(self, word: str) -> int:
        return int(self._trainer.corpus.counts[self._row(word)])

    def centre(self) -> str:
        return self._words[self._step.centre]

    def outside(self) -> str:
        return self._list(self._frame.window.outside)

    def negatives(self) -> str:
        drawn = self._frame.window.negatives
        return "" if drawn is None else self._list(drawn)

    def pairs(self) -> int:
        return self._step.pairs

    def pairs_so_far(self) -> int:
        return round(self._trainer.log.bins[:, 1].sum())

    def rate(self) -> float:
        return self._step.rate

    def v(self, word: str) -> str:
        return vector(self._trainer.V[self._row(word)], 4, 3)

    def u(self, word: str) -> str:
        return vector(self._trainer.U[self._row(word)], 4, 3)

    def score(self, centre: str, word: str) -> float:
        return float(self._scores(centre)[self._row(word)])

    def yhat(self, centre: str, word: str) -> float:
        return float(np.exp(model.log_softmax(self._scores(centre)))[self._row(word)])

    def yhat_sum(self, centre: str) -> float:
        return float(np.exp(model.log_softmax(self._scores(centre))).sum())

    def sigma(self, centre: str, word: str) -> float:
        return float(model.sigmoid(self._scores(centre))[self._row(word)])

    def sigma_sum(self, centre: str) -> float:
        return float(model.sigmoid(self._scores(centre)).sum())

    def likeliest(self, centre: str) -> str:
        return self._list(highest(self._scores(centre), 1))

    def truth(self, centre: str, word: str) -> float:
        return float(self._truth().distribution(self._row(centre))[self._row(word)])

    def error(self, word: str) -> float:
        return float(self._step.errors[self._line(word)])

    def grad_u(self, word: str) -> str:
        return vector(self._step.grad_u[self._line(word)], 4, 3)

    def _line(self, word: str) -> int:
        if self._row(word) not in self._step.rows:
            raise UserError(tr("“{word}” is not listed in this step.").format(word=word))
        return self._step.line(self._row(word))

    def grad_v(self) -> str:
        return vector(self._step.grad_v, 4, 3)

    def grad_v_length(self) -> float:
        return float(np.linalg.norm(self._step.grad_v))

    def new_v(self) -> str:
        return vector(self._step.new_v, 4, 3)

    def loss(self) -> float:
        return self._step.loss

    def pair_loss(self) -> float:
        return self._step.loss / self._step.pairs

    def mean_loss(self) -> float:
        curve = self._frame.loss
        return float(curve.smoothed[-1]) if len(curve.smoothed) else curve.start

    def start_loss(self) -> float:
        return self._frame.loss.start

    def best_loss(self) -> float:
        return self._truth().best_loss

    def rows_touched(self) -> int:
        return len(self._step.touched)

    def touched(self) -> int:
        return self._frame.parameters.touched

    def total(self) -> int:
        return self._frame.parameters.total

    def cosine(self, a: str, b: str) -> float:
        return self._vectors.similarity(a, b)

    def nearest(self, *query: str) -> str:
        return ask(self._vectors, " ".join(query)).words[0]


NAMES = [name for name in vars(Quantities) if not name.startswith("_")]


def check_names(text: str) -> None:
    for name, words in _FIELD.findall(text):
        if name not in NAMES:
            message = tr("{{{name}}} is not a quantity. Choose one of: {known}.")
            raise UserError(message.format(name=name, known=", ".join(NAMES)))
        signature = inspect.signature(getattr(Quantities, name))
        try:
            signature.bind(None, *words.split())
        except TypeError:
            message = tr("{{{name}}} needs this many words after its name: {count}.")
            raise UserError(
                message.format(name=name, count=len(signature.parameters) - 1)
            ) from None


def check_claim(text: str) -> None:
    check_names(text)
    if not _CLAIM.fullmatch(text):
        raise UserError(tr("A check compares two things with <, > or =."))


def fill(text: str, quantities: Quantities, escape: Callable[[str], str]) -> str:
    return _FIELD.sub(lambda found: escape(_shown(_value(found[0], quantities))), text)


def verify(claim: str, quantities: Quantities) -> None:
    """Numbers are equal if they agree to the three decimals that a lesson shows."""
    found = _CLAIM.fullmatch(claim)
    assert found
    left, right = (_value(found[side].strip(), quantities) for side in (1, 3))
    if isinstance(left, str) or isinstance(right, str):
        holds = found[2] == "=" and _shown(left) == _shown(right)
    else:
        holds = {"<": left < right, ">": left > right, "=": abs(left - right) < 5e-4}[found[2]]
    if not holds:
        message = tr("The check fails: the run gives {left} and {right}.")
        raise UserError(message.format(left=_shown(left), right=_shown(right)))


def _value(text: str, quantities: Quantities) -> Value:
    if found := _FIELD.fullmatch(text):
        value: Value = getattr(quantities, found[1])(*found[2].split())
        return value
    return float(text.replace("−", "-")) if re.fullmatch(r"[-−]?[0-9]*\.?[0-9]+", text) else text


def _shown(value: Value) -> str:
    return number(value, 3) if isinstance(value, float) else str(value)
