"""Saving runs, vectors, tables and pictures."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.errors import UserError
from engine.formats.atomic import check_output
from engine.formats.run_file import write_run
from engine.formats.table import Rows, write_csv
from engine.formats.writing import FORMATS, SpacesInWords, output_paths, write_vectors
from engine.i18n import tr
from engine.progress import Progress
from w2v_gui import pictures
from w2v_gui.dialogs import paths
from w2v_gui.dialogs.base import ask
from w2v_gui.preferences import Preferences
from w2v_gui.session import Session
from w2v_gui.views.card import Card, Line


class Saver:
    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        self._window, self._session, self._preferences = window, session, preferences

    def _stem(self) -> str:
        run = self._session.run
        return (run.source.example or Path(run.source.name).stem) if run else "word2vec"

    def _save(
        self,
        targets: list[Path],
        write: Callable[[Progress], object],
        then: Callable[[], object] = lambda: None,
        failed: Callable[[UserError], None] | None = None,
    ) -> None:
        session = self._session
        inputs = [*(session.run.source.files if session.run else ())]
        inputs += session.imported.files if session.imported else ()

        def work(progress: Progress) -> None:
            for target in targets:
                check_output(target, inputs)
            write(progress)

        def done(_: None) -> None:
            self.announce(*targets)
            then()

        session.jobs.start(
            f"save {targets[0]}", tr("Saving"), work, done, failed or session.complain
        )

    def announce(self, *saved: Path) -> None:
        self._session.notified.emit(tr("Saved {names}.").format(names=", ".join(map(str, saved))))

    def save_run(self, then: Callable[[], object] = lambda: None, furthest: bool = False) -> None:
        """The moment on the screen or, with `furthest`, all that has been trained."""
        controller, run = self._session.controller, self._session.run
        controller.pause()
        chosen = paths.to_save(self._window, tr("Save the run"), self._stem(), {tr("Run"): ".w2v"})
        if not (chosen and run):
            return
        path, moment = chosen[0], controller.snapshot(furthest)

        def saved() -> None:
            run.saved_seconds = max(run.saved_seconds, moment.result().now.seconds)
            self._preferences.remember([str(path.resolve())])
            then()

        self._save([path], lambda progress: write_run(moment.result(), path, progress), saved)

    def save_kept(self, then: Callable[[], object]) -> None:
        kept = self._session.kept
        chosen = paths.to_save(self._window, tr("Save the run"), "kept", {tr("Run"): ".w2v"})
        if not (chosen and kept):
            return

        def saved() -> None:
            kept.unsaved_seconds = 0
            then()

        self._save([chosen[0]], partial(write_run, kept.run, chosen[0]), saved)

    def export_vectors(self) -> None:
        formats = {tr(label): name for name, (label, _) in FORMATS.items()}
        kinds = {label: FORMATS[name][1] for label, name in formats.items()}
        imported = self._session.imported
        stem = (Path(imported.name).stem if imported else self._stem()) + "-vectors"
        if not (chosen := paths.to_save(self._window, tr("Export vectors"), stem, kinds)):
            return
        path, format = chosen[0], formats[chosen[1]]
        moment = self._session.controller.snapshot()

        def write(underscores: bool, progress: Progress) -> None:
            vectors = imported.vectors if imported else moment.result().vectors
            write_vectors(vectors, path, format, underscores=underscores, progress=progress)

        def save(underscores: bool) -> None:
            self._save(output_paths(path, format), partial(write, underscores), failed=refuse)

        def refuse(error: UserError) -> None:
            if isinstance(error, SpacesInWords):
                offer = tr("Use underscores"), partial(save, True)
                ask(self._window, tr("Export vectors"), str(error), offer)
            else:
                self._session.complain(error)

        save(False)

    def save_table(self, rows: Rows) -> None:
        if chosen := paths.to_save(self._window, tr("Save the table"), "table", {"CSV": ".csv"}):
            self._save([chosen[0]], lambda _: write_csv(chosen[0], rows))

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
            (pictures.save_svg if svg else pictures.save_png)(subject, path)
        except UserError as error:
            self._session.complain(error)
        else:
            self.announce(path)
