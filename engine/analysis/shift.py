"""The words whose use differs between two texts by more than chance.

Each text is trained alone, and a word's shift is the cosine distance between its two vectors, once
they are centred and rotated onto each other. The same is done with the passages dealt at random
between the two, and z measures the real shift against those controls.
"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import Count, tr
from engine.base.parallel import in_parallel
from engine.base.progress import Progress, silent
from engine.models import defaults
from engine.models.registry import traits_of
from engine.models.traits import Trait
from engine.text.conditions import matching
from engine.text.corpus import Corpus
from engine.text.dealing import joined, rearranged, recounted, runs_from
from engine.training.repeats import bring_repeats_along, cores_for
from engine.training.trainer import Trainer
from engine.vectors.rotation import rotation
from engine.vectors.table import RARE, WordVectors, inverse_lengths

CONTROLS = 3
STANDS_OUT = 4.0  # z
_FEWEST_WORDS = 10


@dataclass(frozen=True, eq=False)
class Subcorpus:
    """A text, or some of its passages."""

    name: str
    corpus: Corpus
    passages: np.ndarray

    @classmethod
    def whole(cls, corpus: Corpus) -> "Subcorpus":
        return cls(corpus.name, corpus, np.arange(len(corpus.passages)))

    def passages_with(self, word: str) -> np.ndarray:
        positions = np.flatnonzero(self.corpus.tokens == self.corpus.words.index(word))
        return np.intersect1d(self.corpus.passages.at(positions), self.passages)


@dataclass(frozen=True, eq=False)
class Shifts:
    """The words that are common enough on both sides, the largest z first."""

    sides: tuple[Subcorpus, Subcorpus]
    vectors: tuple[WordVectors, WordVectors]
    words: tuple[str, ...]
    z: np.ndarray
    counts: np.ndarray  # (words, 2)

    @property
    def verdict(self) -> str:
        found = int((self.z > STANDS_OUT).sum())
        if not found:
            text = tr("Nothing stands out: none of the {words:,} shared words has z above 4.")
        elif found <= len(self.z) // 1000 + (self.z[0] < 5):
            text = tr(
                "Little stands out. Of {words:,} shared words, {found:has|have} z above 4, which "
                "chance alone can give."
            )
        else:
            text = tr(
                "Of {words:,} shared words, {found:differs|differ} by more than chance (z above 4)."
            )
        return text.format(words=len(self.z), found=Count(found))


def ways_to_part(corpus: Corpus) -> list[str]:
    """Conditions worth offering: the common values of fields, and the first half."""
    documents = corpus.passages.documents
    ways = list[str]()
    for name, values in (documents.fields if documents else {}).items():
        sample = values[:: max(1, len(values) // 5000)]
        common = Counter(filter(None, sample)).most_common(8)
        ways += [f"{name}={v}" for v, n in common if len(sample) / 100 <= n < len(sample) and n > 1]
    count = len(corpus.passages.firsts) - 1
    half = f"document=1-{count // 2}" if documents and count > 1 else None
    return [*ways, half or f"passage=1-{len(corpus.passages) // 2}"]


def parted(corpus: Corpus, condition: str) -> tuple[Subcorpus, Subcorpus]:
    """The documents that meet FIELD=VALUE, and the rest. `passage=1-900` parts a single book."""
    documents = corpus.passages.documents
    firsts = corpus.passages.firsts
    if found := re.fullmatch(r"passage=(\d{1,9})[-–](\d{1,9})", condition.replace(" ", "")):
        firsts = np.arange(len(corpus.passages) + 1)
        chosen = (int(found[1]) <= firsts[1:]) & (firsts[1:] <= int(found[2]))
    elif documents is None:
        raise UserError(tr("This run was saved without its documents, so it cannot be parted."))
    else:
        chosen = matching(documents, [condition])
    sides = [runs_from(firsts[:-1][which], np.diff(firsts)[which]) for which in (chosen, ~chosen)]
    if not all(map(len, sides)):
        message = tr(
            "“{condition}” leaves no text on one side. Choose some documents, but not all."
        )
        raise UserError(message.format(condition=condition))
    return Subcorpus(condition, corpus, sides[0]), Subcorpus(tr("the rest"), corpus, sides[1])


def find_shifts(
    a: Subcorpus, b: Subcorpus, wanted: Mapping[str, Any], progress: Progress = silent
) -> Shifts:
    texts = [recounted(rearranged(side.corpus, side.passages)) for side in (a, b)]
    # The result must not depend on which text is named first.
    swapped = _rank(texts[1]) < _rank(texts[0])
    small, large = texts[::-1] if swapped else texts
    whole = joined(small, large)
    row_of = {word: row for row, word in enumerate(whole.words)}
    first = defaults.choose(small, **wanted)
    alike = {"threads": 1, **wanted, "dim": first.dim, "min_count": first.min_count}
    fewest = max(RARE, first.min_count)
    common = [set(text.words[: text.vocabulary_size(fewest)]) for text in texts]
    if len(common[0] & common[1]) < _FEWEST_WORDS:
        message = tr(
            "The two sides share too few words that occur {count} times in each. Use more text."
        )
        raise UserError(message.format(count=fewest))
    rng = np.random.default_rng(first.seed)
    lengths = np.diff(whole.passages.starts)
    deals = np.split(np.arange(len(lengths)), [len(small.passages)])
    for _ in range(CONTROLS):
        order = rng.permutation(len(lengths))
        cut = max(1, min(len(order) - 1, int(np.cumsum(lengths[order]).searchsorted(len(small)))))
        deals += map(np.sort, np.split(order, [cut]))

    def train(number: int, report: Progress) -> WordVectors:
        text = recounted(rearranged(whole, deals[number]))
        given = alike | {"seed": (first.seed + number) % 2**31}
        chosen = defaults.choose(text, **given)
        if "epochs" not in wanted and Trait.PREDICTION in traits_of(chosen):
            # Later epochs learn each side's accidents, which hide a real shift.
            chosen = defaults.choose(text, **given, epochs=max(5, chosen.epochs // 4))
        trainer = Trainer.start(text, chosen, budget=0)
        trainer.train(progress=lambda done: report(done / chosen.repeats))
        bring_repeats_along(trainer, lambda done: report(max(done, 1 / chosen.repeats)))
        return trainer.vectors()

    works = [partial(train, number) for number in range(len(deals))]
    trained = in_parallel(works, progress, cores_for(defaults.choose(small, **alike)))
    measured = [
        _distances(trained[at], trained[at + 1], row_of, fewest) for at in range(0, len(deals), 2)
    ]
    distances, counts = map(np.array, zip(*measured, strict=True))
    z = _z_scores(distances, counts)
    rows = np.argsort(-z, kind="stable")[: np.isfinite(z).sum()]
    order = np.array([1, 0] if swapped else [0, 1])
    words = tuple(whole.words[row] for row in rows)
    return Shifts(
        (a, b), (trained[order[0]], trained[order[1]]), words, z[rows], counts[0, rows][:, order]
    )


def _rank(text: Corpus) -> tuple[int, tuple[str, ...], bytes]:
    return len(text), text.words, text.tokens.tobytes()


def _distances(
    a: WordVectors, b: WordVectors, row_of: Mapping[str, int], fewest: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each word of both texts, its shift and its two counts. A rare word's shift is NaN."""
    counts, lines = np.zeros((2, len(row_of), 2), np.int64)
    for side, vectors in enumerate((a, b)):
        rows = [row_of[word] for word in vectors.words]
        assert vectors.counts is not None
        counts[rows, side] = vectors.counts
        lines[rows, side] = range(len(rows))
    shared = counts.min(axis=1) >= fewest
    units = []
    for side, vectors in enumerate((a, b)):
        points = vectors.matrix[lines[shared, side]].astype(np.float64)
        points -= points.mean(axis=0)
        units.append(points * inverse_lengths(points)[:, None])
    distances = np.full(len(row_of), np.nan)
    distances[shared] = 1 - (units[0] @ rotation(*units) * units[1]).sum(axis=1)
    return distances, counts


def _z_scores(distances: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The first row is real and the others are controls. A rare word moves further by chance."""
    shifts = np.sqrt(distances.clip(0))  # the roots are nearly normal, and the distances are not
    frequency = -np.log((1 / counts.clip(1)).sum(axis=2))  # the rarer side decides

    def at_like_frequency(values: np.ndarray) -> np.ndarray:
        """The mean of the controls' values round each word's frequency."""
        known = np.isfinite(values)
        order = np.argsort(frequency[1:][known], kind="stable")
        sums = np.append(0, np.cumsum(values[known][order]))
        reach = max(30, len(order) // 20)
        at = frequency[1:][known][order].searchsorted(frequency)
        low = (at - reach).clip(0)
        high = (at + reach).clip(max=len(order))
        return (sums[high] - sums[low]) / (high - low)

    excess = shifts - at_like_frequency(shifts[1:])
    # Some words are unsteady in any text, so each is also measured against its own controls.
    seen = np.isfinite(excess[1:]).sum(axis=0)
    total = np.nansum(excess[1:], axis=0)
    surprises = excess[1:] - (total - excess[1:]) / seen.clip(1)
    spread = np.sqrt(at_like_frequency(surprises**2))[0]
    return (excess[0] - total / (seen + 1)) / spread.clip(1e-9)
