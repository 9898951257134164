"""Exporting a bundle: what a reader needs to repeat the study."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from engine.base.i18n import mark, tr
from engine.questions.bundle import write_bundle
from engine.study.notebook import Answered
from engine.study.study import Study
from w2v_gui.dialogs import paths
from w2v_gui.dialogs.base import Dialog
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.session import Session
from w2v_gui.widgets import controls

_BUNDLING = Task(mark("Working out the tables"), lasting=True)


class BundleDialog(Dialog):
    """Says what goes in, and asks whether the text does."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        capture: Callable[[], Callable[[], Study]],
        stem: str,
    ) -> None:
        """What `capture` returns is for a job to call."""
        super().__init__(parent, tr("Export a bundle"))
        self._session = session
        self._capture = capture
        self._stem = stem
        about = tr(
            "A bundle is a folder with the methods, your lists and phrases, a table for each "
            "question, and checksums. Its repeat.py trains again, and says whether the tables "
            "agree. The tables show the documents’ titles and fields, but no passage unless the "
            "text goes in."
        )
        self.with_text = controls.switch(tr("Put the whole text in too"))
        self.add(controls.label(about, wrap=True))
        run = session.study.watched
        text = run.corpus.fingerprint if run else ""
        self._on_record = [each for each in session.study.history if each.text == text]
        self.questions = QListWidget()
        self.questions.setAccessibleName(tr("Questions about the text"))
        for each in self._on_record:
            item = QListWidgetItem(_described(each), self.questions)
            item.setCheckState(Qt.CheckState.Checked)
        if self._on_record:
            on_list = tr("You have asked these of the text. Untick one to take it off the record.")
            self.add(controls.label(on_list, wrap=True))
            self.add(self.questions, 1)
        else:
            self.questions.deleteLater()
        self.add(self.with_text)
        self.save = self.offer(tr("Choose where…"), self._save)

    def _save(self) -> None:
        title = tr("Choose the folder in which to make the bundle")
        for parent in paths.folder_to_open(self, title):
            self._write(_unused(parent / f"{self._stem}-bundle"), self.with_text.isChecked())
            self.accept()

    def _write(self, folder: Path, with_text: bool) -> None:
        notices = self._session.notices
        unticked = [
            each
            for line, each in enumerate(self._on_record)
            if self.questions.item(line).checkState() == Qt.CheckState.Unchecked
        ]
        state = self._session.study
        state.history = tuple(each for each in state.history if each not in unticked)
        study = self._capture()
        self._session.jobs.start(
            _BUNDLING,
            lambda progress: write_bundle(study(), folder, with_text, progress),
            lambda said: notices.announce_saved(folder, more=" ".join(said)),
            notices.complain,
        )


def _described(answered: Answered) -> str:
    """With all that was asked, since two questions may have one subject."""
    arguments = {**answered.asked.arguments, "top": 0, "vectors": ""}
    values = [
        ", ".join(value) if isinstance(value, list | tuple) else str(value)
        for value in arguments.values()
        if value
    ]
    return f"{answered.asked.question}: {'; '.join(values)}"


def _unused(wanted: Path) -> Path:
    path = wanted
    number = 1
    while path.exists():
        number += 1
        path = wanted.with_name(f"{wanted.name}-{number}")
    return path
