"""Time and peak memory of `w2v train` as the text grows, each against the text itself.

    python benchmarks/scale.py CORPUS

Each row is one epoch in a process of its own, reading included. Memory is measured on Linux.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import engine

LINE_WORDS = 17_000_000  # as in text8
# The child reports its own peak, as the one in getrusage starts from its parent's.
W2V = """
import sys
from engine.cli import main
status = main()
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
sys.exit(status)
"""


def train(text, folder):
    """The steps, seconds, peak megabytes and megabytes of θ, for one epoch on a text."""
    (folder / "text.txt").write_text(text, "utf-8")
    command = [sys.executable, "-c", W2V, "train", folder / "text.txt", "--epochs", "1"]
    command += ["-o", folder / "run.w2v", "--dim", "100", "--threads", "2"]
    began = time.perf_counter()
    output = subprocess.check_output(command, stderr=subprocess.DEVNULL)
    seconds = time.perf_counter() - began
    run = engine.load_run(folder / "run.w2v")
    peak = int(output.split()[-1]) * 1024 / 1e6
    theta = 2 * run.vectors.matrix.size * 4 / 1e6  # V and U, at four bytes a number
    return run.steps, seconds, peak, theta


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus.read_text("utf-8")
    one_line = " ".join(islice(cycle(corpus.split()), LINE_WORDS))
    print("| text | words | steps | seconds | peak MB | of which θ |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        start = corpus[:100_000]
        train(start, Path(folder))  # so that no row pays for compiling
        texts = {
            "its start": start,
            "the corpus": corpus,
            "ten times over": corpus * 10,
            "one line": one_line,
        }
        for name, text in texts.items():
            steps, seconds, peak, theta = train(text, Path(folder))
            count = text.count(" ") + text.count("\n")
            if text is one_line:
                count += 1  # no newline follows its last word
            print(f"| {name} | {count:,} | {steps:,} | {seconds:.1f} | {peak:.0f} | {theta:.0f} |")


if __name__ == "__main__":
    main()
