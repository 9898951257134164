"""What lanes cost in quality, and how near they come to the speed of the machine's memory.

python benchmarks/lanes.py CORPUS [--sets FOLDER]
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from scoring import SETS, scores
from threadpoolctl import threadpool_limits
from training import SAME, ours

from engine.models.compiled.compiling import njit
from engine.models.compiled.simd import LANES, cache_lines, load, prefetch, store
from engine.models.defaults import choose
from engine.text import read_corpus
from engine.training.trainer import Trainer

THREADS = 2
SEEDS = (1, 2, 3)
LINES = cache_lines(SAME["dim"])
ROW_BYTES = 4 * LANES * len(LINES)
KINDS = {
    "skip-gram": {},
    "CBOW": {"model": "cbow"},
    "tree": {"objective": "tree"},
    "subwords": {"subwords": True},
}


def quality(corpus, sets):
    print("| lanes | seconds | WordSim-353 | SimLex-999 | analogies |")
    print("|---|---|---|---|---|")
    for lanes in (1, 2, 4, 8):
        runs = (ours(corpus, lanes, seed=seed) for seed in SEEDS)
        seconds, *means = np.mean([[took, *scores(v, sets)] for took, v in runs], axis=0)
        cells = " | ".join(f"{mean:.3f}" for mean in means)
        print(f"| {lanes} | {seconds:.1f} | {cells} |", flush=True)


@njit(nogil=True)
def rewrite(table, offsets, lines):
    """Read and write some rows, with next to no arithmetic."""
    for at in range(len(offsets) - 16):
        prefetch(table, offsets[at + 16], lines)
        store(table, offsets[at], load(table, offsets[at], lines) + 1.0)


def rows_in_steps(trainer):
    """The rows of θ that a sample of the steps move, in order, and how many steps those are."""
    model = trainer.model
    windows = trainer.schedule.steps(0, 150_000).window
    rows = []
    for step in range(50_000):
        changes = model.explain(trainer.tables, windows(step)).changes
        rows += [changes["V"].rows, changes["U"].rows + len(trainer.tables["V"])]
    return np.concatenate(rows), len(rows) // 2


def bytes_a_second(rows):
    """What this machine can move, if each thread does nothing but rewrite these rows."""
    offsets = np.tile(rows, 20) * (ROW_BYTES // 4)
    size = offsets.max() + ROW_BYTES
    tables = [np.ones(size + LANES, np.float32) for _ in range(THREADS)]
    tables = [table[-table.ctypes.data % 64 // 4 :] for table in tables]  # on a cache line
    rewrite(tables[0], offsets[:99], LINES)
    began = time.perf_counter()
    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(lambda table: rewrite(table, offsets, LINES), tables))
    return THREADS * len(offsets) * 2 * ROW_BYTES / (time.perf_counter() - began)


def traffic(corpus):
    print("\n| | rows a step | GB a second, read and written | the same rows, with no training |")
    print("|---|---|---|---|")
    for name, kind in KINDS.items():
        settings = choose(corpus, threads=THREADS, dim=SAME["dim"], epochs=1, **kind)
        trainer = Trainer.start(corpus, settings, budget=0)
        rows, steps = rows_in_steps(trainer)
        trainer.prepare()
        trainer.train()
        per_step = len(rows) / steps
        moved = trainer.steps * per_step * 2 * ROW_BYTES / trainer.seconds
        most = bytes_a_second(rows)
        print(f"| {name} | {per_step:.0f} | {moved / 1e9:.0f} | {most / 1e9:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sets", type=Path, default=SETS)
    options = parser.parse_args()
    threadpool_limits(1)
    corpus = read_corpus([options.corpus]).corpus
    quality(corpus, options.sets)
    traffic(corpus)


if __name__ == "__main__":
    main()
