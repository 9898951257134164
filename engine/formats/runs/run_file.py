"""Writing a run, and reading one of any version."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.base.atomic import atomic_write
from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress, silent
from engine.formats.format import Format, Layout
from engine.formats.head import Head
from engine.formats.runs import texts, version1, version2
from engine.formats.runs.archive import LaterRelease, count, require
from engine.models.losses import MOST_BINS
from engine.models.tables import Tables
from engine.text.corpus import Corpus
from engine.training.history import Repeats, Snapshot
from engine.training.schedule import Schedule

SUFFIX = ".w2v"
_READERS = {1: version1.read, 2: version2.read}
_NAME_AT = 30  # where a zip file has its first member's name, and that member
_HEADER_AT = 38
_PIECE = 1 << 24  # bytes written at a time
_DAMAGE = (
    *(zipfile.BadZipFile, EOFError, OSError, RuntimeError, OverflowError),
    *(LookupError, TypeError, ValueError, AttributeError, UserError),
)


def holds_text_notice(run: Snapshot) -> str:
    """What to say on saving with the passages, since a run may be shared."""
    if run.corpus.passages.documents is None:
        return ""
    return tr("It holds the whole text as written, with any titles and fields.")


def is_run_name(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def bytes_of(corpus: Corpus, tables: Tables, repeats: Repeats | None) -> int:
    """About how large a run's file is."""
    text = corpus.tokens, corpus.starts, *(a[0] for _, a in texts.arrays_of(corpus))
    theta = sum(table.nbytes for table in tables.values())
    runs = 1 + len(repeats.tables if repeats else ())
    return sum(array.nbytes for array in text) + runs * theta + 16 * (len(corpus.words) + MOST_BINS)


def write_run(
    run: Snapshot, path: str | Path, progress: Progress = silent, passages: bool = True
) -> None:
    if not passages:
        run = replace(run, schedule=Schedule(texts.without_text(run.corpus), run.stretches))
    header = {"format": "w2v-run", "version": 2} | version2.header_of(run)
    members = list(version2.arrays_of(run))
    written = 0
    total = sum(array.nbytes for _, arrays in members for array in arrays)
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr("run.json", json.dumps(header))
        for name, arrays in members:
            shape = sum(map(len, arrays)), *arrays[0].shape[1:]
            form = np.lib.format.header_data_from_array_1_0(arrays[0])
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array_header_1_0(
                    member, form | {"shape": shape, "fortran_order": False}
                )
                for array in arrays:
                    for piece in np.array_split(array, 1 + array.nbytes // _PIECE):
                        progress(written / total)
                        written += member.write(piece.tobytes())


def read_run(path: str | Path, progress: Progress = silent) -> Snapshot:
    name = Path(path).name
    try:
        with zipfile.ZipFile(path) as archive:
            # Members are stored as they are, so none can truthfully be larger than the file.
            for member in archive.infolist():
                require(member.compress_type == zipfile.ZIP_STORED)
                require(member.file_size == member.compress_size <= Path(path).stat().st_size)
            header = json.loads(archive.read("run.json"))
            require(header["format"] == "w2v-run")
            if count(header["version"]) > max(_READERS):
                raise LaterRelease
            return _READERS[header["version"]](archive, header, progress)
    except LaterRelease as error:
        message = tr("{name} was made by a later release of w2v-gui. Update w2v-gui to open it.")
        raise UserError(message.format(name=name)) from error
    except _DAMAGE as error:
        message = tr("{name} is damaged or incomplete, and cannot be opened. Get a fresh copy.")
        raise UserError(message.format(name=name)) from error


def _knows(head: Head) -> Layout | None:
    """Either of two signs is enough, so that a run with a damaged byte is still known for one."""
    named = head.data.startswith(b"PK\x03\x04") and head.data.startswith(b"run.json", _NAME_AT)
    return Layout() if named or head.data.startswith(b'{"format": "w2v-run"', _HEADER_AT) else None


RUN = Format("run", _knows, lambda order: read_run(order.path, order.progress), holds_run=True)
