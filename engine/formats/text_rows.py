"""Lines of text as words and numbers."""

import re
from collections.abc import Iterator

import numpy as np

_ENDS_IN_NUMBER = re.compile(rb"\s-?\d+\.\d+(e[-+]?\d+)?$")


def batches(lines: list[bytes], dimensions: int) -> Iterator[list[bytes]]:
    """The lines that are not blank, few enough at a time that short ones cost little memory."""
    lines = [line for line in lines if line and not line.isspace()]
    step = max(1, min(5000, 200_000 // dimensions))
    return (lines[start : start + step] for start in range(0, len(lines), step))


def parse_rows(
    lines: list[bytes], dimensions: int
) -> tuple[list[bytes | None], np.ndarray, list[int]]:
    """Each line's word (None if unreadable) and vector, and the lines that seem too long."""
    halves = [line.split(None, 1) for line in lines]
    block = _regular([half[-1] for half in halves], dimensions)
    if block is not None and all(len(half) == 2 for half in halves):
        return [half[0] for half in halves], block, []
    words: list[bytes | None] = []
    vectors = {}
    long = []
    for index, line in enumerate(lines):
        fields = line.rsplit(None, dimensions)
        word: bytes | None = fields[0].strip()
        if len(fields) == dimensions and line[:1].isspace():  # the word is itself a space
            word = line[: len(line) - len(line.lstrip()) - 1]
        elif len(fields) <= dimensions:
            word = None
        if word is not None and (vector := _numbers(fields[-dimensions:])):
            vectors[index] = vector
            if _ENDS_IN_NUMBER.search(word):
                long.append(index)
        words.append(word if index in vectors else None)
    return words, _block(vectors, len(lines), dimensions), long


def parse_numbers(lines: list[bytes], dimensions: int) -> tuple[list[bool], np.ndarray]:
    """For lines with no words: which of them could be read, and their vectors."""
    block = _regular(lines, dimensions)
    if block is not None:
        return [True] * len(lines), block
    rows = enumerate(_numbers(line.split()) for line in lines)
    vectors = {index: vector for index, vector in rows if len(vector) == dimensions}
    return [i in vectors for i in range(len(lines))], _block(vectors, len(lines), dimensions)


def _regular(lines: list[bytes], dimensions: int) -> np.ndarray | None:
    """The quick way, for a batch in which every line is just `dimensions` numbers."""
    try:
        block = np.loadtxt(lines, np.float32, comments=None, ndmin=2, encoding="ascii")
    except ValueError:
        return None
    return block if block.shape == (len(lines), dimensions) else None


def _numbers(fields: list[bytes]) -> list[float]:
    try:
        return [float(field.replace(b",", b".")) for field in fields]
    except ValueError:
        return []


def _block(vectors: dict[int, list[float]], rows: int, dimensions: int) -> np.ndarray:
    block = np.zeros((rows, dimensions), np.float32)
    with np.errstate(over="ignore"):
        for index, vector in vectors.items():
            block[index] = vector
    return block
