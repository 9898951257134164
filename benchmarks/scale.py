"""Time and peak memory of `w2v train` as the text grows, each against the text itself.

    python benchmarks/scale.py CORPUS

Each row is one epoch in a process of its own, reading included. Memory is measured on Linux.
"""

import argparse
import subprocess
import sys
import tempfile
import time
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
    (folder / "text.txt").write_text(text, "utf-8")
    command = [sys.executable, "-c", W2V, "train", folder / "text.txt", "--epochs", "1"]
    command += ["-o", folder / "run.w2v", "--dim", "100", "--threads", "2"]
    began = time.perf_counter()
    output = subprocess.check_output(command, stderr=subprocess.DEVNULL)
    seconds = time.perf_counter() - began
    run = engine.load_run(folder / "run.w2v")
    theta = 2 * run.vectors.matrix.size * 4 / 1e6
    return run.steps, seconds, int(output.split()[-1]) * 1024 / 1e6, theta


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    text = parser.parse_args().corpus.read_text("utf-8")
    words = text.split()
    line = " ".join((words * (1 + LINE_WORDS // len(words)))[:LINE_WORDS])
    print("| text | words | steps | seconds | peak MB | of which θ |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        start = text[:100_000]
        train(start, Path(folder))  # so that no row pays for compiling
        texts = {"its start": start, "the corpus": text, "ten times over": text * 10}
        for name, each in (texts | {"one line": line}).items():
            steps, seconds, peak, theta = train(each, Path(folder))
            count = each.count(" ") + each.count("\n") + (each is line)
            print(f"| {name} | {count:,} | {steps:,} | {seconds:.1f} | {peak:.0f} | {theta:.0f} |")


if __name__ == "__main__":
    main()
