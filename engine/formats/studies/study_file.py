"""Writing a study, and reading one of any version."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.input_file import input_file
from engine.base.progress import Progress, silent
from engine.formats.format import Format, Layout
from engine.formats.head import Head
from engine.formats.studies import older
from engine.formats.studies.archive import (
    ArchiveReader,
    Damaged,
    LaterRelease,
    Members,
    parsed,
    prefixed,
    require,
    size_of,
    write_archive,
)
from engine.formats.studies.notebooks import notebook_as_json, notebook_from
from engine.formats.studies.runs import read_run_from, run_header, run_members
from engine.formats.studies.texts import read_corpus_from, text_header, text_members, without_text
from engine.study.study import Study
from engine.training.history import Snapshot
from engine.training.schedule import Schedule

SUFFIX = ".w2v"
FORMAT = "w2v-run"
FORMAT_VERSION = 3
_NAME_AT = 30  # where a zip file has its first member's name, and that member
_HEADER_AT = 38


@dataclass(frozen=True)
class _Contents:
    has_run: bool
    kept: dict[str, Any] | None


def is_study_name(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def what_it_holds(study: Study) -> str:
    """What to say on saving, since a study may be shared."""
    corpora = [run.corpus for run in (study.run, study.kept) if run]
    written = {corpus.name: corpus.passages.documents for corpus in corpora}
    names = ", ".join(name for name, documents in written.items() if documents is not None)
    fields = [name for documents in written.values() if documents for name in documents.fields]
    said = []
    if fields:
        text = tr("It holds the whole text of {names} as written, with these fields: {fields}.")
        said.append(text.format(names=names, fields=", ".join(dict.fromkeys(fields))))
    elif names:
        said.append(tr("It holds the whole text of {names} as written.").format(names=names))
    if link := study.notebook.vectors:
        text = tr("It only links to {name}, so keep that file too.")
        said.append(text.format(name=link.name))
    return " ".join(said)


def bytes_of(study: Study) -> int:
    """About how large its file would be."""
    words = sum(len(run.corpus.words) for run in (study.run, study.kept) if run)
    return size_of(_members(study)) + 16 * words


def without_passages(study: Study) -> Study:
    """With no text as it was written or typed, and no titles or fields, in its answers too."""
    corpora = {run.corpus: without_text(run.corpus) for run in (study.run, study.kept) if run}

    def stripped(run: Snapshot | None) -> Snapshot | None:
        return run and replace(run, schedule=Schedule(corpora[run.corpus], run.stretches))

    notebook = study.notebook.without_text()
    return replace(study, run=stripped(study.run), kept=stripped(study.kept), notebook=notebook)


def write_study(study: Study, path: str | Path, progress: Progress = silent) -> None:
    header: dict[str, Any] = {"format": FORMAT, "version": FORMAT_VERSION}
    header["has_run"] = study.run is not None
    header["kept"] = None
    if run := study.run:
        header |= run_header(run) | text_header(run.corpus)
    if kept := study.kept:
        text = {} if _share_a_text(study) else text_header(kept.corpus)
        header["kept"] = run_header(kept) | text
    notebook = notebook_as_json(study.notebook, Path(path).absolute().parent)
    write_archive(path, {"run": header, "notebook": notebook}, _members(study), progress)


def _share_a_text(study: Study) -> bool:
    return bool(study.run and study.kept and study.run.corpus is study.kept.corpus)


def _members(study: Study) -> Members:
    members: Members = {}
    if run := study.run:
        members |= text_members(run.corpus) | run_members(run)
    if kept := study.kept:
        text = {} if _share_a_text(study) else text_members(kept.corpus)
        members |= prefixed("kept-", text | run_members(kept))
    return members


def read_study(path: str | Path, progress: Progress = silent) -> Study:
    """Without any opened vectors, which the notebook only links to."""
    path = Path(path)
    with input_file(path) as (file, _):
        try:
            archive = ArchiveReader.open(file, path.stat().st_size)
            return _read(archive, path.absolute().parent, progress)
        except LaterRelease as error:
            message = tr(
                "{name} was made by a later release of w2v-gui. Update w2v-gui to open it."
            )
            raise UserError(message.format(name=path.name)) from error
        except Damaged as error:
            message = tr("{name} is damaged or incomplete, and cannot be opened. Get a fresh copy.")
            raise UserError(message.format(name=path.name)) from error
        except UserError as error:
            message = tr("{name} is whole, but cannot be opened on this machine. {why}")
            raise UserError(message.format(name=path.name, why=error)) from error


def _read(archive: ArchiveReader, folder: Path, progress: Progress) -> Study:
    header = archive.json("run")
    require(header.get("format") == FORMAT)
    version = parsed(header.get("version"), int)
    require(version >= 1)
    if version > FORMAT_VERSION:
        raise LaterRelease
    if version == 1:
        header = older.from_version_1(header)
    if version <= 2:
        header, notebook = older.from_version_2(header)
    else:
        notebook = notebook_from(archive.json("notebook"), folder)

    contents = parsed(header, _Contents)
    run = None
    if contents.has_run:
        run = read_run_from(archive, header, read_corpus_from(archive, header))
    progress(0.5)
    kept = None
    if contents.kept:
        members = archive.under("kept-")
        shares_text = run is not None and "words" not in contents.kept
        corpus = run.corpus if run and shares_text else read_corpus_from(members, contents.kept)
        kept = read_run_from(members, contents.kept, corpus)
    return Study(run=run, kept=kept, notebook=notebook)


def _knows(head: Head) -> Layout | None:
    """Either of two signs is enough, so that a study with a damaged byte is still known for one."""
    named = head.data.startswith(b"PK\x03\x04") and head.data.startswith(b"run.json", _NAME_AT)
    return Layout() if named or head.data.startswith(b'{"format": "w2v-run"', _HEADER_AT) else None


STUDY = Format(
    "study", _knows, lambda request: read_study(request.path, request.progress), holds_study=True
)
