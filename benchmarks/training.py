"""Training speed and quality, beside gensim in the same run.

    python benchmarks/training.py CORPUS [--sets FOLDER]

The corpus has a sentence a line. Times are of training alone: no reading and no compiling.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from scoring import SETS, scores
from threadpoolctl import threadpool_limits

from engine.models.defaults import choose
from engine.text import corpus_from_text, read_corpus
from engine.training.trainer import Trainer
from engine.vectors.table import WordVectors

# The settings that both sides train with.
SAME = {
    "dim": 100,
    "radius": 5,
    "negatives": 5,
    "min_count": 5,
    "subsample": 1e-3,
    "rate": 0.025,
    "epochs": 5,
}


def theirs(path, threads, rate):
    """The seconds that gensim takes to train, and its vectors."""
    model = Word2Vec(
        sg=1,
        vector_size=SAME["dim"],
        window=SAME["radius"],
        negative=SAME["negatives"],
        min_count=SAME["min_count"],
        sample=SAME["subsample"],
        alpha=rate,
        workers=threads,
    )
    model.build_vocab(corpus_file=str(path))
    began = time.perf_counter()
    model.train(corpus_file=str(path), total_words=model.corpus_total_words, epochs=SAME["epochs"])
    return time.perf_counter() - began, WordVectors(model.wv.index_to_key, model.wv.vectors)


def ours(corpus, threads, **changes):
    """The seconds that the engine takes to train, and its vectors."""
    settings = choose(corpus, threads=threads, **(SAME | changes))
    trainer = Trainer.start(corpus, settings, budget=0)
    trainer.prepare()
    began = time.perf_counter()
    trainer.train()
    return time.perf_counter() - began, trainer.vectors()


def softmax():
    """Times the full softmax against a short float32 NumPy loop, whose windows are ready made."""
    rng = np.random.default_rng(0)
    text = " ".join(f"w{word}" for word in rng.permutation(np.arange(10_000) % 2500))
    corpus = corpus_from_text(text, "random")
    wanted = {"objective": "softmax", "dim": 50, "epochs": 1, "min_count": 1, "subsample": 0.0}
    trainer = Trainer.start(corpus, choose(corpus, **wanted), budget=0)
    span = trainer.schedule.steps(0, trainer.end)
    windows = [span.window(number) for number in range(len(span))]
    V = trainer.tables["V"].copy()
    U = trainer.tables["U"].copy()
    began = time.perf_counter()
    for window in windows:
        v = V[window.centre].copy()
        z = U @ v
        error = np.exp(z - z.max())
        error *= len(window.outside) / error.sum()
        np.subtract.at(error, window.outside, 1)
        error *= window.rate
        V[window.centre] -= error @ U
        U -= np.outer(error, v)
    plain = time.perf_counter() - began
    trainer.train()
    assert np.allclose(trainer.tables["V"], V, atol=1e-4), "the two loops must take the same steps"
    speeds = f"{len(span) / trainer.seconds:,.0f} steps a second, {plain / trainer.seconds:.1f}×"
    print(f"\nSoftmax, 2,500 words, d 50: {speeds} a plain NumPy loop.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sets", type=Path, default=SETS, help="holds the three evaluation sets")
    options = parser.parse_args()
    threadpool_limits(1)
    corpus = read_corpus([options.corpus]).corpus
    print("| | threads | seconds | gensim's time ÷ this | WordSim-353 | SimLex-999 | analogies |")
    print("|---|---|---|---|---|---|---|")

    def report(name, threads, result, peer=None):
        """Prints a row and returns its seconds. `peer` is gensim's seconds."""
        seconds, vectors = result
        cells = [name, threads, f"{seconds:.1f}", f"{(peer or seconds) / seconds:.1f}"]
        cells += [f"{score:.3f}" for score in scores(vectors, options.sets)]
        print("|", " | ".join(map(str, cells)), "|", flush=True)
        return seconds

    for threads in (1, 2):
        peer = report("gensim", threads, theirs(options.corpus, threads, SAME["rate"]))
        report("the same objective", threads, ours(corpus, threads), peer)
        report("shared negatives", threads, ours(corpus, threads, shared_negatives=True), peer)
    # On two threads gensim lowers α through only half of each epoch, so its mean α is a tenth
    # higher.
    report("the same objective, at gensim's mean α", 2, ours(corpus, 2, rate=0.0275), peer)
    softmax()


if __name__ == "__main__":
    main()
