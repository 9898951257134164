"""Saving runs, vectors, tables and pictures."""

from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress
from engine.formats.runs.run_file import holds_text_notice, write_run
from engine.formats.spreadsheet import Rows, write_csv
from engine.formats.writing import WRITERS, SpacesInWords, output_paths, write_vectors
from w2v_gui.dialogs import paths
from w2v_gui.dialogs.base import ask
from w2v_gui.drawing import pictures
from w2v_gui.state.items import OpenRun, notes_of
from w2v_gui.state.preferences import Preferences
from w2v_gui.threads.session import Session, Then
from w2v_gui.widgets.card import Card, Line


class Saver:
    """Asks where, and has the session write."""

    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        self._window = window
        self._session = session
        self._preferences = preferences

    def _stem(self) -> str:
        run = self._session.open.watched
        return (run.source.example or Path(run.source.name).stem) if run else "word2vec"

    def save_run(self) -> None:
        """The moment on the screen."""
        if run := self._session.open.watched:
            self._save_run(run, lambda: None, furthest=False)

    def save_whole_run(self, run: OpenRun, then: Then) -> None:
        """All that it has been trained, even if it has gone back since."""
        self._save_run(run, then, furthest=True)

    def _save_run(self, run: OpenRun, then: Then, furthest: bool) -> None:
        self._session.controller.pause()
        stem = run.source.example or Path(run.source.name).stem
        kinds = {
            tr("Run, with its text as written"): ".w2v",
            tr("Run, with only its words"): ".w2v",
        }
        if not (chosen := paths.to_save(self._window, tr("Save the run"), stem, kinds)):
            return
        path = chosen[0]
        moment = self._session.snapshot_of(run, furthest)
        passages = chosen[1] == next(iter(kinds))
        notes = notes_of(run)

        def write(progress: Progress) -> None:
            write_run(replace(moment.result(), notes=notes), path, progress, passages)

        def saved() -> None:
            self._session.open.note_save(run, path.resolve(), moment.result().now.cursor)
            self._preferences.remember([str(path.resolve())])
            self._session.announce(path, more=holds_text_notice(moment.result()) * passages)
            then()

        self._session.save([path], write, saved)

    def export_vectors(self) -> None:
        formats = {tr(writer.label): name for name, writer in WRITERS.items()}
        kinds = {label: WRITERS[name].extension for label, name in formats.items()}
        imported = self._session.open.imported
        stem = (Path(imported.name).stem if imported else self._stem()) + "-vectors"
        if not (chosen := paths.to_save(self._window, tr("Export vectors"), stem, kinds)):
            return
        path = chosen[0]
        format = formats[chosen[1]]
        moment = self._session.controller.snapshot()

        def write(underscores: bool, progress: Progress) -> None:
            vectors = imported.vectors if imported else moment.result().vectors
            write_vectors(vectors, path, format, underscores=underscores, progress=progress)

        def save(underscores: bool) -> None:
            self._session.save(
                output_paths(path, format), partial(write, underscores), failed=refuse
            )

        def refuse(error: UserError) -> None:
            if isinstance(error, SpacesInWords):
                offer = tr("Use underscores"), partial(save, True)
                ask(self._window, tr("Export vectors"), str(error), offer)
            else:
                self._session.complain(error)

        save(False)

    def save_table(self, rows: Rows) -> None:
        if chosen := paths.to_save(self._window, tr("Save the table"), "table", {"CSV": ".csv"}):
            self._session.save([chosen[0]], lambda _: write_csv(chosen[0], rows))

    def save_picture(self, subject: QWidget) -> None:
        kinds = {"PNG": ".png"}
        drawings = [each for each in pictures.drawings_in(subject) if not isinstance(each, Line)]
        if isinstance(subject, Card) and drawings:
            kinds["SVG"] = ".svg"
        if not (chosen := paths.to_save(self._window, tr("Save a picture"), self._stem(), kinds)):
            return
        path, kind = chosen
        svg = path.suffix.lower() == ".svg" or (kind == "SVG" and path.suffix.lower() != ".png")
        try:
            if svg and "SVG" not in kinds:
                raise UserError(tr("Only a card with a drawing can be saved as SVG. Use PNG."))
            is_card = isinstance(subject, Card)
            with pictures.for_paper(subject) if is_card else nullcontext():
                if svg:
                    pictures.save_svg(subject, path)
                else:
                    pictures.save_png(subject, path, sharpness=3 if is_card else 2)
        except UserError as error:
            self._session.complain(error)
        else:
            self._session.announce(path)
