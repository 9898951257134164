"""Where a window keeps its unsaved work, so that another can take it up after a crash."""

import json
import secrets
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile

from engine.base.atomic import atomic_write

LIMIT = 500 * 1024**2  # bytes, for all windows together
OWN = "own"
KEPT = "kept"
VECTORS = "vectors"
_INDEX = "index.json"


@dataclass(frozen=True)
class IndexEntry:
    """A run or some vectors that were open."""

    role: str
    name: str
    files: list[str]  # in this folder or, with a whole path, the user's own
    explore: dict[str, Any] = field(default_factory=dict)
    example: str = ""
    words: int = 0  # of vectors, which may have been opened only in part


class RecoveryFolder:
    """It belongs to the process that holds its lock, and to nobody once that has died."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(f"{path}.lock")
        self._lock.setStaleLockTime(0)  # however long its window stays open

    @classmethod
    def new_in(cls, root: Path) -> "RecoveryFolder":
        root.mkdir(0o700, parents=True, exist_ok=True)
        folder = cls(root / secrets.token_hex(6))
        if not folder.claim():
            raise OSError("its lock cannot be written")
        folder.path.mkdir()
        return folder

    @classmethod
    def abandoned_in(cls, root: Path) -> Iterator["RecoveryFolder"]:
        """Newest first. Each is locked as it is given, and stays so until it is released."""
        for path in sorted(root.glob("*/"), key=_changed, reverse=True):
            if path.is_dir() and (folder := cls(path)).claim():
                if (path / _INDEX).exists():
                    yield folder
                else:
                    folder.remove()  # its window died before the first copy was whole

    @property
    def changed(self) -> float:
        return _changed(self.path / _INDEX)

    def room(self) -> int:
        """The bytes that the other folders leave for this one."""
        used = 0
        for file in self.path.parent.glob("*/*.w2v"):
            with suppress(OSError):  # its window has just replaced it
                used += file.stat().st_size * (file.parent != self.path)
        return LIMIT - used

    def entries(self) -> list[IndexEntry]:
        """If the index is damaged, the runs can still be had without their names."""
        try:
            listed = json.loads((self.path / _INDEX).read_bytes())["entries"]
            return [IndexEntry(**each) for each in listed]
        except (OSError, ValueError, TypeError, KeyError):
            runs = sorted(self.path.glob("*.w2v"))
            return [IndexEntry(run.name.partition("-")[0], run.name, [run.name]) for run in runs]

    def unused_name(self, role: str) -> str:
        return f"{role}-{secrets.token_hex(4)}.w2v"

    def commit(self, entries: list[IndexEntry]) -> None:
        """The files go only after the index has stopped naming them."""
        if entries:
            with atomic_write(self.path / _INDEX) as file:
                file.write(json.dumps({"entries": list(map(asdict, entries))}).encode())
        else:
            (self.path / _INDEX).unlink(missing_ok=True)
        wanted = {_INDEX, *(name for entry in entries for name in entry.files)}
        for path in self.path.iterdir():
            if path.name not in wanted:
                path.unlink()

    def claim(self) -> bool:
        return self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self.release()


def _changed(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0
