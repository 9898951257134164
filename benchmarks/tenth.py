"""How soon gensim's skip-gram quality can be had, on two threads.

    python benchmarks/tenth.py CORPUS [--sets FOLDER]

The quickest settings that match gensim on the even lines of all three sets are reported on the odd.
"""

import argparse
import tempfile
from itertools import product
from pathlib import Path
from typing import NamedTuple

from scoring import ANALOGIES, SETS, SIMLEX, WORDSIM, scores
from threadpoolctl import threadpool_limits
from training import SAME, ours, theirs

from engine.text import read_corpus

PLAIN = {"subwords": [False], "dim": [64], "epochs": [8, 11, 14], "rate": [0.04]}
PIECES = {"subwords": [True], "dim": [48], "epochs": [5, 8, 12], "rate": [0.04]}
BOTH = {"shared_negatives": [True], "negatives": [10], "subsample": [1e-4, 1e-3]}


class Trial(NamedTuple):
    """How one choice of settings did."""

    shortfall: float  # how far its worst tuning score is behind gensim's, or 0
    seconds: float
    settings: dict
    held_out_scores: list


def half_of(sets, parity, folder):
    """A new folder with the even or the odd lines of each set, under the same headings."""
    folder.mkdir()
    for name in (WORDSIM, SIMLEX, ANALOGIES):
        kept = []
        for number, line in enumerate((sets / name).read_text("utf-8").splitlines()):
            if number % 2 == parity or line.startswith((":", "#")):
                kept.append(line)
        (folder / name).write_text("\n".join(kept), "utf-8")
    return folder


def best_trial(corpus, grid, goals, tuning, held_out):
    """The quickest settings that reach the goals on the tuning sets, or else the closest."""
    trials = []
    for values in product(*grid.values()):
        settings = dict(zip(grid, values, strict=True))
        seconds, vectors = ours(corpus, 2, **settings)
        gaps = [goal - score for goal, score in zip(goals, scores(vectors, tuning), strict=True)]
        trials.append(Trial(max(0, *gaps), seconds, settings, scores(vectors, held_out)))
    return min(trials, key=lambda trial: (trial.shortfall, trial.seconds))


def formatted(values):
    return " ".join(f"{value:.3f}" for value in values)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sets", type=Path, default=SETS)
    options = parser.parse_args()
    threadpool_limits(1)
    corpus = read_corpus([options.corpus]).corpus
    with tempfile.TemporaryDirectory() as folder:
        tuning = half_of(options.sets, 0, Path(folder, "tuning"))
        held_out = half_of(options.sets, 1, Path(folder, "held-out"))

        gensim_seconds, vectors = theirs(options.corpus, 2, SAME["rate"])
        goals = scores(vectors, tuning)
        print(f"gensim: {gensim_seconds:.1f} s,", formatted(scores(vectors, held_out)), flush=True)

        for grid in (PLAIN | BOTH, PIECES | BOTH):
            best = best_trial(corpus, grid, goals, tuning, held_out)
            note = f"(short by {best.shortfall:.3f} in tuning)" if best.shortfall else ""
            print(best.settings, note)
            speed = f"{best.seconds:.1f} s, {gensim_seconds / best.seconds:.1f}×,"
            print(speed, formatted(best.held_out_scores), flush=True)


if __name__ == "__main__":
    main()
