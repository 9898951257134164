"""The Explore tab: ask on the left, the map in the middle, and the reasons on the right."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.base.i18n import tr
from w2v_gui.drawing.theme import theme
from w2v_gui.explore.analogy import AnalogyCard
from w2v_gui.explore.map import MapCard
from w2v_gui.explore.query import QueryCard
from w2v_gui.explore.scores import ScoresCard
from w2v_gui.explore.subject import Subject
from w2v_gui.explore.trust import TrustCard
from w2v_gui.explore.why import WhyCard
from w2v_gui.explore.word_list import ListCard
from w2v_gui.threads.session import Session
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card
from w2v_gui.widgets.pages import Pages

# The cards beside the map. Each has a key and a name, and is made from the subject.
PAGES: list[Any] = [WhyCard, AnalogyCard, ListCard, TrustCard, ScoresCard]


class ExploreTab(QWidget):
    """The query, the map, and one of the pages."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.subject = subject = Subject(session, self)
        self._query = ""
        self.query = QueryCard(subject)
        self.pages = Pages(
            tr("More about the answer"), [kind(subject) for kind in PAGES], self._note_page
        )
        self.page = self.pages.cards
        self.map = MapCard(subject, lambda: self.page["list"].canvas.result)
        self.cards: list[Card] = [self.query, self.map, *self.page.values()]
        shares = {self.query: 25, self.map: 44, self.pages: 31}
        self.setLayout(controls.row(controls.splitter(Qt.Orientation.Horizontal, shares)))
        self.page["list"].listed.connect(self.map.list_changed)
        self.map.selected.connect(self._list_selected)
        subject.answered.connect(self._turn_to_analogy)
        subject.replaced.connect(self._restore)
        theme.changed.connect(self._arrange)
        self._arrange()
        subject.choose()

    def _restore(self) -> None:
        state = self.subject.state
        self._query = state.query
        self.pages.turn_to(state.page)

    def showEvent(self, event: QShowEvent) -> None:
        self.subject.follower.catch_up()

    def _arrange(self) -> None:
        """Large type leaves room for two columns."""
        analogy = self.subject.answer is not None and self.subject.answer.parallelogram is not None
        if not any(card.enlarged for card in self.cards):
            self.map.setVisible(not (theme.presenting and analogy))
            self.pages.setVisible(not theme.presenting or analogy)

    def turn_to(self, card: Card) -> None:
        self.pages.turn_to(card.key)

    def _note_page(self, key: str) -> None:
        self.subject.state.page = key

    def _list_selected(self, words: str) -> None:
        self.page["list"].box.enter(words)
        self.pages.setCurrentWidget(self.page["list"])

    def _turn_to_analogy(self) -> None:
        answer = self.subject.answer
        if answer and self.subject.state.query != self._query:
            self._query = self.subject.state.query
            if answer.parallelogram and self.pages.currentWidget() is self.page["why"]:
                self.pages.setCurrentWidget(self.page["analogy"])
            elif not answer.parallelogram and self.pages.currentWidget() is self.page["analogy"]:
                self.pages.setCurrentWidget(self.page["why"])
            self._arrange()
