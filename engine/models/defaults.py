"""Settings that fit a text, and the checks that a text and its settings can make a run."""

import os
from typing import Any

import numpy as np

from engine.base import limits
from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.models.registry import MODELS, make_model
from engine.models.settings import Settings, checked
from engine.text.corpus import Corpus

SMALL_TEXT = 1_000  # words; up to here every word is trained, as in the lecture
LARGE_TEXT = 1_000_000
TRAINING_WORDS = 2_500_000  # with much less, a book's vectors all point one way
QUICK_RUN = 8_000_000  # words of training that one thread gets through in seconds


def choose(corpus: Corpus, **wanted: Any) -> Settings:
    """The wanted settings, with the rest chosen from the size of the text."""
    wanted = {name: checked(name, value) for name, value in wanted.items()}
    size = max(1, len(corpus))
    if size <= SMALL_TEXT:
        chosen = _small_text(size)
    else:
        chosen = {
            "epochs": min(200, max(5, round(TRAINING_WORDS / size))),
            "dim": 20 if size < 10_000 else 50 if size < LARGE_TEXT else 100,
            "min_count": 2 if size < 10_000 else 5,
        }
    chosen |= MODELS[wanted.get("model", Settings.model)].defaults(size, wanted) | wanted
    if chosen.get("backend", "auto") == "auto":
        chosen["backend"] = "numpy" if size <= SMALL_TEXT else "compiled"
    if chosen["backend"] == "numpy":
        chosen["threads"] = 1
    elif size * chosen["epochs"] > QUICK_RUN and chosen.get("objective") != "softmax":
        chosen.setdefault("threads", min(8, os.cpu_count() or 1))
    return Settings(**chosen)


def _small_text(size: int) -> dict[str, Any]:
    one_sentence = size <= 12
    return {
        "objective": "softmax",
        "radius": 1 if one_sentence else 2,
        "dim": 2 if size <= 6 else 4 if one_sentence else 8 if size <= 200 else 16,
        "epochs": min(200, 40_000 // size),
        "rate": 0.2 if size <= 6 else 0.05,
        "min_count": 1,
        "subsample": 0.0,
        "vary_radius": False,
        "decay": False,
    }


def check_vocabulary(corpus: Corpus, min_count: int, fewest: int = 2) -> None:
    if corpus.vocabulary_size(1) < fewest:
        raise UserError(tr("The text needs at least two different words. Add some more."))
    if corpus.vocabulary_size(min_count) < fewest:
        message = tr(
            "Too few words occur {count} times or more, so nothing is left to train. "
            "Lower the minimum count to {enough} or less."
        )
        raise UserError(message.format(count=min_count, enough=corpus.counts[fewest - 1]))


def check_trainable(corpus: Corpus, settings: Settings) -> None:
    """Refuse, before anything is allocated, a text and settings that cannot make a run."""
    check_vocabulary(corpus, settings.min_count)
    words = corpus.vocabulary_size(settings.min_count)
    if np.diff(corpus.starts).max() < 2:
        raise UserError(
            tr(
                "Every sentence has just one word, so no word has a neighbour to learn from. "
                "Put whole sentences on each line, not one word a line."
            )
        )
    numbers = sum(rows * width for rows, width in make_model(corpus, settings).shapes().values())
    if words > limits.VOCABULARY or numbers > limits.PARAMETERS:
        message = tr(
            "{words:,} words of {dim} dimensions is past the limit of {most_words:,} words and "
            "{most_numbers:,} numbers. Raise the minimum count, or use fewer dimensions."
        )
        most = {"most_words": limits.VOCABULARY, "most_numbers": limits.PARAMETERS}
        raise UserError(message.format(words=words, dim=settings.dim, **most))
