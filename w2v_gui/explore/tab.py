"""The Explore tab: ask on the left, the map in the middle, and the reasons on the right."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from engine.i18n import tr
from w2v_gui import widgets
from w2v_gui.explore.analogy import AnalogyCard
from w2v_gui.explore.map import MapCard
from w2v_gui.explore.query import QueryCard
from w2v_gui.explore.scores import ScoresCard
from w2v_gui.explore.subject import Subject
from w2v_gui.explore.trust import TrustCard
from w2v_gui.explore.why import WhyCard
from w2v_gui.explore.word_list import ListCard
from w2v_gui.session import Session
from w2v_gui.theme import theme
from w2v_gui.views.card import Card


class ExploreTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.subject = subject = Subject(session, self)
        self._query = ""
        self.query, self.why, self.analogy = (
            QueryCard(subject),
            WhyCard(subject),
            AnalogyCard(subject),
        )
        self.list, self.trust, self.scores = (
            ListCard(subject),
            TrustCard(subject),
            ScoresCard(subject),
        )
        self.map = MapCard(subject, lambda: self.list.canvas.result)
        self.pages = QTabWidget(documentMode=True)
        self.pages.tabBar().setAccessibleName(tr("More about the answer"))
        self.pages.tabBar().setDrawBase(False)
        names = tr("Why"), tr("Analogy"), tr("List"), tr("Trust"), tr("Scores")
        cards = self.why, self.analogy, self.list, self.trust, self.scores
        self.cards = [self.query, self.map, *cards]
        for card, name in zip(cards, names, strict=True):
            self.pages.addTab(card, name)
        self.pages.currentChanged.connect(self._refresh_page)
        self._splitter = QSplitter(
            Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=7
        )
        for part in (self.query, self.map, self.pages):
            self._splitter.addWidget(part)
        self._splitter.setSizes([2500, 4400, 3100])
        self.setLayout(widgets.row(self._splitter))
        self.list.listed.connect(self.map.list_changed)
        self.map.selected.connect(self._list_selected)
        subject.answered.connect(self._turn_to_analogy)
        theme.changed.connect(self._arrange)
        self._arrange()
        subject.choose()

    def carry_on_from(self, old: "ExploreTab") -> None:
        self.subject.first_query = old.subject.query
        self.subject.choose(old.subject.matrix)
        self.list.box.enter(old.list.box.text())
        self.query.box.history = old.query.box.history
        self.pages.setCurrentIndex(old.pages.currentIndex())

    def showEvent(self, event: QShowEvent) -> None:
        self.subject.follower.catch_up()

    def _arrange(self) -> None:
        """Large type leaves room for two columns."""
        analogy = self.subject.answer is not None and self.subject.answer.parallelogram is not None
        if not any(card.enlarged for card in self.cards):
            self.map.setVisible(not (theme.presenting and analogy))
            self.pages.setVisible(not theme.presenting or analogy)

    def turn_to(self, card: Card) -> None:
        if self.pages.indexOf(card) >= 0:
            self.pages.setCurrentWidget(card)

    def _refresh_page(self) -> None:
        if isinstance(card := self.pages.currentWidget(), Card):
            card.refresh()

    def _list_selected(self, words: str) -> None:
        self.list.box.enter(words)
        self.pages.setCurrentWidget(self.list)

    def _turn_to_analogy(self) -> None:
        answer = self.subject.answer
        if answer and self.subject.query != self._query:
            self._query = self.subject.query
            if answer.parallelogram and self.pages.currentWidget() is self.why:
                self.pages.setCurrentWidget(self.analogy)
            elif not answer.parallelogram and self.pages.currentWidget() is self.analogy:
                self.pages.setCurrentWidget(self.why)
            self._arrange()
