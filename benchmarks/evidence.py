"""Whether the evidence holds on real text: removals, repeats, intervals and shifts.

    python benchmarks/evidence.py CORPUS [--texts FOLDER] [--only NAME]

Every run has the default settings. The folder holds the three books that are named below.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from scoring import DATA
from threadpoolctl import threadpool_limits

import engine
from engine.analysis.evidence import pair_in, trace
from engine.analysis.model_comparison import shared_neighbours
from engine.analysis.removal import SEEDS, cosines_without, fifths
from engine.analysis.shift import STANDS_OUT, Subcorpus, find_shifts
from engine.models.defaults import choose
from engine.text import read_corpus
from engine.text.dealing import rearranged, recounted
from engine.training.trainer import Trainer

AUSTEN = "pride-and-prejudice.txt"
SHERLOCK = "sherlock.txt"
JOURNEY = "xiyouji.txt"
PAIRS = {
    AUSTEN: "ball-dance wickham-regiment letter-read father-mother walk-park "
    "marriage-fortune carriage-horses pride-vanity",
    JOURNEY: "八戒-沙僧 行者-大圣 师父-长老 菩萨-观音 妖精-妖怪 铁棒-金箍棒 国王-陛下 龙王-东海",
}


def removals(options):
    print("| mean cosine, without | nothing | top fifth | random | bottom fifth | Why ÷ training |")
    print("|---|---|---|---|---|---|")
    for book, pairs in PAIRS.items():
        corpus = read_corpus([options.texts / book]).corpus
        rng = np.random.default_rng(0)
        trainer = Trainer.start(corpus, choose(corpus), budget=0)
        trainer.train()
        run = trainer.snapshot()
        rows = []
        seconds = []
        for pair in pairs.split():
            began = time.perf_counter()
            account = trace(run, *pair_in(run, *pair.split("-")))
            seconds.append(time.perf_counter() - began)
            own, count = fifths(account)
            sets = own[:0], own[:count], rng.choice(own, count, replace=False), own[-count:]
            cosines = cosines_without(account, [each for each in sets for _ in range(SEEDS)])
            rows.append(cosines.reshape(len(sets), SEEDS).mean(axis=1))
        cells = " | ".join(f"{mean:.3f}" for mean in np.mean(rows, axis=0))
        print(f"| {book} | {cells} | {np.median(seconds) / trainer.seconds:.2f} |", flush=True)


def repeats(options):
    for count in (1, 3, 5):
        runs = [engine.train(options.texts / AUSTEN, seed=seed, repeats=count) for seed in (1, 2)]
        shared = shared_neighbours(*(run.vectors._table for run in runs))
        print(f"Two runs of {count} repeats share {shared:.2f} of their ten nearest words.")


def intervals(options):
    """How often a run with other seeds lands in a 90% interval."""
    for book in (SHERLOCK, AUSTEN):
        for resample in (False, True):
            ours, theirs = (
                engine.train(options.texts / book, seed=seed, repeats=5, resample=resample).vectors
                for seed in (1, 2)
            )
            rng = np.random.default_rng(0)
            held = {"cosines": [], "axes": [], "WEAT": []}
            common = np.array(ours.words[:800])
            for _ in range(500):
                a, b = rng.choice(common, 2, replace=False).tolist()
                low, high = ours.interval(a, b)
                held["cosines"].append(low <= theirs.similarity(a, b) <= high)
                lists = rng.choice(common, (4, 5), replace=False).tolist()
                first, second = (
                    engine.axis(v, *lists[:2], lists[2][:1])[0] for v in (ours, theirs)
                )
                held["axes"].append(first.low <= second.position <= first.high)
                first, second = (engine.weat(v, *lists) for v in (ours, theirs))
                held["WEAT"].append(first.low <= second.effect_size <= first.high)
            shares = ", ".join(f"{name} {np.mean(each):.0%}" for name, each in held.items())
            print(f"{book}, {'resampled' if resample else 'seeds alone'}: {shares}", flush=True)


def shifts(options):
    """750,000 words are dealt at random. Five words then take each other's places on one side."""
    corpus = read_corpus([options.corpus]).corpus
    for trial in range(5):
        rng = np.random.default_rng(trial)
        order = rng.permutation(len(corpus.passages))
        taken = order[: np.diff(corpus.passages.starts)[order].cumsum().searchsorted(750_000)]
        a, b = (recounted(rearranged(corpus, np.sort(taken[side::2]))) for side in (0, 1))
        null = find_shifts(Subcorpus.whole(a), Subcorpus.whole(b), {})
        planted = rng.choice(np.flatnonzero((b.counts >= 40) & (b.counts <= 400)), 5, False)
        words = np.array(b.words, object)
        words[planted] = words[np.roll(planted, 1)]
        swapped = replace(b, words=tuple(words))
        top = find_shifts(Subcorpus.whole(a), Subcorpus.whole(swapped), {}).words[:10]
        found = sum(word in top for word in words[planted])
        false = null.z > STANDS_OUT
        print(
            f"{found} of the 5 planted words are in the top ten. With none planted, "
            f"{false.sum()} of {len(false):,} have z > 4 ({false.mean():.2%}).",
            flush=True,
        )


def main():
    parts = {part.__name__: part for part in (removals, repeats, intervals, shifts)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--texts", type=Path, default=DATA / "texts")
    parser.add_argument("--only", choices=list(parts))
    options = parser.parse_args()
    threadpool_limits(1)
    for name in [options.only] if options.only else parts:
        parts[name](options)


if __name__ == "__main__":
    main()
