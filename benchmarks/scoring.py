"""What several benchmarks measure."""

from pathlib import Path

from engine.analysis.evaluation import evaluate

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SETS = DATA / "benchmarks"
NAMES = "wordsim353.tsv", "simlex999.txt", "questions-words.txt"


def scores(vectors, sets):
    """WordSim-353, SimLex-999, and the analogies among the 30,000 commonest words."""
    pairs = [evaluate(vectors, sets / name) for name in NAMES[:2]]
    analogies = evaluate(vectors, sets / NAMES[2], top=30_000)
    return [result.total.value for result in (*pairs, analogies)]


def peak_megabytes():
    """Of this process. The peak in getrusage would start from its parent's."""
    status = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6
