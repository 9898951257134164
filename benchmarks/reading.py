"""Reading and counting a text, beside gensim:  python benchmarks/reading.py CORPUS"""

import argparse
import tracemalloc
from pathlib import Path
from time import perf_counter

from gensim.models import Word2Vec

from engine.text import read_corpus
from engine.text.concordance import concordance


def ours(path: Path) -> int:
    return len(read_corpus([path]).corpus)


def gensim(path: Path) -> int:
    model = Word2Vec(vector_size=1)  # so that making its vectors costs gensim next to nothing
    model.build_vocab(corpus_file=str(path))
    return model.corpus_total_words


def peak_bytes(read, path: Path) -> int:
    tracemalloc.start()
    read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def concordance_ms(corpus, word: str) -> float:
    """The milliseconds to find a word, its strip, and a screenful of its lines."""
    start = perf_counter()
    found = concordance(corpus, word)
    assert found.strip.sum() == len(found)
    assert len(found.distinct_passages) <= len(found)
    for line in range(min(40, len(found))):
        found.aligned(line)
    return 1000 * (perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    arguments = parser.parse_args()
    readers = {"w2v `read_corpus`": ours, "gensim `build_vocab`": gensim}
    seconds = dict.fromkeys(readers.values(), float("inf"))
    words = {}
    for _ in range(arguments.repeats):  # in turn, so that a busy spell slows both
        for read in readers.values():
            start = perf_counter()
            words[read] = read(arguments.corpus)
            seconds[read] = min(seconds[read], perf_counter() - start)
    print(f"{arguments.corpus.name}, {arguments.corpus.stat().st_size / 1e6:.1f} MB\n")
    print("| reader | words | seconds | speed against gensim | peak MB |")
    print("|---|---|---|---|---|")
    for name, read in readers.items():
        ratio = seconds[gensim] / seconds[read]
        peak = peak_bytes(read, arguments.corpus) / 1e6
        print(f"| {name} | {words[read]:,} | {seconds[read]:.2f} | {ratio:.1f}× | {peak:.0f} |")
    print("\nOnly w2v keeps the text; gensim reads the file again for each epoch.")
    corpus = read_corpus([arguments.corpus]).corpus
    for row in (0, 1000, len(corpus.words) - 1):
        word = corpus.words[row]
        count = corpus.counts[row]
        print(f"Concordance of “{word}” ({count:,}): {concordance_ms(corpus, word):.0f} ms")


if __name__ == "__main__":
    main()
