"""Which windows and negatives a run uses.

A run's *cursor* counts through the text epoch after epoch: epoch × len(text) + position.
Every draw is a hash of (seed, cursor, draw number), so nothing depends on what was drawn before.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from engine.corpus import Corpus
from engine.settings import Settings

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
MIX_A, MIX_B = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
LOW_HALF = np.uint64(0xFFFFFFFF)
ALWAYS = 2**31  # a probability of 1, on the scale of a 31-bit draw
REDRAW = 2**16  # added to the draw number after a rejected negative; above any window's draws
RATE_FLOOR = 1e-4  # as in word2vec, α ends at this share of its starting value


class Rules(NamedTuple):
    """The schedule as plain arrays and numbers, which both back ends read."""

    tokens: np.ndarray
    starts: np.ndarray
    keep: np.ndarray  # per word of the corpus, on the scale of ALWAYS
    alias: np.ndarray  # (N, 2): the share that a column keeps, and the word that gets the rest
    seed: np.uint64
    radius: int
    vary_radius: bool
    negatives: int  # 0 for softmax
    shared: bool
    outside_window: bool
    rate: float
    ramp_begin: int
    ramp_slope: float


@dataclass(frozen=True, eq=False)
class Window:
    """One step's words and draws."""

    cursor: int
    centre: int
    outside: np.ndarray  # rows, in the order of the text
    positions: np.ndarray  # where the outside words stand in the text
    negatives: np.ndarray | None  # (outside words, K), rows alike if shared; None for softmax
    rate: float


# The next four serve arrays here, and single numbers once compiled.
def mix(x: Any) -> Any:
    """The SplitMix64 finaliser."""
    x = (x ^ (x >> np.uint64(30))) * MIX_A
    x = (x ^ (x >> np.uint64(27))) * MIX_B
    return x ^ (x >> np.uint64(31))


def scaled(bits: Any, size: Any) -> Any:
    """The low half of a draw as a number in range(size)."""
    return ((bits & LOW_HALF) * np.uint64(size)) >> np.uint64(32)


def chance(bits: Any) -> Any:
    """The high half of a draw as a number in range(ALWAYS)."""
    return bits >> np.uint64(33)


def rate_at(rules: Rules, cursor: int) -> float:
    return rules.rate * max(RATE_FLOOR, 1.0 - (cursor - rules.ramp_begin) * rules.ramp_slope)


def draw(key: Any, number: np.ndarray) -> np.ndarray:
    return mix(key + number.astype(np.uint64) * GOLDEN)


def keep_probability(counts: np.ndarray, subsample: float) -> np.ndarray:
    if subsample == 0:
        return np.ones(len(counts))
    ratio = subsample * counts.sum() / counts
    return np.minimum(1.0, np.sqrt(ratio) + ratio)


def noise_distribution(counts: np.ndarray) -> np.ndarray:
    weights = counts**0.75
    return weights / weights.sum()


def alias_table(probabilities: np.ndarray) -> np.ndarray:
    """Walker's method: N columns of equal weight, each split between two words."""
    share = (probabilities * len(probabilities)).tolist()
    other = list(range(len(share)))
    light = [word for word in other if share[word] < 1]
    heavy = [word for word in other if share[word] >= 1]
    while light and heavy:
        word, donor = light.pop(), heavy[-1]
        other[word] = donor
        share[donor] -= 1 - share[word]
        if share[donor] < 1:
            light.append(heavy.pop())
    return np.column_stack([np.minimum(share, 1.0) * ALWAYS, other]).astype(np.uint32)


def make_rules(corpus: Corpus, settings: Settings, ramp_begin: int, end: int) -> Rules:
    counts = corpus.counts[: corpus.vocabulary_size(settings.min_count)]
    keep = np.zeros(len(corpus.words), np.uint32)
    keep[: len(counts)] = keep_probability(counts, settings.subsample) * ALWAYS
    return Rules(
        tokens=corpus.tokens,
        starts=corpus.starts,
        keep=keep,
        alias=alias_table(noise_distribution(counts)),
        seed=draw(GOLDEN, np.array([settings.seed]))[0],
        radius=settings.radius,
        vary_radius=settings.vary_radius,
        negatives=0 if settings.softmax else settings.negatives,
        shared=settings.shared_negatives,
        outside_window=settings.negatives_outside,
        rate=settings.rate,
        ramp_begin=ramp_begin,
        ramp_slope=1 / (end - ramp_begin) if settings.decay else 0.0,
    )


def kept(rules: Rules, begin: int, end: int) -> np.ndarray:
    """The cursors in [begin, end) whose words survive the minimum count and subsampling."""
    cursors = np.arange(begin, end)
    words = rules.tokens[cursors % len(rules.tokens)]
    return cursors[chance(draw(rules.seed, cursors)) < rules.keep[words]]


class Span:
    """The steps whose centres lie in [begin, end). A word with no neighbour makes no step."""

    def __init__(self, rules: Rules, begin: int, end: int) -> None:
        self._rules = rules
        cursors = self._kept_with_margins(begin, end)
        epochs, self._positions = np.divmod(cursors, len(rules.tokens))
        self._words = rules.tokens[self._positions].astype(np.intp)
        sentence = rules.starts.searchsorted(self._positions.astype(np.int32), side="right")
        sentence += epochs * len(rules.starts)

        index = np.arange(*cursors.searchsorted([begin, end]))
        keys = draw(rules.seed, cursors[index])
        reach = (
            scaled(keys, rules.radius).astype(np.intp) + 1 if rules.vary_radius else rules.radius
        )
        first = np.maximum(index - reach, sentence.searchsorted(sentence[index]))
        stop = np.minimum(index + reach + 1, sentence.searchsorted(sentence[index], side="right"))
        is_step = stop - first > 1
        self._index, self._first, self._stop = index[is_step], first[is_step], stop[is_step]
        self._keys = keys[is_step]
        self.cursors: np.ndarray = cursors[self._index]
        self.centres: np.ndarray = self._words[self._index]

    def _kept_with_margins(self, begin: int, end: int) -> np.ndarray:
        """Widen the span until it holds a full window's words on each side, or an epoch's edge."""
        rules, size = self._rules, len(self._rules.tokens)
        lowest, highest = begin - begin % size, end + -end % size
        margin = 4 * rules.radius + 16
        while True:
            low, high = max(lowest, begin - margin), min(highest, end + margin)
            cursors = kept(rules, low, high)
            before, until = cursors.searchsorted([begin, end])
            if (low == lowest or before >= rules.radius) and (
                high == highest or len(cursors) - until >= rules.radius
            ):
                return cursors
            margin *= 8

    def __len__(self) -> int:
        return len(self.cursors)

    def window(self, number: int) -> Window:
        index, cursor = self._index[number], int(self.cursors[number])
        around = np.arange(self._first[number], self._stop[number] - 1)
        around += around >= index
        centre, outside = int(self._words[index]), self._words[around]
        negatives = None
        if self._rules.negatives:
            negatives = _draw_negatives(self._rules, self._keys[number], centre, outside)
        rate = rate_at(self._rules, cursor)
        return Window(cursor, centre, outside, self._positions[around], negatives, rate)


def _draw_negatives(rules: Rules, key: np.uint64, centre: int, outside: np.ndarray) -> np.ndarray:
    lists = 1 if rules.shared else len(outside)
    if rules.outside_window or rules.shared:
        words = np.append(outside, centre) if rules.outside_window else outside
        if len(set(words.tolist())) == len(rules.alias):
            return np.empty((len(outside), 0), np.intp)
        barred = words[None, None, :]
    else:
        barred = outside[:, None, None]
    numbers = np.arange(1, 1 + lists * rules.negatives).reshape(lists, -1)
    while True:
        bits = draw(key, numbers)
        column = scaled(bits, len(rules.alias)).astype(np.intp)
        drawn = np.where(chance(bits) < rules.alias[column, 0], column, rules.alias[column, 1])
        rejected = (drawn[:, :, None] == barred).any(axis=2)
        if not rejected.any():
            return drawn.repeat(len(outside) // lists, axis=0)
        numbers += REDRAW * rejected
