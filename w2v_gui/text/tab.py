"""The Text tab: how the text is read and what it holds, and the questions about it."""

from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.base.i18n import tr
from w2v_gui.state.view import READING
from w2v_gui.text.model import TextTabModel
from w2v_gui.text.questions.score import ScorePage
from w2v_gui.text.questions.search import SearchPage
from w2v_gui.text.questions.shift import ShiftPage
from w2v_gui.text.questions.trend import TrendPage
from w2v_gui.text.reading import ReadingPage
from w2v_gui.threads.poller import StudyPoller
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card
from w2v_gui.widgets.pages import Pages

QUESTIONS: list[Any] = [SearchPage, ShiftPage, TrendPage, ScorePage]


class TextTab(QWidget):
    """The reading, or one of the questions."""

    example_asked = Signal()
    vectors_asked = Signal()

    def __init__(self, model: TextTabModel) -> None:
        super().__init__()
        self._view = model.session.view
        self.reading = ReadingPage(model)
        self._asking = QWidget(self)  # stands for the questions, which alone need snapshots
        self.poller = StudyPoller(model.session, self._asking)
        self.questions = Pages(
            tr("Questions about the text"),
            [self.reading, *(page(self.poller) for page in QUESTIONS)],
            partial(setattr, self._view, "text_question"),
        )
        self.example = controls.tool(
            tr("Try an example"),
            tr("A made-up town’s reports, with a change planted in them"),
            self.example_asked.emit,
        )
        self.borrow = controls.tool(
            tr("Borrow vectors…"),
            tr("Ask these questions with vectors from a file, such as those of a larger corpus"),
            self.vectors_asked.emit,
        )
        self._asking.setProperty("role", "clear")
        self._asking.setLayout(controls.row(self.borrow))
        self.questions.setCornerWidget(controls.holder(controls.row(self._asking, self.example)))
        self.setLayout(controls.row(self.questions))
        self._view.watch(self._turn, "text_question")
        self._turn()

    @property
    def cards(self) -> list[Card]:
        cards: list[Card] = self.questions.cards[self.questions.key].cards
        return cards

    def turn_to(self, card: Card) -> None:
        """Bring one of `cards` into view."""
        self.reading.turn_to(card)

    def _turn(self) -> None:
        self.questions.turn_to(self._view.text_question)
        self._asking.setVisible(self.questions.key != READING)
        self.poller.catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self.poller.catch_up)
