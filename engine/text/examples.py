"""The texts that come with the program."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

from engine.base.i18n import mark
from engine.text import corpus_from_text
from engine.text.corpus import Corpus


@dataclass(frozen=True)
class Example:
    """A small text, with the settings at which it shows best."""

    name: str
    title: str
    word: str  # worth asking about first
    settings: Mapping[str, Any] = field(default_factory=dict)

    def text(self) -> str:
        return (files("w2v_assets") / "examples" / f"{self.name}.txt").read_text("utf-8")

    def corpus(self) -> Corpus:
        return corpus_from_text(self.text(), self.name)


_BANKING = Example(name="banking", title=mark("The lecture’s sentence"), word="turning")
_CHINESE = Example(
    name="chinese",
    title=mark("我想吃… (Chinese)"),
    word="苹果",
    settings={"radius": 1, "epochs": 60},
)
_WORLD = Example(
    name="world",
    title=mark("A made-up world"),
    word="king",
    settings={
        "objective": "softmax",
        "backend": "numpy",
        "dim": 20,
        "radius": 3,
        "epochs": 10,
        "rate": 0.12,
        "min_count": 1,
        "subsample": 0.0,
        "vary_radius": False,
        "decay": False,
    },
)

EXAMPLES = {example.name: example for example in (_BANKING, _CHINESE, _WORLD)}
