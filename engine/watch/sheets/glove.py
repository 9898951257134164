"""GloVe's formulas, with their derivations and arithmetic."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from engine.base.i18n import mark
from engine.models.counts.glove import GloveStep
from engine.watch.numbers import factor, number, vector
from engine.watch.sheets.base import Formula, RowName, Worked, Worksheet
from engine.watch.stages import Stage

_FORMULAS = {
    Stage.LOOK_UP: Formula(
        r"X = X[c, o]",
        "X = X[c, o]",
        ((r"X = \sum 1/k", mark("Each time the two words stand k apart, 1/k is added.")),),
    ),
    Stage.SCORES: Formula(
        r"z = v_c \cdot u_o + b + b'",
        "z = v_c·u_o + b + b′",
        ((r"b, b'", mark("The biases take up how common each word is on its own.")),),
    ),
    Stage.PREDICT: Formula(
        r"z \approx \log X",
        "z ≈ log X",
        (
            (
                r"(v_a - v_b) \cdot u_o \approx \log \frac{P(o|a)}{P(o|b)}",
                mark("With log X as the aim, differences of vectors stand for ratios."),
            ),
        ),
    ),
    Stage.LOSS: Formula(
        r"J = f(X)\,(z - \log X)^2",
        "J = f(X) (z − log X)²",
        (
            (
                r"f = \min(1, (X/100)^{0.75})",
                mark("Rare pairs count for little, and no pair for more than 1."),
            ),
        ),
    ),
    Stage.ERROR: Formula(
        r"e = 2 f\,(z - \log X)",
        "e = 2f (z − log X)",
        ((r"e = \partial J/\partial z", mark("The slope of a square is twice what is squared.")),),
    ),
    Stage.GRADIENTS: Formula(
        r"\partial J/\partial v_c = e\, u_o",
        "∂J/∂v_c = e u_o",
        (
            (r"\partial J/\partial u_o = e\, v_c", mark("The two vectors play the same part.")),
            (
                r"\partial J/\partial b = \partial J/\partial b' = e",
                mark("Each bias adds straight to z."),
            ),
        ),
    ),
    Stage.UPDATE: Formula(
        r"\theta \leftarrow \theta - \alpha\, g/\sqrt{G}",
        "θ ← θ − α g/√G",
        (
            (
                r"g = \partial J/\partial \theta",
                mark("AdaGrad gives every number a rate of its own."),
            ),
            (
                r"G \leftarrow G + g^2",
                mark("G began at 1. A number that has moved much slows down."),
            ),
        ),
    ),
}


class GloveSheet(Worksheet, of=GloveStep):
    """A step that fits one cell."""

    step: GloveStep

    @property
    def formulas(self) -> Mapping[Stage, Formula]:
        return _FORMULAS

    @property
    def _z(self) -> float:
        return self.step.log_count + self.step.miss

    def _after(self, table: str, old: np.ndarray | float) -> np.ndarray:
        change = self.step.changes[table]
        return old - change.rate * change.gradient[0]

    def setting(self, name_of: RowName) -> list[str]:
        step = self.step
        symbols = ("v", "u", "b", "b′")
        sums = (
            self._vector(np.ravel(step.rate / change.rate) ** 2) for change in step.changes.values()
        )
        return [
            f"α = {step.rate:g}.",
            *(f"G({symbol}) = {G}." for symbol, G in zip(symbols, sums, strict=True)),
        ]

    def by_pair(self, stage: Stage | None, outside: np.ndarray) -> None:
        return None

    def outcome(self, stage: Stage, most: int, places: int) -> str:
        step = self.step
        if stage >= Stage.GRADIENTS:
            shown = (
                step.changes["V"].gradient[0]
                if stage is Stage.GRADIENTS
                else self._after("V", step.v)
            )
            return vector(shown[: most + 1].tolist(), most, places)
        return number(
            (math.exp(step.log_count), self._z, step.log_count, step.loss, step.error)[stage],
            places,
        )

    def _look_up(self) -> Iterator[Worked]:
        step = self.step
        yield Worked("X", None, "", number(math.exp(step.log_count)))
        yield Worked("v", step.centre, "", self._vector(step.v))
        yield Worked("u", step.outside, "", self._vector(step.u))
        yield Worked("b", step.centre, "", number(step.biases[0]))
        yield Worked("b′", step.outside, "", number(step.biases[1]))

    def _scores(self) -> Iterator[Worked]:
        step = self.step
        more = ["…"] * (len(self.step.v) > self.most)
        products = [
            f"{factor(v)} × {factor(u)}" for v, u in zip(step.v[: self.most], step.u, strict=False)
        ]
        yield Worked(
            "z", None, " + ".join([*products, *more, *map(factor, step.biases)]), number(self._z)
        )

    def _predict(self) -> Iterator[Worked]:
        log_count = self.step.log_count
        yield Worked("log X", None, f"log({number(math.exp(log_count))})", number(log_count))

    def _loss(self) -> Iterator[Worked]:
        step = self.step
        yield Worked(
            "f",
            None,
            f"min(1, ({number(math.exp(step.log_count))} / 100)^0.75)",
            number(step.weight),
        )
        yield Worked(
            "J",
            None,
            f"{number(step.weight)} × ({number(self._z)} − {factor(step.log_count)})²",
            number(step.loss),
        )

    def _error(self) -> Iterator[Worked]:
        step = self.step
        yield Worked(
            "e", None, f"2 × {number(step.weight)} × {factor(step.miss)}", number(step.error)
        )

    def _gradients(self) -> Iterator[Worked]:
        step = self.step
        error = factor(self.step.error)
        for symbol, table, row, other in (
            ("∂J/∂v", "V", step.centre, step.u),
            ("∂J/∂u", "U", step.outside, step.v),
        ):
            yield Worked(
                symbol,
                row,
                f"{error} × {self._vector(other)}",
                self._vector(step.changes[table].gradient[0]),
            )
        yield Worked("∂J/∂b", None, "", number(step.error))

    def _update(self) -> Iterator[Worked]:
        step = self.step
        rows = (self.step.centre, self.step.outside) * 2
        olds = step.v, step.u, *np.reshape(step.biases, (2, 1))
        for symbol, (table, change), row, old in zip(
            ("v", "u", "b", "b′"), step.changes.items(), rows, olds, strict=True
        ):
            rates = self._vector(np.ravel(change.rate))
            gradient = self._vector(change.gradient[0])
            yield Worked(
                symbol,
                row,
                f"{self._vector(old)} − {rates} × {gradient}",
                self._vector(self._after(table, old)),
                assigns=True,
            )
