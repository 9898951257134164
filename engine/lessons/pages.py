"""What a lesson is made of."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.corpus import Corpus
from engine.defaults import choose
from engine.errors import UserError
from engine.examples import EXAMPLES
from engine.i18n import tr
from engine.text import corpus_from_text
from engine.trainer import Trainer
from engine.watch.step import Stage

CARDS = ("window", "prediction", "negatives", "loss", "step", "parameters", "map", "nearest")
END = 2**62  # as a number of steps


class Line(NamedTuple):
    number: int
    text: str


class LessonError(UserError):
    def __init__(self, name: str, line: int, problem: object) -> None:
        message = tr("{name}, line {line}: {problem}")
        super().__init__(message.format(name=name, line=line, problem=problem))


@dataclass(frozen=True)
class Moment:
    """A run, a place in it, and what to look at."""

    line: int
    example: str = ""
    text: str = ""  # in place of an example
    settings: dict[str, Any] = field(default_factory=dict)
    step: int = 0  # how many have been taken
    stage: Stage | None = None
    cards: tuple[str, ...] = ("prediction",)  # the first is pointed at
    pin: str = ""
    query: str = ""

    def same_run(self, other: "Moment") -> bool:
        return (self.example, self.text, self.settings) == (
            other.example,
            other.text,
            other.settings,
        )

    def corpus(self) -> Corpus:
        if self.example:
            return EXAMPLES[self.example].corpus()
        return corpus_from_text(self.text, tr("Lesson"))

    def trainer(self) -> Trainer:
        corpus, base = self.corpus(), EXAMPLES[self.example].settings if self.example else {}
        return Trainer(corpus, choose(corpus, **{**base, **self.settings, "threads": 1}))


@dataclass(frozen=True)
class Part:
    """Text, with the moment that its numbers come from and the claims that must hold there."""

    moment: Moment
    lines: tuple[Line, ...]
    checks: tuple[Line, ...]
    options: tuple[Line, ...] = ()


@dataclass(frozen=True)
class Page:
    heading: str
    question: Part
    right: int | None  # among the question's options
    answer: Part | None


@dataclass(frozen=True)
class Lesson:
    name: str  # of its file
    title: str
    summary: str
    pages: tuple[Page, ...]
