"""Scoring vectors on word-pair and analogy sets, by gensim's definitions."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from engine.analysis.evaluation_sets import SetItem, read_set
from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.libraries import library
from engine.base.progress import Progress, silent
from engine.vectors.table import WordVectors, units

_WORD_BLOCK = 2048  # a block of scores stays in the processor's cache
_QUESTION_BLOCK = 512


@dataclass(frozen=True)
class Score:
    """The result on a set, or on one section of it."""

    name: str  # of the section
    items: int
    covered: int  # the items whose words are all known; the others are skipped
    value: float | None  # Spearman's ρ, or the share answered correctly; None if undefined
    correct: int | None = None  # analogies only

    @property
    def coverage(self) -> float:
        return self.covered / self.items


@dataclass(frozen=True)
class Evaluation:
    """The results on one file."""

    kind: Literal["pairs", "analogies"]
    total: Score
    sections: tuple[Score, ...]  # empty if the file has none
    notices: tuple[str, ...]


def evaluate(
    vectors: WordVectors, path: str | Path, progress: Progress = silent, top: int = 300_000
) -> Evaluation:
    """Score the first `top` words, without regard to case, on the set in a file."""
    progress(0)
    items, notices = read_set(Path(path))
    usable = vectors.scales[:top] > 0
    spellings = {
        word: [r for r in vectors.lexicon.spellings(word) if r < len(usable) and usable[r]]
        for word in {word for item in items for word in item.words}
    }
    covered = [item for item in items if all(spellings[word] for word in item.words)]
    rows = [[spellings[word] for word in item.words] for item in covered]
    pairs = len(items[0].words) == 2
    results = _cosines(vectors, rows) if pairs else _correct(vectors, rows, usable, progress)
    every: dict[str, int] = {}
    known: dict[str, list[int]] = {}
    for item in items:
        every[item.section] = every.get(item.section, 0) + 1
    for index, item in enumerate(covered):
        known.setdefault(item.section, []).append(index)

    def score(name: str, count: int, chosen: list[int]) -> Score:
        if pairs:
            rho = _spearman([covered[index] for index in chosen], results[chosen])
            return Score(name, count, len(chosen), rho)
        correct = int(results[chosen].sum())
        return Score(name, count, len(chosen), correct / len(chosen) if chosen else None, correct)

    total = score(tr("Total"), len(items), list(range(len(covered))))
    if not covered:
        message = tr(
            "Every item of {name} has a word that these vectors lack, so there is no score. "
            "Choose a set in their language, or train on more text."
        )
        raise UserError(message.format(name=Path(path).name))
    if total.value is None:
        notices.append(tr("Too few different pairs are covered to give a correlation."))
    sections = [score(name, count, known.get(name, [])) for name, count in every.items()]
    progress(1)
    return Evaluation(
        "pairs" if pairs else "analogies",
        total,
        tuple(sections) if any(every) else (),
        tuple(notices),
    )


def _column(vectors: WordVectors, items: list[list[list[int]]], place: int) -> np.ndarray:
    """Unit vectors for one word of every item. Its commonest spelling stands for a word."""
    return units(vectors, [item[place][0] for item in items])


def _cosines(vectors: WordVectors, pairs: list[list[list[int]]]) -> np.ndarray:
    # Rounded, so that pairs such as "tiger tiger" tie at 1.
    return (_column(vectors, pairs, 0) * _column(vectors, pairs, 1)).sum(axis=1).round(12)


def _spearman(items: list[SetItem], cosines: np.ndarray) -> float | None:
    ratings = [item.score for item in items]
    if len(set(ratings)) < 2 or len(set(cosines)) < 2:
        return None
    return float(library("scipy.stats").spearmanr(ratings, cosines).statistic)


def _correct(
    vectors: WordVectors, questions: list[list[list[int]]], usable: np.ndarray, progress: Progress
) -> np.ndarray:
    """Whether d is nearest to b − a + c, once every spelling of a, b and c is left out."""
    if not questions:
        return np.zeros(0, bool)
    a, b, c = (_column(vectors, questions, place).astype(np.float32) for place in range(3))
    targets = b - a + c
    barred = np.array([(i, r) for i, q in enumerate(questions) for word in q[:3] for r in word])
    best = np.full(len(questions), -np.inf, np.float32)
    answers = np.full(len(questions), -1)
    for start in range(0, len(usable), _WORD_BLOCK):
        progress(start / len(usable))
        rows = start + np.flatnonzero(usable[start : start + _WORD_BLOCK])
        if not len(rows):
            continue
        unit = (vectors.matrix[rows] * vectors.scales[rows, None]).astype(np.float32).T
        asked, inputs = barred[(barred[:, 1] >= rows[0]) & (barred[:, 1] <= rows[-1])].T
        columns = rows.searchsorted(inputs)
        for first in range(0, len(questions), _QUESTION_BLOCK):
            scores = targets[first : first + _QUESTION_BLOCK] @ unit
            here = slice(*asked.searchsorted([first, first + _QUESTION_BLOCK]))
            scores[asked[here] - first, columns[here]] = -np.inf
            winners = scores.argmax(axis=1)
            highest = scores[np.arange(len(scores)), winners]
            better = np.flatnonzero(highest > best[first : first + _QUESTION_BLOCK])
            best[first + better] = highest[better]
            answers[first + better] = rows[winners[better]]
    return np.array([row in q[3] for row, q in zip(answers.tolist(), questions, strict=True)])
