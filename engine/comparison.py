"""Two runs on one measure: cross-entropy on a fixed sample of pairs."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from engine import model
from engine.errors import UserError
from engine.history import Checkpoint, Snapshot, stretch_at
from engine.i18n import tr
from engine.losses import LossLog, smoothing_span
from engine.progress import Progress, part, silent
from engine.query import Answer, ask
from engine.sampling import noise_distribution
from engine.schedule import Schedule
from engine.settings import Settings
from engine.trainer import initialise
from engine.vectors import find, lexicon
from engine.watch.step import highest

SAMPLE_WINDOWS = 300
_SCORES_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Side:
    """What the Compare tab shows of one run. Curves are (epochs, values)."""

    run: Snapshot
    loss: tuple[np.ndarray, np.ndarray]
    common: tuple[np.ndarray, np.ndarray]  # leaves out the moments for which it is withheld
    approximate: bool
    withheld: bool
    likeliest: list[tuple[str, float]]  # ŷ beside the chosen word; empty where it is withheld
    nearest: Answer | str  # or why there is no answer


def log_predictions(run: Snapshot, moment: Checkpoint, centres: np.ndarray) -> np.ndarray | None:
    """log ŷ, a row for each centre word.

    At its optimum, negative sampling has u·v = log P(o | c) − log P_noise(o) − log K, so adding
    log P_noise and renormalising approximates ŷ. That fails if the noise depends on the window.
    """
    settings = _settings_before(run, moment)
    scores = (moment.V[centres] @ moment.U.T).astype(np.float64)
    if settings.softmax:
        return model.log_softmax(scores)
    if settings.negatives_outside:
        return None
    return model.log_softmax(
        scores + np.log(noise_distribution(run.corpus.counts[: len(moment.U)]))
    )


def _settings_before(run: Snapshot, moment: Checkpoint) -> Settings:
    return stretch_at(run.stretches, max(0, moment.cursor - 1)).settings


def sample_pairs(run: Snapshot) -> list[tuple[str, str]]:
    """The pairs of windows spread over the first epoch; in a short text, of every window."""
    schedule, size, words = (
        Schedule(run.corpus, run.stretches[:1]),
        len(run.corpus),
        run.corpus.words,
    )
    cursors = np.unique(np.linspace(0, size - 1, SAMPLE_WINDOWS).astype(int))
    windows = {w.cursor: w for c in cursors if (w := schedule.next_window(int(c))) is not None}
    first_epoch = [w for w in windows.values() if w.cursor < size] or windows.values()
    return [(words[w.centre], words[row]) for w in first_epoch for row in w.outside]


class Comparer:
    """Measures other runs against a kept one, and remembers what it has measured."""

    def __init__(self, kept: Snapshot) -> None:
        self.kept = kept
        self.pairs: list[tuple[str, str]] = []  # those of the sample that both runs know
        self._sample: list[tuple[str, str]] = []
        self._measured: WeakKeyDictionary[Checkpoint, float | None] = WeakKeyDictionary()

    def compare(self, other: Snapshot, word: str, progress: Progress = silent) -> list[Side]:
        self._sample = self._sample or sample_pairs(self.kept)
        row = lexicon(other.vectors).row
        pairs = [pair for pair in self._sample if None not in map(row, pair)]
        if pairs != self.pairs:
            self.pairs, self._measured = pairs, WeakKeyDictionary()
        runs = self.kept, other
        return [self._side(run, word, part(progress, i, 2)) for i, run in enumerate(runs)]

    def _side(self, run: Snapshot, word: str, progress: Progress) -> Side:
        size = len(run.corpus)
        start = Checkpoint(0, 0, 0.0, np.empty_like(run.now.theta), LossLog.empty(1))
        initialise(start.theta, run.stretches[0].settings)
        moments = [start, *run.earlier, run.now] if self.pairs else []
        rows = np.array([[find(run.vectors, word) for word in pair] for pair in self.pairs])
        points = []
        for index, moment in enumerate(moments):
            if moment not in self._measured:
                report = part(progress, index, len(moments))
                self._measured[moment] = _cross_entropy(run, moment, rows, report)
            if (value := self._measured[moment]) is not None:
                points.append((moment.cursor / size, value))
        span = smoothing_span(size, run.end)
        cursors, _, smoothed = run.now.log.curve(run.now.cursor, span)
        epochs, values = np.reshape(points, (-1, 2)).T
        sampled = [s.settings for s in run.stretches if not s.settings.softmax]
        withheld = any(settings.negatives_outside for settings in sampled)
        try:
            nearest: Answer | str = ask(run.vectors, word)
            likeliest = _likeliest(run, find(run.vectors, word))
        except UserError as error:
            nearest, likeliest = str(error) if word.strip() else tr("Type a word."), []
        curves = (cursors / size, smoothed), (epochs, values)
        return Side(run, *curves, bool(sampled), withheld, likeliest, nearest)


def _likeliest(run: Snapshot, centre: int) -> list[tuple[str, float]]:
    log_y_hat = log_predictions(run, run.now, np.array([centre]))
    if log_y_hat is None:
        return []
    rows = highest(log_y_hat[0], 10)
    return [(run.corpus.words[row], float(np.exp(log_y_hat[0, row]))) for row in rows]


def _cross_entropy(
    run: Snapshot, moment: Checkpoint, pairs: np.ndarray, progress: Progress
) -> float | None:
    centres, line = np.unique(pairs[:, 0], return_inverse=True)
    total, block = 0.0, max(1, _SCORES_AT_ONCE // len(moment.U))
    for first in range(0, len(centres), block):
        progress(first / len(centres))
        log_y_hat = log_predictions(run, moment, centres[first : first + block])
        if log_y_hat is None:
            return None
        here = (first <= line) & (line < first + block)
        total -= log_y_hat[line[here] - first, pairs[here, 1]].sum()
    return float(total / len(pairs))
