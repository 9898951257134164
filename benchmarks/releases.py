"""This checkout beside an earlier release: the same results to the bit, and at what speed.

    git worktree add ../earlier 4cc4389
    python benchmarks/releases.py ../earlier CORPUS BOOK

Only the public API is used. The two take turns, each in a process of its own.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

EVERY_SETTING = {
    **{"objective": "negative", "radius": 5, "dim": 50, "epochs": 3, "rate": 0.05, "negatives": 5},
    **{"shared_negatives": False, "negatives_outside": False, "min_count": 5, "subsample": 1e-3},
    **{"vary_radius": True, "decay": True, "start_v": "random", "start_u": "zero", "seed": 3},
    **{"threads": 1, "backend": "compiled"},
}
PROGRAM = """
import hashlib, json, sys, time, engine
path, steps, settings = json.loads(sys.argv[1])
run = engine.train(path, steps=1, **settings)
began = time.perf_counter()
run.train(steps)
seconds = time.perf_counter() - began
print(json.dumps([hashlib.sha256(run.vectors.matrix.tobytes()).hexdigest(), run.loss, seconds]))
"""


def train(checkout, *job):
    environment = os.environ | {"PYTHONPATH": str(checkout), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", PROGRAM, json.dumps(job)]
    return json.loads(subprocess.check_output(command, cwd=checkout, env=environment))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("earlier", "corpus", "book"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    cases = {
        "corpus": (options.corpus, None, {"dim": 100, "epochs": 1}),
        "corpus, shared negatives": (options.corpus, None, {"dim": 100, "shared_negatives": True}),
        "book, negatives outside": (options.book, None, {"negatives_outside": True, "epochs": 20}),
        "book, softmax": (options.book, None, {"objective": "softmax", "epochs": 1}),
        "book, NumPy": (options.book, 20_000, {"backend": "numpy", "start_u": "random"}),
        "book, NumPy softmax": (options.book, 3000, {"backend": "numpy", "objective": "softmax"}),
    }
    checkouts = (options.earlier, Path(__file__).resolve().parents[1])
    alike = True
    print("| | the same to the bit | earlier time ÷ this |\n|---|---|---|")
    for name, (path, steps, changes) in cases.items():
        job = str(path), steps, EVERY_SETTING | changes
        rounds = [[train(each, *job) for each in checkouts] for _ in range(options.rounds)]
        same = all(earlier[:2] == this[:2] for earlier, this in rounds)
        ratio = statistics.median(earlier[2] / this[2] for earlier, this in rounds)
        print(f"| {name} | {'yes' if same else 'NO'} | {ratio:.2f} |", flush=True)
        alike &= same
    sys.exit(not alike)


if __name__ == "__main__":
    main()
