"""What a file is, by its content."""

import os
import re
from pathlib import Path

from engine.errors import UserError
from engine.formats import source
from engine.formats.companions import projector_tensors
from engine.formats.layout import Kind, Layout, vector_layout
from engine.formats.refusals import refusal
from engine.i18n import tr

__all__ = ["Kind", "detect", "inspect"]

_RUN = re.compile(rb"PK\x03\x04.{22}\x08\x00.{2}run\.json", re.DOTALL)


def detect(path: str | Path) -> Kind:
    """The kind of a file or folder. What cannot be opened raises a `UserError` that names it."""
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where it may not look)
        return Kind.TEXT
    kind = inspect(Path(path)).kind
    return Kind.PROJECTOR if kind is Kind.TEXT and projector_tensors(Path(path)) else kind


def inspect(path: Path) -> Layout:
    """The layout of one file, whatever lies beside it."""
    head = source.head(path)
    if not head.strip() and len(head) < source.HEAD:
        raise UserError(tr("{name} is empty. Choose another file.").format(name=path.name))
    if _RUN.match(head):
        return Layout(Kind.RUN)
    if head.startswith(b"\x93NUMPY"):
        return Layout(Kind.CS224N)
    if layout := vector_layout(head):
        return layout
    if message := refusal(head):
        raise UserError(tr(message).format(name=path.name))
    return Layout(Kind.TEXT)
