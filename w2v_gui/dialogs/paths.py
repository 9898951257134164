"""Asking for the names of files."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget


def to_open(parent: QWidget, title: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title)
    return Path(name) if name else None


def several_to_open(parent: QWidget, title: str) -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title)[0]]


def folder_to_open(parent: QWidget, title: str) -> list[Path]:
    name = QFileDialog.getExistingDirectory(parent, title)
    return [Path(name)] if name else []


def to_save(
    parent: QWidget, title: str, stem: str, kinds: Mapping[str, str]
) -> tuple[Path, str] | None:
    """`kinds` gives the extension for each description. Returns the path and its description."""
    filters = {f"{kind} (*{extension})": kind for kind, extension in kinds.items()}
    dialog = QFileDialog(parent, title, "", ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the extension itself, so that its question about overwriting is the right one.
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(kinds[filters[chosen]]))
    dialog.setDefaultSuffix(next(iter(kinds.values())))
    dialog.selectFile(stem + next(iter(kinds.values())))
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return None
    return Path(dialog.selectedFiles()[0]), filters.get(
        dialog.selectedNameFilter(), next(iter(kinds))
    )
