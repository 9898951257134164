"""Several models trained on one text, side by side."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.base.i18n import mark
from engine.base.progress import Progress, part
from engine.models import defaults
from engine.text.corpus import Corpus
from engine.training.repeats import repeat
from engine.training.trainer import Trainer
from engine.vectors.table import WordVectors, nearest

# Each has the defaults that suit it and the text.
ENTRANTS: dict[str, dict[str, Any]] = {
    mark("Skip-gram"): {},
    mark("Tree"): {"objective": "tree"},
    mark("Subwords"): {"subwords": True},
    "CBOW": {"model": "cbow"},
    "GloVe": {"model": "glove"},
    "PPMI-SVD": {"model": "ppmi-svd"},
}


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """One model's result."""

    name: str
    vectors: WordVectors
    seconds: float
    steadiness: float  # against a run with another seed, on text that is drawn anew


def shared_neighbours(a: WordVectors, b: WordVectors, words: int = 1000) -> float:
    """The share of their ten nearest words that the commonest words have in both."""
    shares = []
    top = min(10, max(1, len(a) // 3))
    for row in np.flatnonzero(a.scales * b.scales)[:words].tolist():
        ours, theirs = (nearest(v, v.matrix[row], top, [row])[0] for v in (a, b))
        shares.append(len(np.intersect1d(ours, theirs)) / top)
    return float(np.mean(shares or [0]))


def enter(corpus: Corpus, name: str, alike: Mapping[str, Any], progress: Progress) -> TrainedModel:
    settings = defaults.choose(corpus, **alike, **ENTRANTS[name])
    began = time.perf_counter()
    trainer = Trainer.start(corpus, settings, budget=0)
    counting = time.perf_counter() - began
    trainer.train(progress=part(progress, 0, 2))
    again = repeat(trainer.schedule, 1, resample=True)
    other = again.schedule.vectors(again.train(trainer.end, part(progress, 1, 2)))
    vectors = trainer.vectors()
    return TrainedModel(
        name, vectors, counting + trainer.seconds, shared_neighbours(vectors, other)
    )
