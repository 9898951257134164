"""Writing a file so that a full disk or a kill leaves the earlier one whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from engine.errors import UserError
from engine.i18n import tr


@contextmanager
def atomic_write(path: str | Path) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends without an error."""
    check_output(path)
    target = Path(os.path.realpath(path))  # a link stays a link
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        with temporary.open("xb") as file:
            if target.exists():
                with suppress(OSError):  # a memory stick has no permissions to keep
                    shutil.copymode(target, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def check_output(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse, before any work is done, a path that cannot or must not be written."""
    try:
        problem = _problem(path, inputs)
    except OSError as error:
        raise _unwritable(path, error) from error
    if problem:
        raise UserError(problem.format(path=path, folder=Path(path).parent))


def _problem(path: str | Path, inputs: Iterable[str | Path]) -> str | None:
    target = Path(os.path.realpath(path))
    if target.is_dir() or str(path).endswith(("/", os.sep)):
        return tr("{path} is a folder. Give the name of a file to write.")
    if not target.parent.is_dir():
        return tr("The folder {folder} does not exist. Create it, or choose another.")
    if target.exists():
        if any(_is_or_holds(Path(source), target) for source in inputs):
            return tr("{path} is an input, and would be overwritten. Choose another name.")
        if not target.is_file():
            return tr("{path} is not an ordinary file. Choose another name.")
        if not os.access(target, os.W_OK):
            return tr("{path} is read-only. Choose another name.")
    if not os.access(target.parent, os.W_OK | os.X_OK):
        return tr("You may not write in the folder {folder}. Choose another.")
    return None


def _is_or_holds(source: Path, target: Path) -> bool:
    """Any file that is already in an input folder counts as an input."""
    return source.exists() and any(source.samefile(place) for place in (target, *target.parents))


def _unwritable(path: str | Path, error: OSError) -> UserError:
    message = tr(
        "Could not write {path}: {reason}. Any earlier file of that name is unchanged. "
        "Free some space, or choose another place."
    )
    return UserError(message.format(path=path, reason=error.strerror or error))
