"""The Explore tab: one question at a time, beside the map."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.base.i18n import tr
from w2v_gui.cards.answer_card import AnswerCard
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

# The cards beside the map. Each is an `AnswerCard`, made from the tab's model.
PAGES: list[Callable[[ExploreModel], AnswerCard]] = [
    NearCard,
    WhyCard,
    AxisCard,
    BiasCard,
    GroupsCard,
    ListCard,
    ScoresCard,
]


class ExploreTab(QWidget):
    """One of the pages, and the map."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._view = session.view
        self.model = ExploreModel(session, self)
        cards = [make(self.model) for make in PAGES]
        self.pages = Pages(tr("Questions"), cards, partial(setattr, self._view, "explore_page"))
        self.page = self.pages.cards
        self.query: NearCard = self.page["near"]
        self.map = MapCard(self.model)
        self.setLayout(
            controls.row(
                controls.splitter(Qt.Orientation.Horizontal, {self.pages: 49, self.map: 51})
            )
        )
        self.map.selected.connect(self._list_selected)
        self._view.watch(self._turn, "explore_page")
        self._turn()

    @property
    def cards(self) -> list[Card]:
        return [self.page[self.pages.key], self.map]

    def _turn(self) -> None:
        self.pages.turn_to(self._view.explore_page)

    def showEvent(self, event: QShowEvent) -> None:
        self.model.catch_up()
        self.query.refresh()

    def _list_selected(self, words: str) -> None:
        self.page["list"].edit(words=words)
        self._view.explore_page = "list"
