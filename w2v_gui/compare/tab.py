"""The Compare tab: two runs, or several models."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.base.i18n import tr
from w2v_gui.compare.models import ModelsCard
from w2v_gui.compare.runs import RunsPage
from w2v_gui.dialogs.unsaved import UnsavedWorkPrompt
from w2v_gui.threads.poller import StudyPoller
from w2v_gui.threads.session import Session
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card
from w2v_gui.widgets.pages import Pages


class CompareTab(QWidget):
    """One of the two at a time."""

    def __init__(self, session: Session, prompt: UnsavedWorkPrompt) -> None:
        super().__init__()
        self._view = session.view
        self.poller = StudyPoller(session, self)
        self.runs = RunsPage(self.poller, prompt)
        self.models = ModelsCard(self.poller)
        turned = partial(setattr, session.view, "compare_page")
        self.pages = Pages(tr("What to compare"), [self.runs, self.models], turned)
        self.setLayout(controls.row(self.pages))
        session.view.watch(self._turn, "compare_page")
        self._turn()

    def _turn(self) -> None:
        self.pages.turn_to(self._view.compare_page)

    def showEvent(self, event: QShowEvent) -> None:
        self.poller.catch_up()

    @property
    def cards(self) -> list[Card]:
        page = self.pages.cards[self.pages.key]
        return [page] if isinstance(page, Card) else list(page.cards)
