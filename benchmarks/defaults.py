"""The default settings beside those of release 1, on texts of several sizes.

python benchmarks/defaults.py CORPUS [--texts FOLDER] [--sets FOLDER]
"""

import argparse
from pathlib import Path

import numpy as np
from scoring import DATA, SETS, scores
from threadpoolctl import threadpool_limits

from engine.analysis.evaluation import evaluate
from engine.models.defaults import choose
from engine.text import corpus_from_text, read_corpus
from engine.training.trainer import Trainer


def both(corpus):
    """A finished run with release 1's defaults, and one with today's."""
    earlier = {"dim": 50 if len(corpus) < 1_000_000 else 100, "rate": 0.05}
    earlier["epochs"] = min(200, max(5, round(2_500_000 / len(corpus))))
    for wanted in (earlier, {}):
        trainer = Trainer.start(corpus, choose(corpus, **wanted), budget=0)
        trainer.prepare()
        trainer.train()
        yield trainer


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--texts", type=Path, default=DATA / "texts")
    parser.add_argument("--sets", type=Path, default=SETS)
    options = parser.parse_args()
    threadpool_limits(1)
    lines = options.corpus.read_text("utf-8").splitlines()
    parts = {"every fifth line": [lines[at::5] for at in range(5)], "the corpus": [lines]}
    print("| release 1 → today | seconds | WordSim-353 | SimLex-999 | analogies |")
    print("|---|---|---|---|---|")
    for name, texts in parts.items():
        runs = (both(corpus_from_text(text, name)) for text in texts)
        marks = [[[t.seconds, *scores(t.vectors(), options.sets)] for t in two] for two in runs]
        cells = (f"{old:.3f} → {new:.3f}" for old, new in np.mean(marks, axis=0).T)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    books = {"pride-and-prejudice.txt": "wordsim353.tsv", "xiyouji.txt": "zh-wordsim-297.txt"}
    for book, pairs in books.items():
        old, new = both(read_corpus([options.texts / book]).corpus)
        marks = (evaluate(t.vectors(), options.sets / pairs).total for t in (old, new))
        cells = " → ".join(f"{mark.value:.3f}" for mark in marks)
        print(f"| {book} | {old.seconds:.1f} → {new.seconds:.1f} | {cells} | | |", flush=True)


if __name__ == "__main__":
    main()
