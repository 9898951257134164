"""The Explore tab: one question at a time, beside the map."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.base.i18n import tr
from w2v_gui.explore.axis import AxisCard
from w2v_gui.explore.bias import BiasCard
from w2v_gui.explore.groups import GroupsCard
from w2v_gui.explore.map import MapCard
from w2v_gui.explore.model import ExploreModel
from w2v_gui.explore.near import NearCard
from w2v_gui.explore.scores import ScoresCard
from w2v_gui.explore.why import WhyCard
from w2v_gui.explore.word_list import ListCard
from w2v_gui.threads.session import Session
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card
from w2v_gui.widgets.pages import Pages

# The cards beside the map. Each has a key and a name, and is made from the subject.
PAGES: list[Any] = [NearCard, WhyCard, AxisCard, BiasCard, GroupsCard, ListCard, ScoresCard]


class ExploreTab(QWidget):
    """One of the pages, and the map."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.model = model = ExploreModel(session, self)
        self.pages = Pages(tr("Questions"), [kind(model) for kind in PAGES], self._note_page)
        self.page = self.pages.cards
        self.map = MapCard(model)
        self.query: NearCard = self.page["near"]
        self.setLayout(
            controls.row(
                controls.splitter(Qt.Orientation.Horizontal, {self.pages: 49, self.map: 51})
            )
        )
        self.map.selected.connect(self._list_selected)
        model.page_asked.connect(self.pages.turn_to)
        model.replaced.connect(self._restore)
        model.choose()

    @property
    def cards(self) -> list[Card]:
        return [self.page[self.pages.key], self.map]

    def _restore(self) -> None:
        self.pages.turn_to(self.model.state.page)

    def showEvent(self, event: QShowEvent) -> None:
        self.model.poller.catch_up()

    def turn_to(self, card: Card) -> None:
        self.pages.turn_to(card.key)

    def _note_page(self, key: str) -> None:
        self.model.state.page = key
        self.model.arranged.emit()

    def _list_selected(self, words: str) -> None:
        self.pages.turn_to("list")
        self.page["list"].boxes[0].box.enter(words)
