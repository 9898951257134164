"""What the cards that take lists of words share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QShowEvent

from engine.analysis.lists import name_and_words
from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.formats.word_lists import read_word_list, write_word_list
from engine.vectors.table import WordVectors
from w2v_gui.dialogs import paths
from w2v_gui.explore.model import ExploreModel
from w2v_gui.threads.jobs import Task
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card
from w2v_gui.widgets.list_box import ListBox, as_one_line
from w2v_gui.widgets.table import Table, offer_table


class ListsCard(Card):
    """Boxes for lists, and a drawing whose numbers can be copied or saved from a hidden table."""

    def __init__(
        self, model: ExploreModel, title: str, caption: str, boxes: dict[str, str]
    ) -> None:
        """`boxes` has each one's name, and its hint."""
        super().__init__(title, caption)
        self.model = model
        jobs = model.session.jobs
        self.boxes = [ListBox(name, jobs, hint) for name, hint in boxes.items()]
        self.table = Table(title)
        self.verdict = controls.Note("heading")
        self.note = controls.Note()
        self.table.setParent(self)
        self.table.hide()
        offer_table(self, lambda: self.table)
        for box in self.boxes:
            box.entered.connect(self._enter)
            box.open_asked.connect(self._open)
            box.save_asked.connect(self._save)
        model.replaced.connect(self._restore)
        model.changed.connect(self.refresh)

    def typed(self) -> list[str]:
        """The lists, from the state."""
        raise NotImplementedError

    def keep(self, typed: list[str]) -> None:
        """Put the lists into the state."""
        raise NotImplementedError

    def question(self, vectors: WordVectors, typed: list[str]) -> Callable[[], Any] | None:
        """The work to do, unless too little has been typed."""
        raise NotImplementedError

    def show_result(self, result: Any) -> None:
        """`result` is None if there is none."""
        raise NotImplementedError

    def labelled(self, *indices: int) -> Any:
        """A row of boxes, each after its name."""
        labels = [controls.label(self.boxes[index].box.accessibleName()) for index in indices]
        for label in labels:
            label.setMinimumWidth(label.fontMetrics().horizontalAdvance("Words"))
        parts = zip(labels, (self.boxes[index] for index in indices), strict=True)
        return controls.panel(controls.row(*(part for pair in parts for part in pair)))

    def say_notes(self, *notes: str) -> None:
        repeated = None if self.model.vectors is None else self.model.vectors.extras.repeated
        self.note.say(" ".join([*notes, *([repeated.coverage] if repeated else [])]))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if (vectors := self.model.vectors) is None or not self.isVisible():
            return
        for box in self.boxes:
            box.box.vectors = vectors
        if work := self.question(vectors, self.typed()):
            self.model.work(self, mark("Comparing"), lambda _: work(), self._show, self._refuse)
        else:
            self._show(None)

    def _show(self, result: Any) -> None:
        for note in (self.problem, self.verdict, self.note):
            note.say()
        self.table.fill()
        self.show_result(result)

    def _refuse(self, error: UserError) -> None:
        self._show(None)
        self.problem.say(error)

    def _restore(self) -> None:
        for box, text in zip(self.boxes, self.typed(), strict=True):
            box.box.setText(text)
            box.box.setCursorPosition(0)
            box.named = self.model.state.named

    def _enter(self) -> None:
        self.keep([box.text() for box in self.boxes])
        self.refresh()

    def _open(self, box: ListBox) -> None:
        if path := paths.to_open(self, tr("Open a list of words")):
            self.model.session.jobs.start(
                Task(mark("Reading"), box),
                lambda _: f"{path.stem[:40]}: {as_one_line(read_word_list(path))}",
                box.box.enter,
                self.problem.say,
            )

    def _save(self, box: ListBox) -> None:
        name, words = name_and_words(box.text())
        if chosen := paths.to_save(
            self, tr("Save the list"), name or "words", {tr("Text"): ".txt"}
        ):
            self.model.session.save([chosen[0]], lambda _: write_word_list(chosen[0], words))
