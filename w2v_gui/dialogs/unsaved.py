"""The question before unsaved work is lost."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.base.i18n import tr
from w2v_gui.dialogs.base import ask
from w2v_gui.state.study import StudyState
from w2v_gui.state.work import Work, not_covered
from w2v_gui.threads.runs import Then
from w2v_gui.threads.session import Session


class UnsavedWorkPrompt:
    """Everything that would drop some of the user's work asks here first."""

    def __init__(self, window: QWidget, session: Session, save: Callable[[Then], None]) -> None:
        """`save` saves the study, and then goes on."""
        self._window = window
        self._session = session
        self._save = save

    def before_closing(self, go_on: Then) -> None:
        self._ask(self._session.study.lost_without(), go_on)

    def before_opening_study(self, brings_kept: bool, go_on: Then) -> None:
        """A kept run stays, unless the other study brings one of its own."""
        study = self._session.study
        staying = [] if brings_kept else StudyState(kept=study.kept).works()
        self._ask(not_covered(study.lost_without(), staying), go_on)

    def before_opening_text(self, go_on: Then) -> None:
        self._ask(self._session.study.lost_without("own", "draft"), go_on)

    def before_opening_draft(self, go_on: Then) -> None:
        self._ask(self._session.study.lost_without("draft"), go_on)

    def before_replacing(self, name: str, go_on: Then) -> None:
        """The user has asked to replace this run, so only a real loss is put to them."""
        self._ask(
            [work for work in self._session.study.lost_without(name) if not work.minor], go_on
        )

    def _ask(self, lost: list[Work], go_on: Then) -> None:
        if not lost:
            go_on()
            return
        self._session.controller.pause()
        lines = [f"•  {text}" for text in dict.fromkeys(work.description for work in lost)]
        text = "\n".join([tr("This is not saved, and would be lost:"), *lines])
        discard = (tr("Discard"), go_on)
        save = (tr("Save…"), partial(self._save, go_on))
        ask(self._window, tr("Save your work?"), text, discard, save)
