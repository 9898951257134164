"""The numbers and words that a lesson can quote from its run, such as {yhat turning into}."""

import inspect
import re
from collections.abc import Callable

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.ranking import highest
from engine.models.word2vec import lecture
from engine.models.word2vec.model import Word2Vec
from engine.models.word2vec.outputs import WorkedStep
from engine.models.word2vec.pairs import PairBlock, PairCounter
from engine.models.word2vec.softmax import Softmax
from engine.models.word2vec.truth import Truth
from engine.vectors.query import ask
from engine.vectors.table import find
from engine.watch.frame import Focus
from engine.watch.loss import LOSS
from engine.watch.numbers import number, vector
from engine.watch.observer import Observer
from engine.watch.parameters import PARAMETERS
from engine.watch.step import STEP, WINDOW

Value = int | float | str

_FIELD = re.compile(r"\{\s*([A-Za-z_]+)((?:\s[^{}]*)?)\}")
_CLAIM = re.compile(r"(\{[^{}]*\}|[^<>={}]+?)\s*([<>=])\s*(\{[^{}]*\}|[^<>={}]+)")


class Quantities:
    """Each public method is a quantity. "This step" is the one about to be taken."""

    def __init__(self, observer: Observer) -> None:
        self._scene = scene = observer.scene(Focus())
        self._words, self._vectors = scene.run.corpus.words, scene.run.vectors

    @property
    def _model(self) -> Word2Vec:
        if not isinstance(self._scene.model, Word2Vec):
            raise UserError(tr("This model has no such quantity."))
        return self._scene.model

    @property
    def _step(self) -> WorkedStep:
        return self._model.explain(self._scene.tables, self._scene[WINDOW])

    def _row(self, word: str) -> int:
        return find(self._vectors, word)

    def _scores(self, centre: str) -> np.ndarray:
        return self._scene.tables["U"] @ self._vectors[centre].astype(np.float64)

    def _pairs(self, centre: str) -> PairBlock:
        return PairCounter(self._model.corpus, self._model.settings).of_word(self._row(centre))

    def _list(self, rows: np.ndarray) -> str:
        return ", ".join(self._words[row] for row in rows.ravel().tolist())

    def words(self) -> int:
        return self._scene.model.size

    def count(self, word: str) -> int:
        return int(self._scene.run.corpus.counts[self._row(word)])

    def centre(self) -> str:
        return self._words[self._scene[WINDOW].centre]

    def outside(self) -> str:
        return self._list(self._scene[WINDOW].outside)

    def negatives(self) -> str:
        drawn = self._scene[WINDOW].negatives
        return "" if drawn is None else self._list(drawn)

    def pairs(self) -> int:
        return self._scene[STEP].pairs

    def pairs_so_far(self) -> int:
        return round(self._scene.run.now.log.bins[:, 1].sum())

    def rate(self) -> float:
        return self._step.rate

    def v(self, word: str) -> str:
        return vector(self._vectors[word], 4, 3)

    def u(self, word: str) -> str:
        return vector(self._scene.tables["U"][self._row(word)], 4, 3)

    def score(self, centre: str, word: str) -> float:
        return float(self._scores(centre)[self._row(word)])

    def yhat(self, centre: str, word: str) -> float:
        return float(np.exp(lecture.log_softmax(self._scores(centre)))[self._row(word)])

    def yhat_sum(self, centre: str) -> float:
        return float(np.exp(lecture.log_softmax(self._scores(centre))).sum())

    def sigma(self, centre: str, word: str) -> float:
        return float(lecture.sigmoid(self._scores(centre))[self._row(word)])

    def sigma_sum(self, centre: str) -> float:
        return float(lecture.sigmoid(self._scores(centre)).sum())

    def likeliest(self, centre: str) -> str:
        return self._list(highest(self._scores(centre), 1))

    def truth(self, centre: str, word: str) -> float:
        pairs = self._pairs(centre)
        return float(pairs.spread(pairs.shares)[self._row(word)])

    def implied(self, centre: str, word: str) -> float:
        return float(np.exp(self._model.output.log_y_hat(self._scores(centre)))[self._row(word)])

    def best_sigma(self, centre: str, word: str) -> float:
        if not self._model.output.implied:
            raise UserError(tr("This model has no such quantity."))
        pairs = self._pairs(centre)
        return float(pairs.spread(self._model.output.best_sigma(pairs))[self._row(word)])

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
        return self._scene[STEP].loss

    def pair_loss(self) -> float:
        return self._scene[STEP].loss / self._scene[STEP].pairs

    def mean_loss(self) -> float:
        curve = self._scene[LOSS]
        return float(curve.smoothed[-1]) if len(curve.smoothed) else curve.baselines.start

    def start_loss(self) -> float:
        return self._scene[LOSS].baselines.start

    def best_loss(self) -> float:
        """The softmax's, whatever the objective."""
        model = self._model
        softmax = Softmax(model.output.counts, model.settings)
        return Truth(model.corpus, model.settings, softmax).best_loss

    def best_own_loss(self) -> float:
        if (best := self._scene[LOSS].baselines.best) is None:
            raise UserError(tr("This model has no such quantity."))
        return best

    def rows_touched(self) -> int:
        return len(self._step.touched)

    def touched(self) -> int:
        return self._scene[PARAMETERS].touched

    def total(self) -> int:
        return self._scene[PARAMETERS].total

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
