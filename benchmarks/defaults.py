"""What the default settings score, on texts of several sizes.

python benchmarks/defaults.py CORPUS [--texts FOLDER] [--sets FOLDER]
"""

import argparse
from pathlib import Path

import numpy as np
from scoring import DATA, SETS, scores
from threadpoolctl import threadpool_limits

from engine.analysis.evaluation import evaluate
from engine.text import corpus_from_text, read_corpus
from engine.training.starting import start_run


def trained(corpus):
    """A trainer that has run to its end with the default settings."""
    trainer, _ = start_run(corpus, {})
    trainer.prepare()
    trainer.train()
    return trainer


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--texts", type=Path, default=DATA / "texts")
    parser.add_argument("--sets", type=Path, default=SETS)
    options = parser.parse_args()
    threadpool_limits(1)
    lines = options.corpus.read_text("utf-8").splitlines()
    fifths = [lines[start::5] for start in range(5)]
    parts = {"every fifth line": fifths, "the corpus": [lines]}
    print("| | seconds | word pairs | SimLex-999 | analogies |")
    print("|---|---|---|---|---|")
    for name, texts in parts.items():
        runs = (trained(corpus_from_text(text, name)) for text in texts)
        results = [[run.seconds, *scores(run.vectors(), options.sets)] for run in runs]
        cells = " | ".join(f"{mean:.3f}" for mean in np.mean(results, axis=0))
        print(f"| {name} | {cells} |", flush=True)
    books = {"pride-and-prejudice.txt": "wordsim353.tsv", "xiyouji.txt": "zh-wordsim-297.txt"}
    for book, pairs in books.items():
        run = trained(read_corpus([options.texts / book]).corpus)
        score = evaluate(run.vectors(), options.sets / pairs).total.value
        print(f"| {book} | {run.seconds:.1f} | {score:.3f} | | |", flush=True)


if __name__ == "__main__":
    main()
