"""Version 2 of the run file, which is the one that is written."""

import zipfile
from collections.abc import Iterator
from dataclasses import asdict, fields, replace

import numpy as np

from engine.base.progress import Progress
from engine.formats.runs import archive as members
from engine.formats.runs import texts
from engine.formats.runs.archive import Header, LaterRelease, require
from engine.models.settings import checked
from engine.models.tables import Shapes, Tables
from engine.text.corpus import Origin
from engine.text.options import Reading
from engine.training.history import Repeats, Snapshot


def header_of(run: Snapshot) -> Header:
    corpus = run.corpus
    now = run.now
    return {
        "name": corpus.name,
        "cursor": now.cursor,
        "steps": now.steps,
        "seconds": now.seconds,
        "loss_bin_width": now.log.width,
        "stretches": [asdict(stretch) for stretch in run.stretches],
        "tables": _members(now.tables.shapes),
        "repeats": run.repeats
        and {"more": len(run.repeats.tables), "resample": run.repeats.resample},
        "notes": run.notes,
        "reading": corpus.reading and asdict(corpus.reading),
        "phrases": corpus.terms,
        "origins": [asdict(origin) for origin in corpus.origins],
        "documents": texts.header_of(corpus),
        "stop_words": corpus.stop_words,
        "words": corpus.words,
    }


def arrays_of(run: Snapshot) -> Iterator[tuple[str, list[np.ndarray]]]:
    """Each member's name, and the arrays that are stacked in it."""
    yield "tokens", [run.corpus.tokens]
    yield "starts", [run.corpus.starts]
    yield from texts.arrays_of(run.corpus)
    yield "losses", [run.now.log.bins]
    for number, tables in enumerate([run.now.tables, *(run.repeats.tables if run.repeats else ())]):
        for member, names in _members(tables.shapes).items():
            yield _of_repeat(member, number), [tables[name] for name in names]


def _of_repeat(member: str, number: int) -> str:
    return f"repeat-{number + 1}-{member}" if number else member


def read(archive: zipfile.ZipFile, header: Header, progress: Progress) -> Snapshot:
    corpus = members.words_of(archive, header)
    corpus = replace(
        corpus,
        reading=_reading(header["reading"]),
        layout=texts.read(archive, header["documents"], len(corpus)),
        terms=tuple(map(str, header["phrases"])),
        origins=tuple(Origin(str(each["name"]), str(each["sha256"])) for each in header["origins"]),
    )
    schedule = members.schedule_of(corpus, header, members.settings_from)
    progress(0.5)

    def tables_of(number: int) -> Tables:
        tables = members.empty_tables(schedule)
        require(header["tables"] == _members(tables.shapes))
        for member, names in header["tables"].items():
            members.fill(
                tables, names, members.array(archive, _of_repeat(member, number), tables.dtype)
            )
        return tables

    now = members.moment_of(archive, header, schedule.end, tables_of(0))
    repeats = None
    if about := header["repeats"]:
        others = tuple(map(tables_of, range(1, checked("repeats", about["more"] + 1))))
        require(others)
        repeats = Repeats(now.cursor, schedule.before(now.cursor), bool(about["resample"]), others)
    return Snapshot(schedule, now, (), repeats, dict(header["notes"]))


def _members(shapes: Shapes) -> dict[str, list[str]]:
    """The tables in each member. V and U of one shape share `theta`, as they do in version 1."""
    shared = ["V", "U"] if "V" in shapes and shapes["V"] == shapes.get("U") else []
    own = {f"table-{name}": [name] for name in shapes if name not in shared}
    return {"theta": shared} | own if shared else own


def _reading(values: Header | None) -> Reading | None:
    if values is None:
        return None
    if set(values) - {option.name for option in fields(Reading)}:
        raise LaterRelease
    return Reading(**values)
