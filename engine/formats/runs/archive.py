"""Reading the members of a run file with care, as the kernels trust every index."""

import math
import zipfile
from collections.abc import Callable
from typing import Any

import numpy as np

from engine.models.defaults import check_trainable
from engine.models.interface import Stretch
from engine.models.losses import MOST_BINS, LossLog
from engine.models.settings import DECLARATIONS, Settings
from engine.models.tables import Tables
from engine.text.corpus import Corpus
from engine.training.history import Checkpoint
from engine.training.schedule import Schedule
from engine.training.trainer import unforkable

Header = dict[str, Any]


class LaterRelease(Exception):
    """The file holds something that this release does not know."""


def require(condition: object) -> None:
    if not condition:
        raise ValueError("the file contradicts itself")


def count(value: Any) -> int:
    require(isinstance(value, int) and 0 <= value < 2**60)
    return int(value)


def array(archive: zipfile.ZipFile, name: str, dtype: type | np.dtype) -> np.ndarray:
    with archive.open(f"{name}.npy") as member:
        data = member.read()  # whole, so that the zip's checksum is tested before it is parsed
        member.seek(0)
        np.lib.format.read_magic(member)
        shape, by_column, stored = np.lib.format.read_array_header_1_0(member)
        require(stored == dtype and not by_column)
        return np.frombuffer(data, stored, math.prod(shape), member.tell()).reshape(shape).copy()


def settings_from(values: dict[str, Any]) -> Settings:
    """A setting that is newer than the file gets the value that means "as before"."""
    for name, value in values.items():
        declared = DECLARATIONS.get(name)
        if not declared or (
            declared.choices and isinstance(value, str) and value not in declared.choices
        ):
            raise LaterRelease
    missing = {name: d.before for name, d in DECLARATIONS.items() if name not in values}
    require(None not in missing.values())
    return Settings(**values, **missing)


def words_of(archive: zipfile.ZipFile, header: Header) -> Corpus:
    words = tuple(header["words"])
    stop_words = count(header["stop_words"])
    tokens, starts = (array(archive, name, np.int32) for name in ("tokens", "starts"))
    require(all(isinstance(word, str) for word in words) and stop_words <= len(words))
    require(tokens.ndim == starts.ndim == 1 and tokens.min() >= 0 and tokens.max() < len(words))
    require(starts[0] == 0 and starts[-1] == len(tokens) and (starts[1:] > starts[:-1]).all())
    counts = np.bincount(tokens, minlength=len(words))
    require((np.diff(counts[: len(words) - stop_words]) <= 0).all())
    return Corpus(str(header["name"]), words, counts, tokens, starts, stop_words)


def schedule_of(
    corpus: Corpus, header: Header, read_settings: Callable[[dict[str, Any]], Settings]
) -> Schedule:
    stretches = tuple(
        Stretch(
            read_settings(e["settings"]), *(count(e[k]) for k in ("begin", "ramp_begin", "end"))
        )
        for e in header["stretches"]
    )
    first = stretches[0]
    schedule = Schedule(corpus, stretches)
    require(first.begin == 0 and first.settings.backend != "auto")
    check_trainable(corpus, first.settings)
    for index, stretch in enumerate(stretches):
        require(stretch.ramp_begin <= stretch.begin < stretch.end)
        require(index == 0 or stretch.begin > stretches[index - 1].begin)
        require(not unforkable(schedule.model(), stretch.settings))
    return schedule


def empty_tables(schedule: Schedule) -> Tables:
    return Tables(schedule.model().shapes(), schedule.model().dtype)


def fill(tables: Tables, names: list[str], stacked: np.ndarray) -> None:
    """Deal the rows of one array out to these tables, in order."""
    require(np.isfinite(stacked).all() and len(stacked) == sum(len(tables[n]) for n in names))
    first = 0
    for table in map(tables.__getitem__, names):
        require(stacked.shape[1:] == table.shape[1:])
        table[:], first = stacked[first : first + len(table)], first + len(table)


def moment_of(archive: zipfile.ZipFile, header: Header, end: int, tables: Tables) -> Checkpoint:
    bins = array(archive, "losses", np.float64)
    seconds = float(header["seconds"])
    cursor, steps, width = (count(header[key]) for key in ("cursor", "steps", "loss_bin_width"))
    require(bins.shape == (len(bins), 2) and len(bins) <= MOST_BINS)
    require(cursor <= end <= len(bins) * width)
    require(np.isfinite(bins).all() and math.isfinite(seconds))
    return Checkpoint(cursor, steps, seconds, tables, LossLog(width, bins))
