"""How soon gensim's skip-gram quality can be had, on two threads.

    python benchmarks/tenth.py CORPUS [--sets FOLDER]

The quickest settings that match gensim on the even lines of all three sets are reported on the odd.
"""

import argparse
import tempfile
from itertools import product
from pathlib import Path

from scoring import NAMES, SETS, scores
from threadpoolctl import threadpool_limits
from training import SAME, ours, theirs

from engine.text import read_corpus

PLAIN = {"subwords": [False], "dim": [64], "epochs": [8, 11, 14], "rate": [0.04]}
PIECES = {"subwords": [True], "dim": [48], "epochs": [5, 8, 12], "rate": [0.1]}
BOTH = {"shared_negatives": [True], "negatives": [10], "subsample": [1e-4, 1e-3]}


def half_of(sets, first, folder):
    """Every second item, under the same headings."""
    folder.mkdir()
    for name in NAMES:
        lines = enumerate((sets / name).read_text("utf-8").splitlines())
        kept = (line for at, line in lines if at % 2 == first or line.startswith((":", "#")))
        (folder / name).write_text("\n".join(kept), "utf-8")
    return folder


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sets", type=Path, default=SETS)
    options = parser.parse_args()
    threadpool_limits(1)
    corpus = read_corpus([options.corpus]).corpus
    with tempfile.TemporaryDirectory() as folder:
        halves = [half_of(options.sets, first, Path(folder, str(first))) for first in (0, 1)]

        def judged(seconds, vectors):
            return seconds, *(scores(vectors, half) for half in halves)

        peer, wanted, reported = judged(*theirs(options.corpus, 2, SAME["rate"]))
        print(f"gensim: {peer:.1f} s,", *(f"{score:.3f}" for score in reported), flush=True)
        for grid in (PLAIN | BOTH, PIECES | BOTH):
            tried = []
            for values in product(*grid.values()):
                settings = dict(zip(grid, values, strict=True))
                seconds, marks, held_out = judged(*ours(corpus, 2, **settings))
                short = max(0, *(goal - mark for goal, mark in zip(wanted, marks, strict=True)))
                tried.append((short, seconds, settings, held_out))
            short, seconds, settings, held_out = min(tried, key=lambda each: each[:2])
            print(settings, f"(short by {short:.3f} in tuning)" * bool(short))
            speed = f"{seconds:.1f} s, {peer / seconds:.1f}×,"
            print(speed, *(f"{score:.3f}" for score in held_out), flush=True)


if __name__ == "__main__":
    main()
