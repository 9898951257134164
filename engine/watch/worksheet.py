"""A step's formulas with its numbers put in: enough to redo it by hand. Nothing is computed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from engine.i18n import tr
from engine.watch.formulas import NEGATIVE, SOFTMAX, STAGE_NAMES, Formula
from engine.watch.step import Stage, WorkedStep

SYMBOLS = {  # as text, and in LaTeX
    **{letter: letter for letter in "vuzZJe"},
    "ŷ": r"\hat{y}",
    "σ": r"\sigma",
    "∂J/∂v": r"\partial J/\partial v",
    "∂J/∂u": r"\partial J/\partial u",
    "Σŷu": r"\sum_w \hat{y}_w u_w",
}
_LATEX = {"×": r"\times", "−": "-", "…": r"\dots", "exp": r"\exp", "log": r"\log"}
_SPECIAL = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


@dataclass(frozen=True)
class Worked:
    """symbol, with a word as its subscript = working = result"""

    symbol: str
    row: int | None
    working: str
    result: str
    assigns: bool = False


def number(value: float, places: int = 4) -> str:
    """With three places or more, a tiny number keeps its digits in place of showing as zero."""
    plain = abs(value) < 10_000 and (value == 0 or places < 3 or abs(value) >= 0.001)
    text = f"{value:z.{places}f}" if plain else f"{value:.{max(1, places - 2)}e}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def vector(values: Sequence[float] | Iterable[float], most: int, places: int = 4) -> str:
    return "[" + listed(values, most, places) + "]"


def listed(values: Iterable[float], most: int, places: int) -> str:
    values = list(values)
    return ", ".join([*(number(x, places) for x in values[:most]), *"…" * (len(values) > most)])


def formulas(step: WorkedStep) -> dict[Stage, Formula]:
    return SOFTMAX if step.softmax else NEGATIVE


def outcome(step: WorkedStep, stage: Stage, most: int, places: int) -> str:
    """What a stage comes to, in brief: for the centre word, or for the outside words."""
    if stage is Stage.LOSS:
        return number(step.loss, places + 1)
    of_centre = {Stage.LOOK_UP: step.v, Stage.GRADIENTS: step.grad_v, Stage.UPDATE: step.new_v}
    if stage in of_centre:
        return vector(of_centre[stage][: most + 1].tolist(), most, places)
    values = {
        Stage.SCORES: step.scores,
        Stage.PREDICT: step.predicted,
        Stage.ERROR: step.outside_errors,
    }
    return listed(values[stage][step.as_outside > 0].tolist(), most, places)


class Worksheet:
    def __init__(self, step: WorkedStep, dimensions: int) -> None:
        """Vectors are cut short after so many `dimensions`."""
        self.step, self.most = step, dimensions
        self._lines = list(enumerate(step.rows.tolist()))
        self._unlisted = ["…"] * (len(step.touched) > len(step.rows))

    def of(self, stage: Stage) -> list[Worked]:
        return list(getattr(self, "_" + stage.name.lower())())

    def _vector(self, values: Sequence[float] | Iterable[float]) -> str:
        return vector(values, self.most)

    def _look_up(self) -> Iterator[Worked]:
        yield Worked("v", self.step.centre, "", self._vector(self.step.v))
        for i, row in self._lines:
            yield Worked("u", row, "", self._vector(self.step.u[i]))

    def _scores(self) -> Iterator[Worked]:
        step, more = self.step, ["…"] * (len(self.step.v) > self.most)
        for i, row in self._lines:
            factors = zip(step.u[i, : self.most], step.v, strict=False)
            products = [f"{_factor(u)} × {_factor(v)}" for u, v in factors]
            yield Worked("z", row, " + ".join(products + more), number(step.scores[i]))

    def _predict(self) -> Iterator[Worked]:
        step, total = self.step, number(self.step.normaliser)
        if step.softmax:
            terms = [f"exp({number(score)})" for score in step.scores]
            yield Worked("Z", None, " + ".join(terms + self._unlisted), total)
        for i, row in self._lines:
            score, result = step.scores[i], number(step.predicted[i])
            if step.softmax:
                yield Worked("ŷ", row, f"exp({number(score)}) / {total}", result)
            else:
                yield Worked("σ", row, f"1 / (1 + exp({number(-score)}))", result)

    def _loss(self) -> Iterator[Worked]:
        step, terms = self.step, []
        for times, form in ((step.as_outside, "log({})"), (step.as_negative, "log(1 − {})")):
            counted = ((n, p) for n, p in zip(times, step.predicted, strict=True) if n)
            terms += [_times(n, form.format(number(p))) for n, p in counted]
        yield Worked("J", None, "−" + " − ".join(terms), number(step.loss))

    def _error(self) -> Iterator[Worked]:
        step = self.step
        for i, row in self._lines:
            terms = step.pairs if step.softmax else step.as_outside[i] + step.as_negative[i]
            working = f"{_times(terms, number(step.predicted[i]))} − {step.as_outside[i]}"
            yield Worked("e", row, working, number(step.errors[i]))

    def _gradients(self) -> Iterator[Worked]:
        step, v = self.step, self._vector(self.step.v)
        weights = step.predicted if step.softmax else step.errors
        terms = [f"{_factor(weights[i])} × {self._vector(step.u[i])}" for i, _ in self._lines]
        working = " + ".join(terms + self._unlisted)
        if step.softmax:
            expected = self._vector(step.expected)
            yield Worked("Σŷu", None, working, expected)
            counted = ((n, u) for n, u in zip(step.as_outside, step.u, strict=True) if n)
            observed = [_times(n, self._vector(u)) for n, u in counted]
            working = " − ".join([_times(step.pairs, expected), *observed])
        yield Worked("∂J/∂v", step.centre, working, self._vector(step.grad_v))
        for i, row in self._lines:
            working = f"{_factor(step.errors[i])} × {v}"
            yield Worked("∂J/∂u", row, working, self._vector(step.grad_u[i]))

    def _update(self) -> Iterator[Worked]:
        step = self.step
        moves = [("v", step.centre, step.v, step.grad_v, step.new_v)]
        moves += [("u", row, step.u[i], step.grad_u[i], step.new_u[i]) for i, row in self._lines]
        for symbol, row, old, gradient, new in moves:
            working = f"{self._vector(old)} − {number(step.rate)} × {self._vector(gradient)}"
            yield Worked(symbol, row, working, self._vector(new), assigns=True)


def _factor(value: float) -> str:
    text = number(value)
    return f"({text})" if text.startswith("−") else text


def _times(count: int, term: str) -> str:
    return term if count == 1 else f"{count} × {term}"


def as_text(step: WorkedStep, words: Sequence[str]) -> str:
    sheet, lines = Worksheet(step, len(step.v)), []
    for stage, formula in formulas(step).items():
        lines += ["", f"{tr(STAGE_NAMES[stage])}: {formula.text}"]
        for line in sheet.of(stage):
            name = line.symbol + ("" if line.row is None else f"[{words[line.row]}]")
            sign = "←" if line.assigns else "="
            lines.append(
                f"  {name} {sign} " + " = ".join(filter(None, (line.working, line.result)))
            )
    return "\n".join(lines[1:]) + "\n"


def as_latex(step: WorkedStep, words: Sequence[str]) -> str:
    sheet, lines = Worksheet(step, len(step.v)), []
    for stage, formula in formulas(step).items():
        lines.append(rf"&\textbf{{{tr(STAGE_NAMES[stage])}:}}\quad {formula.latex}")
        for line in sheet.of(stage):
            word = "" if line.row is None else rf"_{{\text{{{_escaped(words[line.row])}}}}}"
            sums = " = ".join(filter(None, (line.working, line.result)))
            sums = re.sub("|".join(_LATEX), lambda found: _LATEX[found[0]], sums)
            sums = re.sub(r"(?<=\d)e(-?\d+)", r"{\\cdot}10^{\1}", sums)
            sign = r"\leftarrow" if line.assigns else "="
            lines.append(rf"&\quad {SYMBOLS[line.symbol]}{word} {sign} {sums}")
    return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}\n"


def _escaped(word: str) -> str:
    return re.sub(r"[\\~^#$%&_{}]", lambda found: _SPECIAL.get(found[0], "\\" + found[0]), word)
