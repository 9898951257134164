"""The types of what the API returns."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from engine.analysis.removal import Removal


class Neighbour(NamedTuple):
    """A word near to a query."""

    word: str
    cosine: float


class PassageShare(NamedTuple):
    """A passage's share of a cosine."""

    share: float
    document: str
    text: str


class DocumentShare(NamedTuple):
    """The shares of a document's passages, added up."""

    share: float
    title: str


class ContextWeight(NamedTuple):
    """A word that stands beside both of two words."""

    word: str
    weight: float


@dataclass(frozen=True)
class Reasons:
    """Why two words are alike. A model that counts has no passages and no `start`."""

    cosine: float
    tie: Literal["none", "untested", "here", "holds"]
    contexts: list[ContextWeight]
    passages: list[PassageShare]
    documents: list[DocumentShare]
    start: float | None = None
    retrained: bool = False
    test: Removal | None = None


class Position(NamedTuple):
    """A word on an axis."""

    word: str
    position: float
    low: float | None = None
    high: float | None = None


class Weat(NamedTuple):
    """The result of a WEAT."""

    effect_size: float
    p: float
    low: float | None = None
    high: float | None = None


class Shift(NamedTuple):
    """How differently a word is used on two sides."""

    word: str
    z: float
    count_a: int
    count_b: int


class Period(NamedTuple):
    """A word in one group of documents. With too few uses, it has only the first three."""

    group: str
    uses: int
    rate: float  # in a million words
    nearest: list[str]
    position: float | None = None
    low: float | None = None
    high: float | None = None


class DocumentScore(NamedTuple):
    """A document on an axis."""

    title: str
    score: float | None
    low: float | None
    high: float | None
    swing: float | None  # the most that it moves, against the whole text, without one pole word
    words_from: list[str]  # that pull it most towards each end
    words_to: list[str]
    fields: dict[str, str]


class FoundPassage(NamedTuple):
    """A passage that a search by meaning has found."""

    cosine: float
    document: str
    passage: str
    citation: str


class SectionScore(NamedTuple):
    """The score on a section of an evaluation set: Spearman's ρ, or the share answered right."""

    section: str
    score: float | None
    covered: int
    items: int


@dataclass(frozen=True)
class ModelResult:
    """One of several models that were trained on a text."""

    model: str
    seconds: float
    steadiness: float
    scores: dict[str, float | None]  # by the name of each evaluation set
    nearest: list[str]
