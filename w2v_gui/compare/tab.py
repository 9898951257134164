"""The Compare tab: two runs, two texts, or several models."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.base.i18n import tr
from w2v_gui.compare.models import ModelsCard
from w2v_gui.compare.runs import RunsPage
from w2v_gui.compare.texts import TextsPage
from w2v_gui.dialogs.unsaved import UnsavedWorkPrompt
from w2v_gui.threads.session import Session
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card
from w2v_gui.widgets.pages import Pages


class CompareTab(QWidget):
    """One of the three at a time."""

    def __init__(self, session: Session, prompt: UnsavedWorkPrompt) -> None:
        super().__init__()
        self.runs = RunsPage(session, prompt)
        self.texts = TextsPage(session)
        self.models = ModelsCard(session)
        turned = partial(setattr, session.view, "compare_page")
        self.pages = Pages(tr("What to compare"), [self.runs, self.texts, self.models], turned)
        self.pages.turn_to(session.view.compare_page)
        self.setLayout(controls.row(self.pages))

    @property
    def cards(self) -> list[Card]:
        page = self.pages.cards[self.pages.key]
        return [page] if isinstance(page, Card) else list(page.cards)
