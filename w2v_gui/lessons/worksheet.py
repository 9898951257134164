"""Making the coming step into an exercise on paper, for one student or a class."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.lessons.exercise import exercises, read_class_list
from w2v_gui.dialogs import paths
from w2v_gui.dialogs.base import Dialog, ask
from w2v_gui.drawing import printing
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.session import Session
from w2v_gui.widgets import controls


class WorksheetDialog(Dialog):
    """Saves the coming step as an exercise, in two files: the sheets, and their keys."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Make a worksheet"), 36, 26)
        self._session = session
        session.controller.pause()
        self._moment = session.controller.snapshot()
        self.names = QPlainTextEdit(
            tabChangesFocus=True, placeholderText=tr("A student on each line")
        )
        self.names.setAccessibleName(tr("Class list"))
        text = tr(
            "The coming step becomes an exercise with blanks, and its key goes into a second "
            "file. With a class list, each student gets different numbers."
        )
        self.add(controls.label(text, wrap=True))
        self.add(self.names, 1)
        self.open_list = self.offer(tr("Open a class list…"), self._open_list, main=False)
        self.save = self.offer(tr("Save…"), self._save)
        self.jobs.start(
            Task(mark("Checking")),
            lambda _: exercises(self._moment.result()),
            lambda _: None,
            self._refuse,
        )

    def _refuse(self, error: object) -> None:
        self.problem.say(error)
        self.save.setEnabled(False)

    def _open_list(self) -> None:
        if path := paths.to_open(self, tr("Class list")):
            self.jobs.start(
                Task(mark("Reading")),
                lambda _: "\n".join(read_class_list(path)),
                self.names.setPlainText,
                self.problem.say,
            )

    def _save(self) -> None:
        students = [line.strip() for line in self.names.toPlainText().splitlines() if line.strip()]
        chosen = paths.to_save(self, tr("Make a worksheet"), "worksheet", printing.KINDS)
        if not chosen:
            return
        sheets = chosen[0]
        key = sheets.with_stem(f"{sheets.stem}-key")
        write = partial(self._write, [sheets, key], students)
        if key.exists():  # the file dialog has asked only about the sheets
            text = tr("{name} exists already. Replace it?").format(name=key.name)
            ask(self, tr("Make a worksheet"), text, (tr("Replace"), write))
        else:
            write()

    def _write(self, files: list[Path], students: list[str]) -> None:
        moment = self._moment

        def write(progress: Progress) -> None:
            documents = exercises(moment.result(), students, progress)
            for path, pages in zip(files, documents, strict=True):
                printing.save_page(path, pages)

        self._session.writer.write(files, write)
        self.accept()
