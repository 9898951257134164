"""A test of an account: train again without the passages that it names, and see the cosine fall."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.analysis.evidence import PassageShares
from engine.base.errors import UserError
from engine.base.i18n import Count, tr
from engine.base.parallel import in_parallel
from engine.base.progress import Progress, silent
from engine.training.history import Snapshot
from engine.training.repeats import RerunPlan, cores_for, seconds_for_repeats

SEEDS = 2  # for each result
_SEED_BY = 500_009  # none of the run's own repeats has such a seed


@dataclass(frozen=True)
class Removal:
    """The mean cosine of runs with other seeds."""

    removed: int  # passages: a fifth of those that hold the first word
    whole: float
    without_top: float
    without_random: float

    @property
    def verdict(self) -> str:
        """The gap between the two controls shows how far chance alone moves the cosine."""
        if self.without_random - self.without_top > max(
            0.01, abs(self.whole - self.without_random)
        ):
            return tr("These passages do carry it.")
        return tr("These passages matter little more than others.")

    def __str__(self) -> str:
        text = tr(
            "Trained again with other seeds, the cosine is {whole:.3f}. Without the top "
            "{removed:passage|passages} it is {without_top:.3f}, and without as many at random "
            "{without_random:.3f}."
        )
        return text.format(**vars(self) | {"removed": Count(self.removed)})


def fifths(account: PassageShares) -> tuple[np.ndarray, int]:
    """The passages that hold the first word, largest share first, and a fifth of their number."""
    own = account.passages[account.holding(0)]
    if len(own) < 2:
        message = tr("“{word}” was trained in fewer than two passages, so none can be left out.")
        raise UserError(message.format(word=account.words[0]))
    return own, max(1, round(len(own) / 5))


def seconds_for_removal(run: Snapshot) -> float:
    return seconds_for_repeats(run, 3 * SEEDS)


def removal(account: PassageShares, progress: Progress = silent) -> Removal:
    (own, count) = fifths(account)
    rng = np.random.default_rng(account.run.settings.seed)
    random = [rng.choice(own, count, replace=False) for _ in range(SEEDS)]
    cosines = cosines_without(
        account, [*[own[:0]] * SEEDS, *[own[:count]] * SEEDS, *random], progress
    )
    return Removal(count, *cosines.reshape(3, SEEDS).mean(axis=1).tolist())


def cosines_without(
    account: PassageShares, removals: Sequence[np.ndarray], progress: Progress = silent
) -> np.ndarray:
    """A run for each set of passages to leave out. They take `SEEDS` seeds in turn."""
    run = account.run

    def cosine(index: int, report: Progress) -> float:
        kept = np.delete(np.arange(len(run.corpus.passages)), removals[index])
        rerun = RerunPlan.of(run.schedule, _SEED_BY + index % SEEDS, kept)
        return rerun.schedule.vectors(rerun.train(run.now.cursor, report)).similarity(
            *account.words
        )

    works = [partial(cosine, index) for index in range(len(removals))]
    return np.array(in_parallel(works, progress, cores_for(run.settings)))
