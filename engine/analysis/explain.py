"""Why two words of a run are similar, and how far its answers can be trusted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress, part, silent
from engine.base.ranking import highest
from engine.models.word2vec.pairs import PairCounter
from engine.text.corpus import Corpus
from engine.training.history import Snapshot
from engine.training.schedule import Schedule
from engine.training.trainer import Trainer
from engine.vectors.query import Answer, answer
from engine.vectors.table import Vectors, find, inverse_lengths

MATRICES = ("V", "U", "V + U")
RARE = 10  # a word seen fewer times than this has a vector that is mostly chance
OTHER_SEEDS = 4
_CONTEXTS, _QUOTED_CONTEXTS, _QUOTE_REACH = 20, 4, 7


@dataclass(frozen=True)
class SharedContext:
    """A word that stands beside both."""

    word: str
    weight: float
    beside: tuple[float, float]  # P(word | a) and P(word | b), as training samples them


@dataclass(frozen=True)
class Quote:
    """Some words of the text, with the ones to mark."""

    words: tuple[str, ...]
    centres: tuple[int, ...]  # indices into `words`
    context: int | None


@dataclass(frozen=True, eq=False)
class Why:
    """The reasons why two words are alike."""

    words: tuple[str, str]
    contexts: list[SharedContext]
    quotes: list[Quote]
    epochs: np.ndarray
    cosines: np.ndarray  # at each checkpoint, and last of all now


def _pick(V: np.ndarray, U: np.ndarray, matrix: str) -> np.ndarray:
    return V if matrix == "V" else U if matrix == "U" else V + U


def with_chosen_matrix(vectors: Vectors, matrix: str) -> Vectors:
    if matrix == "V" or vectors.outside is None:
        return vectors
    return vectors.with_matrix(_pick(vectors.matrix, vectors.outside, matrix))


def why(run: Snapshot, a: str, b: str, matrix: str = "V", progress: Progress = silent) -> Why:
    rows = [find(run.vectors, a), find(run.vectors, b)]
    if rows[0] == rows[1]:
        raise UserError(tr("These are the same word. Choose two different ones."))
    with_chosen_matrix(run.vectors, matrix).similarity(a, b)  # explains a zero vector
    corpus, counter = run.corpus, PairCounter(run.corpus, run.settings)
    blocks = [counter.of_word(row, part(progress, index, 2)) for index, row in enumerate(rows)]
    beside, usual = np.array([block.spread(block.shares) for block in blocks]), counter.windows
    # A context weighs more the more both words have it, and the rarer it is elsewhere.
    shared = beside.min(axis=0)
    weights = shared * np.log1p(shared / (usual / usual.sum()))
    best = [row for row in highest(weights, _CONTEXTS).tolist() if weights[row] > 0]
    contexts = [
        SharedContext(corpus.words[row], float(weights[row]), tuple(beside[:, row].tolist()))
        for row in best
    ]
    pairs = [
        (rows[0], rows[1]),
        *((row, context) for context in best[:_QUOTED_CONTEXTS] for row in rows),
    ]
    quotes = (_quote(corpus, *pair, rows, run.settings.radius) for pair in pairs)
    moments = [*run.earlier, run.now]
    vectors = np.array(
        [with_chosen_matrix(run.schedule.vectors(m.tables), matrix).matrix[rows] for m in moments],
        np.float64,
    )
    units = [vectors[:, i] * inverse_lengths(vectors[:, i])[:, None] for i in (0, 1)]
    return Why(
        (corpus.words[rows[0]], corpus.words[rows[1]]),
        contexts,
        list(dict.fromkeys(filter(None, quotes))),
        np.array([moment.cursor / run.schedule.epoch_length for moment in moments]),
        (units[0] * units[1]).sum(axis=1).clip(-1, 1),
    )


def _quote(
    corpus: Corpus, centre: int, context: int, both: Sequence[int], radius: int
) -> Quote | None:
    """The first of the places where the two stand closest in one sentence."""
    at = np.flatnonzero(corpus.tokens == centre).astype(np.int32)
    sentence = corpus.starts.searchsorted(at, side="right")
    first, stop = corpus.starts[sentence - 1], corpus.starts[sentence]
    # A window skips dropped words, so in the text it can reach further than its radius.
    for offset in (sign * gap for gap in range(1, 2 * radius + 1) for sign in (1, -1)):
        inside = np.flatnonzero((first <= at + offset) & (at + offset < stop))
        if len(found := inside[corpus.tokens[at[inside] + offset] == context]):
            i = found[0]
            low = max(first[i], min(at[i], at[i] + offset) - _QUOTE_REACH)
            high = min(stop[i], max(at[i], at[i] + offset) + _QUOTE_REACH + 1)
            rows = corpus.tokens[low:high].tolist()
            centres = tuple(index for index, row in enumerate(rows) if row in both)
            marked = None if context in both else int(at[i] + offset - low)
            return Quote(tuple(corpus.words[row] for row in rows), centres, marked)
    return None


def retrain(run: Snapshot, seeds: int = OTHER_SEEDS, progress: Progress = silent) -> list[Vectors]:
    """The same run up to the same moment, with other seeds."""
    results = []
    for index in range(seeds):
        stretches = tuple(
            replace(s, settings=replace(s.settings, seed=(s.settings.seed + 1 + index) % 2**31))
            for s in run.stretches
        )
        trainer = Trainer(Schedule(run.corpus, stretches), budget=0)
        trainer.train(run.now.cursor, part(progress, index, seeds))
        results.append(trainer.vectors())
    return results


def recurrences(
    asked: Answer, others: Sequence[Vectors], matrix: str, keep_inputs: bool
) -> list[int]:
    """For each word of an answer, how many of the other runs also give it."""
    seen: Counter[str] = Counter()
    for vectors in others:
        chosen = with_chosen_matrix(vectors, matrix)
        seen.update(
            answer(chosen, asked.terms, top=len(asked.words), keep_inputs=keep_inputs).words
        )
    return [seen[word] for word in asked.words]
