"""Where a window keeps a copy of its study, so that another can take it up after a crash."""

import json
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile

from engine.base.atomic import atomic_write
from engine.base.i18n import tr
from engine.base.progress import Progress
from engine.formats.studies.archive import Damaged
from engine.formats.studies.notebooks import notebook_as_json, notebook_from
from engine.formats.studies.older import notebook_from_version_2
from engine.formats.studies.study_file import read_study
from engine.study.notebook import FileLink, Notebook, RunLabel, VectorsLink
from engine.study.study import Study

LIMIT = 500 * 1024**2  # bytes, for all windows together
_INDEX = "index.json"


@dataclass(frozen=True)
class RecoveryIndex:
    """What a folder holds. The notebook is here, as it changes far more often than the runs."""

    files: tuple[str, ...]  # studies that hold the runs, the current one first
    notebook: Notebook | None  # None if it could not be read, and that of the file has to do

    @property
    def names(self) -> list[str]:
        """Of the texts and the vectors, to tell the user what there is."""
        notebook = self.notebook or Notebook()
        labels = [notebook.run_label, notebook.kept_label]
        names = [tr(label.name) if label.example else label.name for label in labels]
        if notebook.vectors:
            names.append(notebook.vectors.name)
        return list(dict.fromkeys(filter(None, names))) or [tr("a study")]


class RecoveryFolder:
    """A folder that belongs to the process that holds its lock, and to none once that has died."""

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
            folder = cls(path)
            if not (path.is_dir() and folder.claim()):
                continue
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
            if file.parent != self.path:
                with suppress(OSError):  # its window has just replaced it
                    used += file.stat().st_size
        return LIMIT - used

    def index(self) -> RecoveryIndex:
        """If the index is damaged, the runs can still be had, with an older notebook."""
        try:
            values = json.loads((self.path / _INDEX).read_bytes())
            if "entries" in values:
                return _from_version_2(values["entries"])
            return RecoveryIndex(
                tuple(values["files"]), notebook_from(values["notebook"], self.path)
            )
        except (OSError, ValueError, TypeError, KeyError, Damaged):
            newest = sorted(self.path.glob("*.w2v"), key=_changed)[-1:]
            return RecoveryIndex(tuple(path.name for path in newest), None)

    def read(self, progress: Progress) -> Study:
        index = self.index()
        studies = [read_study(self.path / name, progress) for name in index.files]
        study = studies[0] if studies else Study()
        if len(studies) > 1:
            study = replace(study, kept=studies[1].run)
        return replace(study, notebook=index.notebook or study.notebook)

    def unused_name(self) -> str:
        return f"study-{secrets.token_hex(4)}.w2v"

    def commit(self, files: Sequence[str], notebook: Notebook) -> None:
        """Older files go only after the index has stopped naming them."""
        index = {"files": files, "notebook": notebook_as_json(notebook, self.path)}
        with atomic_write(self.path / _INDEX) as file:
            file.write(json.dumps(index).encode())
        for path in self.path.iterdir():
            if path.name not in (_INDEX, *files):
                path.unlink()

    def claim(self) -> bool:
        return self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self.release()


def _from_version_2(entries: list[dict[str, Any]]) -> RecoveryIndex:
    """That index had an entry for each run, and one for any vectors, each with its own lists."""
    runs = [entry for entry in entries if entry["role"] != "vectors"]
    vectors = [entry for entry in entries if entry["role"] == "vectors"]
    notebooks = [notebook_from_version_2(entry["explore"]) for entry in vectors + runs]
    labels = [
        *(RunLabel(entry["name"], entry["example"]) for entry in runs),
        RunLabel(),
        RunLabel(),
    ]
    links = [VectorsLink(tuple(map(FileLink, entry["files"])), entry["words"]) for entry in vectors]
    notebook = replace(
        notebooks[0] if notebooks else Notebook(),
        lists={name: words for each in notebooks for name, words in each.lists.items()},
        vectors=links[0] if links else None,
        run_label=labels[0],
        kept_label=labels[1],
    )
    return RecoveryIndex(tuple(entry["files"][0] for entry in runs), notebook)


def _changed(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0
