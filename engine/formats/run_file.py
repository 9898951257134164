"""The .w2v file: one moment of a run, with its text. docs/run-files.md gives the layout."""

import json
import math
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from engine.corpus import Corpus
from engine.defaults import check_trainable
from engine.errors import UserError
from engine.formats.atomic import atomic_write
from engine.history import Checkpoint, Snapshot, Stretch
from engine.i18n import tr
from engine.losses import MOST_BINS, LossLog
from engine.progress import Progress, silent
from engine.settings import DECLARATIONS, Settings
from engine.trainer import named_vectors

VERSION = 1
SUFFIX = ".w2v"
_DAMAGE = (
    *(zipfile.BadZipFile, EOFError, OSError, RuntimeError, OverflowError),
    *(LookupError, TypeError, ValueError, UserError),
)


class _LaterVersion(Exception):
    pass


def is_run_name(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def write_run(run: Snapshot, path: str | Path, progress: Progress = silent) -> None:
    corpus, now = run.corpus, run.now
    header = {
        "format": "w2v-run",
        "version": VERSION,
        "name": corpus.name,
        "cursor": now.cursor,
        "steps": now.steps,
        "seconds": now.seconds,
        "loss_bin_width": now.log.width,
        "stretches": [asdict(stretch) for stretch in run.stretches],
        "stop_words": corpus.stop_words,
        "words": corpus.words,
    }
    arrays = {
        "tokens": corpus.tokens,
        "starts": corpus.starts,
        "losses": now.log.bins,
        "theta": now.theta,
    }
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr("run.json", json.dumps(header))
        for done, (name, array) in enumerate(arrays.items()):
            progress(done / len(arrays))
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, (1, 0), allow_pickle=False)


def read_run(path: str | Path, progress: Progress = silent) -> Snapshot:
    name = Path(path).name
    try:
        with zipfile.ZipFile(path) as archive:
            # Members are stored as they are, so none can truthfully be larger than the file.
            for member in archive.infolist():
                _require(member.compress_type == zipfile.ZIP_STORED)
                _require(member.file_size == member.compress_size <= Path(path).stat().st_size)
            return _read(archive, progress)
    except _LaterVersion as error:
        message = tr("{name} was saved by a later version of w2v-gui. Update w2v-gui to open it.")
        raise UserError(message.format(name=name)) from error
    except _DAMAGE as error:
        message = tr("{name} is damaged or incomplete, and cannot be opened. Get a fresh copy.")
        raise UserError(message.format(name=name)) from error


def _read(archive: zipfile.ZipFile, progress: Progress) -> Snapshot:
    header = json.loads(archive.read("run.json"))
    _require(header["format"] == "w2v-run")
    if header["version"] > VERSION:
        raise _LaterVersion
    corpus = _corpus(archive, header)
    progress(0.5)
    stretches = _stretches(header["stretches"])
    settings, end = stretches[0].settings, stretches[-1].end
    check_trainable(corpus, settings)

    theta = _array(archive, "theta", np.float32 if settings.backend == "compiled" else np.float64)
    _require(theta.shape == (2 * corpus.vocabulary_size(settings.min_count), settings.dim))
    bins = _array(archive, "losses", np.float64)
    cursor, steps, width = (_count(header[key]) for key in ("cursor", "steps", "loss_bin_width"))
    _require(bins.shape == (len(bins), 2) and len(bins) <= MOST_BINS)
    _require(cursor <= end <= len(bins) * width)
    seconds = float(header["seconds"])
    _require(all(np.isfinite(numbers).all() for numbers in (theta, bins, seconds)))
    now = Checkpoint(cursor, steps, seconds, theta, LossLog(width, bins))
    return Snapshot(corpus, stretches, now, (), named_vectors(corpus, settings, theta))


def _corpus(archive: zipfile.ZipFile, header: dict[str, Any]) -> Corpus:
    """Checked in full, because the kernels trust every index."""
    words, stop_words = tuple(header["words"]), _count(header["stop_words"])
    tokens, starts = (_array(archive, name, np.int32) for name in ("tokens", "starts"))
    _require(all(isinstance(word, str) for word in words) and stop_words <= len(words))
    _require(tokens.ndim == starts.ndim == 1 and tokens.min() >= 0 and tokens.max() < len(words))
    _require(starts[0] == 0 and starts[-1] == len(tokens) and (starts[1:] > starts[:-1]).all())
    counts = np.bincount(tokens, minlength=len(words))
    _require((np.diff(counts[: len(words) - stop_words]) <= 0).all())
    return Corpus(str(header["name"]), words, counts, tokens, starts, stop_words)


def _stretches(entries: list[dict[str, Any]]) -> tuple[Stretch, ...]:
    stretches = tuple(
        Stretch(Settings(**e["settings"]), *(_count(e[k]) for k in ("begin", "ramp_begin", "end")))
        for e in entries
    )
    first = stretches[0]
    _require(first.begin == 0 and first.settings.backend != "auto")
    for index, stretch in enumerate(stretches):
        _require(stretch.ramp_begin <= stretch.begin < stretch.end)
        _require(index == 0 or stretch.begin > stretches[index - 1].begin)
        changed = stretch.settings.differences(first.settings)
        _require(not any(DECLARATIONS[name].fixed for name in changed))
    return stretches


def _array(archive: zipfile.ZipFile, name: str, dtype: type) -> np.ndarray:
    with archive.open(f"{name}.npy") as member:
        data = member.read()  # whole, so that the zip's checksum is tested before it is parsed
        member.seek(0)
        np.lib.format.read_magic(member)
        shape, by_column, stored = np.lib.format.read_array_header_1_0(member)
        _require(stored == dtype and not by_column)
        return np.frombuffer(data, stored, math.prod(shape), member.tell()).reshape(shape).copy()


def _count(value: Any) -> int:
    _require(isinstance(value, int) and 0 <= value < 2**60)
    return int(value)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the file contradicts itself")
