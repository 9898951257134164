"""Version 1 of the run file. It has been released, so what this accepts must never change."""

import zipfile
from typing import Any

from engine.base.progress import Progress
from engine.formats.runs import archive as members
from engine.formats.runs.archive import Header, LaterRelease, require
from engine.models.settings import Settings
from engine.training.history import Snapshot

_SETTINGS = frozenset(
    """objective radius dim epochs rate negatives shared_negatives negatives_outside min_count
    subsample vary_radius decay start_v start_u seed threads backend""".split()  # noqa: SIM905
)


def read(archive: zipfile.ZipFile, header: Header, progress: Progress) -> Snapshot:
    schedule = members.schedule_of(members.words_of(archive, header), header, _settings)
    progress(0.5)
    tables = members.empty_tables(schedule)
    members.fill(tables, ["V", "U"], members.array(archive, "theta", tables.dtype))
    return Snapshot(schedule, members.moment_of(archive, header, schedule.end, tables))


def _settings(values: dict[str, Any]) -> Settings:
    if set(values) - _SETTINGS:
        raise LaterRelease
    require(set(values) == _SETTINGS)
    return members.settings_from(values)
