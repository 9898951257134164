"""Capturing the present moment as a page of a lesson."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from engine.base.atomic import atomic_write
from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.lessons import versions
from engine.lessons.capture import page_of
from engine.lessons.playing import rehearse
from engine.lessons.reading import parse_lesson, read_lesson
from engine.text import read_text
from engine.watch.step import WINDOW
from w2v_gui.dialogs import paths
from w2v_gui.dialogs.base import Dialog, form
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.session import Session


class CaptureDialog(Dialog):
    """The page goes into a new lesson, or at the end of one that there is."""

    def __init__(self, parent: QWidget, session: Session, cards: Sequence[str]) -> None:
        super().__init__(parent, tr("Capture as a lesson page"), 40, 24)
        self._session = session
        controller = session.controller
        controller.pause()
        self._moment = controller.snapshot()
        frame = controller.frame
        focus = controller.focus
        run = session.study.watched
        words, window = (frame.corpus.words, frame.get(WINDOW)) if frame else ((), None)
        paired = window and focus.pair is not None and focus.pair < len(window.outside)
        self._example = run.source.example if run else ""
        self._looks = {
            "stage": ""
            if controller.stage is None
            else controller.stage.name.lower().replace("_", "-"),
            "cards": ", ".join(cards),
            "view": str(session.view.bars),
            "pin": "" if focus.pinned is None else words[focus.pinned],
            "pair": words[window.outside[focus.pair]] if window and paired else "",
            "query": " ".join(focus.query.split()),
        }
        self.heading = QLineEdit()
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setPlaceholderText(
            tr("What to say. It may quote the run, as in {centre} or {loss}.")
        )
        self.add(form({tr("Heading"): self.heading, tr("Text"): self.text}), 1)
        self.append = self.offer(tr("Add to a lesson…"), self._append, main=False)
        self.new = self.offer(tr("Save as a new lesson…"), self._new)
        self.heading.setFocus()

    def _append(self) -> None:
        def earlier(path: Path) -> str:
            read_lesson(path)  # so that nothing is added to another kind of file
            return read_text(path).replace("\r\n", "\n").rstrip()

        if path := paths.to_open(self, tr("Open a lesson")):
            self._write(path, earlier)

    def _new(self) -> None:
        if chosen := paths.to_save(
            self, tr("Capture as a lesson page"), "lesson", {tr("Lesson"): ".md"}
        ):
            self._write(chosen[0], lambda path: f"# {path.stem}\n{versions.declaration()}")

    def _write(self, path: Path, earlier: Callable[[Path], str]) -> None:
        typed = (self._example, self.heading.text(), self.text.toPlainText(), self._looks)
        moment = self._moment

        def write(progress: Progress) -> None:
            page = page_of(moment.result(), *typed)
            rehearse(parse_lesson(f"# {path.stem}\n{page}", tr("This page")), progress)
            whole = f"{earlier(path)}\n\n{page}".encode()
            with atomic_write(path) as file:
                file.write(whole)

        def saved(_: None) -> None:
            self._session.notices.announce_saved(path)
            self.accept()

        self.jobs.start(
            Task(mark("Trying the lesson out"), awaited=True), write, saved, self.problem.say
        )
