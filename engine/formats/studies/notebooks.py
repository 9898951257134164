"""A study's notebook as JSON, and the files that it links to."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

import msgspec

from engine.base.input_file import input_file
from engine.base.paths import expanded, portable
from engine.base.progress import Progress, silent
from engine.formats.studies.archive import parsed, require
from engine.study.notebook import FileLink, Notebook


def link_to(path: Path, progress: Progress = silent) -> FileLink:
    """A link with the file's checksum, by which a later change to it is noticed."""
    digest = hashlib.sha256()
    with input_file(path) as (file, _):
        while chunk := file.read(1 << 22):
            progress(0)
            digest.update(chunk)
    return FileLink(portable(path), sha256=digest.hexdigest())


def notebook_as_json(notebook: Notebook, folder: Path) -> dict[str, Any]:
    """Each link also gets a path from `folder`, so that the files can be moved together."""

    def with_relative(link: FileLink) -> FileLink:
        with suppress(ValueError):  # there is no such path to another drive
            relative = os.path.relpath(expanded(link.path), folder)
            # A path that climbs above the home folder would spell out its name.
            if not link.path.startswith("~") or portable(folder).startswith("~"):
                return replace(link, relative=Path(relative).as_posix())
        return replace(link, relative="")

    return dict(msgspec.to_builtins(_with_links(notebook, with_relative)))


def notebook_from(values: dict[str, Any], folder: Path) -> Notebook:
    """A linked file that is no longer where it was is looked for beside the study."""

    def located(link: FileLink) -> FileLink:
        moved = folder / (link.relative or PurePath(link.path).name)
        if not os.path.exists(expanded(link.path)) and os.path.exists(moved):  # noqa: PTH110 (Path's raises)
            return replace(link, path=portable(moved))
        return link

    notebook = parsed(values, Notebook)
    require(notebook.vectors is None or notebook.vectors.files)
    return _with_links(notebook, located)


def _with_links(notebook: Notebook, change: Callable[[FileLink], FileLink]) -> Notebook:
    if vectors := notebook.vectors:
        notebook = replace(
            notebook, vectors=replace(vectors, files=tuple(map(change, vectors.files)))
        )
    if draft := notebook.draft:
        notebook = replace(notebook, draft=replace(draft, files=tuple(map(change, draft.files))))
    return notebook
