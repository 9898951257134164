"""The lines that all word2vec steps share."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import ClassVar

import numpy as np

from engine.base.i18n import mark, tr
from engine.models.word2vec.outputs import WorkedStep
from engine.watch.numbers import factor, listed, number, times, vector
from engine.watch.sheets.base import Formula, RowName, Worked, Worksheet
from engine.watch.stages import Stage

DV = r"\partial J/\partial v_c"
LOOK_UP = Formula(
    r"v_c = V[c]",
    "v_c = V[c]",
    ((r"v_c = V^\top x", mark("A one-hot x picks out the centre word’s row of V.")),),
)
UPDATE = Formula(
    rf"v_c \leftarrow v_c - \alpha\, {DV}",
    "v_c ← v_c − α ∂J/∂v_c",
    (
        (
            r"J(\theta + \delta) \approx J(\theta) + \nabla J \cdot \delta",
            mark("Close by, the loss changes in a straight line."),
        ),
        (
            r"\theta \leftarrow \theta - \alpha \nabla J",
            mark("It falls fastest straight against the gradient."),
        ),
        (rf"v_c \leftarrow v_c - \alpha\, {DV}", mark("Only one row of V moves.")),
        (
            r"u_w \leftarrow u_w - \alpha\, \partial J/\partial u_w",
            mark("Every gradient was taken at the old θ."),
        ),
    ),
)


_MEAN = Formula(
    r"h = \frac{1}{m} \sum_o v_o",
    "h = (1/m) Σ_o v_o",
    (
        (r"h = V^\top x", mark("x is the mean of the m outside words’ one-hot vectors.")),
        (r"o \rightarrow c", mark("The roles are swapped: the one word to predict is the centre.")),
    ),
)
_PIECES = Formula(
    r"h = \frac{1}{n} \sum_p v_p",
    "h = (1/n) Σ_p v_p",
    ((r"p = c, p_1, p_2, \ldots", mark("The word’s own row, and a row for each of its pieces.")),),
)
_SHARED_UPDATE = Formula(
    r"v_i \leftarrow v_i - \alpha\, x_i\, \partial J/\partial h",
    "v_i ← v_i − α x_i ∂J/∂h",
    (
        *UPDATE.derivation[:2],
        (
            r"\partial h/\partial v_i = x_i",
            mark("Each row that made h gets its share x of the gradient."),
        ),
        UPDATE.derivation[-1],
    ),
)


@cache
def _for_mixture(sheet: type["Word2VecSheet"], predicts_centre: bool) -> Mapping[Stage, Formula]:
    """The centre word's formulas, with h in place of its vector."""

    def reworded(text: str) -> str:
        text = text.replace("v_c", "h")
        return re.sub(r"(\\sum|Σ)_o ", "", text).replace("_o", "_c") if predicts_centre else text

    same = (r"o = c", mark("The one word to predict, called o here, is the centre."))
    formulas = {}
    for stage, formula in sheet.for_centre.items():
        lines = [(latex.replace("v_c", "h"), why) for latex, why in formula.derivation]
        if predicts_centre and any("_o" in latex for latex, _ in lines):
            lines = [same, *(line for line in lines if line[0] != r"J = \sum_o J_o")]
        formulas[stage] = Formula(reworded(formula.latex), reworded(formula.text), tuple(lines))
    return formulas | {
        Stage.LOOK_UP: _MEAN if predicts_centre else _PIECES,
        Stage.UPDATE: _SHARED_UPDATE,
    }


class Word2VecSheet(Worksheet):
    """An output's sheet adds how it predicts."""

    step: WorkedStep
    for_centre: ClassVar[Mapping[Stage, Formula]]  # where h is the centre word's own row
    prediction: str  # its symbol

    def __init__(self, step: WorkedStep, dimensions: int) -> None:
        super().__init__(step, dimensions)
        self._lines = list(enumerate(step.rows.tolist()))
        self._unlisted = ["…"] * (len(step.touched) > len(step.rows))

    @property
    def formulas(self) -> Mapping[Stage, Formula]:
        mixture = self.step.mixture
        return _for_mixture(type(self), mixture.of_window) if mixture else self.for_centre

    def setting(self, name_of: RowName) -> list[str]:
        step = self.step
        mixture = self.step.mixture
        given = [step.centre] if mixture is None else mixture.words.tolist()
        words = {"given": given, "targets": step.targets.tolist()}
        names = {key: ", ".join(name_of("V", row) for row in rows) for key, rows in words.items()}
        said = [
            tr("From {given}, predict {targets}. α = {rate:g}.").format(**names, rate=step.rate)
        ]
        if mixture:
            said.append(f"x = {self._vector(mixture.weights)}.")
        return said

    def _sigmas(self) -> Iterator[Worked]:
        for i, row in self._lines:
            working = f"1 / (1 + exp({number(-self.step.scores[i])}))"
            yield Worked("σ", row, working, number(self.step.predicted[i]))

    def _of_rows(self, stage: Stage | None) -> tuple[str, np.ndarray]:
        """What a stage gives for each listed row, were it an outside word."""
        step = self.step
        others: dict[Stage | None, tuple[str, np.ndarray]] = {
            Stage.SCORES: ("z", step.scores),
            Stage.LOSS: ("−log", step.surprise),
            Stage.ERROR: ("e", step.errors),
        }
        return others.get(stage, (self.prediction, step.predicted))

    def by_pair(self, stage: Stage | None, outside: np.ndarray) -> tuple[str, np.ndarray] | None:
        symbol, values = self._of_rows(stage)
        return symbol, values[(outside[:, None] == self.step.rows).argmax(axis=1)]

    def places(self, stage: Stage) -> int:
        step = self.step
        tiny = stage is Stage.PREDICT and step.predicted[step.as_outside > 0].min() < 0.01
        return 3 if tiny or (abs(step.v[0]) <= 0.05 and len(step.v) > 4) else 2

    def outcome(self, stage: Stage, most: int, places: int) -> str:
        step = self.step
        if stage is Stage.LOSS:
            return number(step.loss, places + 1)
        of_centre = {Stage.LOOK_UP: step.v, Stage.GRADIENTS: step.grad_v, Stage.UPDATE: step.new_v}
        if stage in of_centre:
            return vector(of_centre[stage][: most + 1].tolist(), most, places)
        return listed(self._of_rows(stage)[1][step.as_outside > 0].tolist(), most, places)

    def _look_up(self) -> Iterator[Worked]:
        if mixture := self.step.mixture:
            terms = []
            for row, weight, v in zip(
                mixture.rows.tolist(), mixture.weights, mixture.vectors, strict=True
            ):
                yield Worked("v", row, "", self._vector(v))
                terms.append(f"{number(weight)} × {self._vector(v)}")
            yield Worked("h", None, " + ".join(terms), self._vector(self.step.v))
        else:
            yield Worked("v", self.step.centre, "", self._vector(self.step.v))
        for i, row in self._lines:
            yield Worked("u", row, "", self._vector(self.step.u[i]))

    def _scores(self) -> Iterator[Worked]:
        step = self.step
        more = ["…"] * (len(self.step.v) > self.most)
        for i, row in self._lines:
            factors = zip(step.u[i, : self.most], step.v, strict=False)
            products = [f"{factor(u)} × {factor(v)}" for u, v in factors]
            yield Worked("z", row, " + ".join(products + more), number(step.scores[i]))

    def _loss(self) -> Iterator[Worked]:
        step = self.step
        terms = []
        for counts, form in ((step.as_outside, "log({})"), (step.as_negative, "log(1 − {})")):
            counted = ((n, p) for n, p in zip(counts, step.predicted, strict=True) if n)
            terms += [times(n, form.format(number(p))) for n, p in counted]
        yield Worked("J", None, "−" + " − ".join(terms), number(step.loss))

    def _error(self) -> Iterator[Worked]:
        step = self.step
        for i, row in self._lines:
            working = f"{times(step.terms[i], number(step.predicted[i]))} − {step.as_outside[i]}"
            yield Worked("e", row, working, number(step.errors[i]))

    def _sum_of_rows(self, weights: np.ndarray) -> str:
        terms = [f"{factor(weights[i])} × {self._vector(self.step.u[i])}" for i, _ in self._lines]
        return " + ".join(terms + self._unlisted)

    def _towards_grad_v(self) -> tuple[list[Worked], str]:
        """Any lines that lead up to ∂J/∂v, and its own working."""
        return [], self._sum_of_rows(self.step.errors)

    def _gradients(self) -> Iterator[Worked]:
        step = self.step
        v = self._vector(self.step.v)
        leading, working = self._towards_grad_v()
        yield from leading
        symbol, row = ("∂J/∂h", None) if step.mixture else ("∂J/∂v", step.centre)
        yield Worked(symbol, row, working, self._vector(step.grad_v))
        for i, row in self._lines:
            working = f"{factor(step.errors[i])} × {v}"
            yield Worked("∂J/∂u", row, working, self._vector(step.grad_u[i]))

    def _update(self) -> Iterator[Worked]:
        step = self.step
        moves = [("v", step.centre, step.v, step.grad_v, step.new_v)]
        if mixture := step.mixture:
            layers = mixture.vectors, step.changes["V"].gradient, mixture.new_vectors
            moves = [("v", *line) for line in zip(mixture.rows.tolist(), *layers, strict=True)]
        moves += [("u", row, step.u[i], step.grad_u[i], step.new_u[i]) for i, row in self._lines]
        for symbol, row, old, gradient, new in moves:
            working = f"{self._vector(old)} − {number(step.rate)} × {self._vector(gradient)}"
            yield Worked(symbol, row, working, self._vector(new), assigns=True)
