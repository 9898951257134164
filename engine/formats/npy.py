"""A NumPy matrix with a list of words, or a CS224n checkpoint with the assignment's sentences."""

import io
import re
from collections import Counter
from pathlib import Path
from tokenize import TokenError

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress
from engine.formats import source
from engine.formats.collector import Collector, refuse_past_limits
from engine.formats.format import Format, Layout, ReadRequest, WordsNeeded
from engine.formats.head import Head
from engine.formats.projector import read_labels
from engine.text.decoding import read_text
from engine.vectors.table import WordVectors

_SENTENCES = "datasetSentences.txt"


def _knows(head: Head) -> Layout | None:
    return Layout() if head.data.startswith(b"\x93NUMPY") else None


def _read(request: ReadRequest) -> WordVectors:
    matrix = _read_matrix(request.path, request.progress)
    name = request.path.name
    if request.words is None:
        message = tr(
            "{name} holds numbers but no words. Choose a file with a word for each row or, for a "
            "CS224n checkpoint, the assignment's datasetSentences.txt."
        )
        raise WordsNeeded(message.format(name=name))
    labels, notices = read_labels(request.words, len(matrix))
    if len(labels) != len(matrix):
        return _label_checkpoint(matrix, name, request.words, request.limit)
    rows = Collector(name, matrix.shape[1], request.limit)
    with np.errstate(over="ignore"):
        rows.add(labels, matrix.astype(np.float32))
    return rows.finish(None, notices)


def _find_sentences(checkpoint: Path) -> Path | None:
    """The sentences beside a checkpoint, or where the assignment keeps them."""
    places = _SENTENCES, f"utils/datasets/stanfordSentimentTreebank/{_SENTENCES}"
    return next((path for at in places if (path := checkpoint.parent / at).is_file()), None)


def _read_matrix(path: Path, progress: Progress) -> np.ndarray:
    """The array of a .npy file. `np.load` would allocate whatever the header asks for."""
    start = io.BytesIO(source.head(path))
    npy = np.lib.format
    try:
        old = npy.read_magic(start) == (1, 0)
        read_header = npy.read_array_header_1_0 if old else npy.read_array_header_2_0
        shape, by_column, dtype = read_header(start)
    except (ValueError, TypeError, SyntaxError, TokenError):
        raise _damaged(path) from None
    if len(shape) != 2 or dtype.kind != "f" or min(shape) < 1:
        message = tr(
            "{name} is a NumPy array, but not a matrix with a row of numbers for each word. "
            "Save the vectors with their words, as word2vec text."
        )
        raise UserError(message.format(name=path.name))
    if shape[0] * shape[1] <= path.stat().st_size:
        refuse_past_limits(path.name, shape[0] // 2, 2 * shape[1])
    size = start.tell() + shape[0] * shape[1] * dtype.itemsize
    data = bytearray()
    for chunk in source.chunks(path, progress):
        data += chunk
        if len(data) >= size:
            numbers = np.frombuffer(data, dtype, shape[0] * shape[1], start.tell())
            return numbers.reshape(shape, order="F" if by_column else "C")
    raise _damaged(path)


def _label_checkpoint(
    theta: np.ndarray, name: str, sentences: Path, limit: int | None
) -> WordVectors:
    """The assignment saves its V above its U."""
    words, counts, repaired = _vocabulary(sentences)
    if 2 * len(words) != len(theta):
        message = tr(
            "{sentences} does not go with {name}. Its words: {words:,}. Rows: {rows:,}. "
            "Choose a file with a word for each row or, for a CS224n checkpoint, which has two "
            "rows for each word, the assignment's datasetSentences.txt, unchanged."
        )
        sizes = {"words": len(words), "rows": len(theta)}
        raise UserError(message.format(sentences=sentences.name, name=name, **sizes))
    notice = tr("Words whose garbled accents were repaired for display: {count:,}.")
    collector = Collector(name, 2 * theta.shape[1], limit)
    with np.errstate(over="ignore"):
        collector.add(words, np.hstack(np.split(theta, 2)).astype(np.float32))
    # The collector chooses the rows; they are then taken from θ, which has more digits.
    kept = collector.finish(None, [notice.format(count=repaired)] if repaired else [])
    row_of = {word: row for row, word in enumerate(words)}
    rows = np.array([row_of[word] for word in kept.words])
    centre = theta[rows]
    outside = theta[len(words) + rows]
    return WordVectors(kept.words, centre, np.array(counts)[rows], kept.notices, outside=outside)


def _vocabulary(path: Path) -> tuple[list[str], list[int], int]:
    """The assignment's words in its order, their counts, and how many labels were repaired."""
    lines = re.split(r"\r\n?|\n", read_text(path).strip())[1:]
    tokens = Counter(token for line in lines for token in line.split()[1:])
    counts: Counter[str] = Counter()
    mended = {}
    for token, count in tokens.items():
        counts[token.lower()] += count
        mended[token.lower()] = _mend(token).lower()
    # Mending before indexing would merge words, and shift every later row.
    words = []
    taken = set(counts)
    for word, label in mended.items():
        words.append(word if label in taken else label)
        taken.add(label)
    return [*words, "UNK"], [*counts.values(), 1], len(taken) - len(counts)


def _mend(token: str) -> str:
    """Undo the file's second encoding to UTF-8: clichÃ© was cliché."""
    try:
        return token.encode("latin-1").decode()
    except UnicodeError:
        return token


def _damaged(path: Path) -> UserError:
    message = tr("{name} is a damaged or unfinished NumPy file. Get a fresh copy.")
    return UserError(message.format(name=path.name))


NPY = Format("npy", _knows, _read, find_words=_find_sentences)
