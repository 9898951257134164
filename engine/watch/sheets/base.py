"""What every worksheet has: enough to redo a step by hand. A worksheet computes nothing."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from engine.base.i18n import tr
from engine.models.interface import Explanation
from engine.watch.numbers import vector
from engine.watch.stages import STAGE_NAMES, Stage

RowName = Callable[[str, int], str]

SYMBOLS = {  # as text, and in LaTeX
    **{letter: letter for letter in "vuzZJehbfX"},
    "b′": "b'",
    "log X": r"\log X",
    "∂J/∂h": r"\partial J/\partial h",
    "∂J/∂b": r"\partial J/\partial b",
    "ŷ": r"\hat{y}",
    "σ": r"\sigma",
    "∂J/∂v": r"\partial J/\partial v",
    "∂J/∂u": r"\partial J/\partial u",
    "Σŷu": r"\sum_w \hat{y}_w u_w",
}
_LATEX = {
    "×": r"\times",
    "−": "-",
    "…": r"\dots",
    "exp": r"\exp",
    "log": r"\log",
    "²": "^2",
    "√": r"\surd",
    "min": r"\min",
    "^0.75": "^{0.75}",
}
_SPECIAL = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


@dataclass(frozen=True)
class Formula:
    """The formula of one stage, and where it comes from."""

    latex: str
    text: str
    derivation: tuple[tuple[str, str], ...]  # lines of LaTeX, each with its reason for `tr`


@dataclass(frozen=True)
class Worked:
    """A line of arithmetic: a symbol with a word as its subscript, the working, the result."""

    symbol: str
    row: int | None
    working: str
    result: str
    assigns: bool = False

    @property
    def table(self) -> str:
        """The one whose row `row` is. A ŷ always belongs to a word."""
        return "U" if self.symbol in ("u", "z", "σ", "e", "∂J/∂u") else "V"


class Worksheet(ABC):
    """A subclass names the class of step that it writes out: `class S(Worksheet, of=Step)`."""

    _by_kind: ClassVar[dict[type, type["Worksheet"]]] = {}

    def __init_subclass__(cls, of: type[Explanation] | None = None) -> None:
        if of:
            Worksheet._by_kind[of] = cls

    def __init__(self, step: Any, dimensions: int) -> None:
        self.step = step
        self.most = dimensions

    @staticmethod
    def of(step: Explanation, dimensions: int = 2**30) -> "Worksheet":
        """Vectors are cut short after so many `dimensions`."""
        return Worksheet._by_kind[type(step)](step, dimensions)

    @property
    @abstractmethod
    def formulas(self) -> Mapping[Stage, Formula]:
        """One for each stage."""

    def lines(self, stage: Stage) -> list[Worked]:
        return list(getattr(self, "_" + stage.name.lower())())

    @abstractmethod
    def setting(self, name_of: RowName) -> list[str]:
        """In sentences, what must be known beyond the look-up to redo the step."""

    def places(self, stage: Stage) -> int:
        """The fewest decimal places at which a stage's outcome still says something."""
        return 3

    @abstractmethod
    def outcome(self, stage: Stage, most: int, places: int) -> str:
        """What a stage comes to, in at most so many numbers."""

    @abstractmethod
    def by_pair(self, stage: Stage | None, outside: np.ndarray) -> tuple[str, np.ndarray] | None:
        """The symbol of what a stage gives for each of these outside words, and its values."""

    def _vector(self, values: Iterable[float]) -> str:
        return vector(values, self.most)


def as_text(step: Explanation, name_of: RowName) -> str:
    sheet = Worksheet.of(step)
    lines = []
    for stage, formula in sheet.formulas.items():
        lines += ["", f"{tr(STAGE_NAMES[stage])}: {formula.text}"]
        for line in sheet.lines(stage):
            name = line.symbol + ("" if line.row is None else f"[{name_of(line.table, line.row)}]")
            sign = "←" if line.assigns else "="
            lines.append(
                f"  {name} {sign} " + " = ".join(filter(None, (line.working, line.result)))
            )
    return "\n".join(lines[1:]) + "\n"


def as_latex(step: Explanation, name_of: RowName) -> str:
    sheet = Worksheet.of(step)
    lines = []
    for stage, formula in sheet.formulas.items():
        lines.append(rf"&\textbf{{{tr(STAGE_NAMES[stage])}:}}\quad {formula.latex}")
        for line in sheet.lines(stage):
            word = (
                ""
                if line.row is None
                else rf"_{{\text{{{_escaped(name_of(line.table, line.row))}}}}}"
            )
            sums = " = ".join(filter(None, (line.working, line.result)))
            sums = re.sub("|".join(map(re.escape, _LATEX)), lambda found: _LATEX[found[0]], sums)
            sums = re.sub(r"(?<=\d)e(-?\d+)", r"{\\cdot}10^{\1}", sums)
            sign = r"\leftarrow" if line.assigns else "="
            lines.append(rf"&\quad {SYMBOLS[line.symbol]}{word} {sign} {sums}")
    return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}\n"


def _escaped(word: str) -> str:
    return re.sub(r"[\\~^#$%&_{}]", lambda found: _SPECIAL.get(found[0], "\\" + found[0]), word)
