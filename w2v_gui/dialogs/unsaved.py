"""The question before a run is lost."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.base.i18n import tr
from w2v_gui.dialogs.base import ask
from w2v_gui.state.items import Item, KeptRun, OpenRun
from w2v_gui.threads.session import Session, Then


class UnsavedWorkPrompt:
    """Everything that would drop a run goes through here."""

    def __init__(
        self, window: QWidget, session: Session, save: Callable[[OpenRun, Then], None]
    ) -> None:
        """`save` saves all that a run has been trained, and then goes on."""
        self._window = window
        self._session = session
        self._save = save

    def before_losing(self, items: Sequence[Item | None], go_on: Then) -> None:
        self._ask_about(self._session.open.at_risk(items), items, go_on)

    def before_losing_own(self, go_on: Then) -> None:
        self.before_losing([self._session.open.own], go_on)

    def keep_run(self) -> None:
        self.before_losing([self._session.open.kept], self._session.keep)

    def forget_kept(self) -> None:
        kept = [self._session.open.kept]
        self.before_losing(kept, partial(self._session.replace, kept))

    def _ask_about(self, runs: list[OpenRun], leaving: Sequence[Item | None], go_on: Then) -> None:
        if not runs:
            go_on()
            return
        self._session.controller.pause()
        run = runs[0]
        rest = partial(self._ask_about, runs[1:], leaving, go_on)
        seconds = self._session.open.unsaved_seconds(run, filter(None, leaving))
        if run.saves.overwritten:
            text = tr("This run was trained further than any saved file now holds.")
        elif isinstance(run, KeptRun):
            text = tr(
                "The run kept in Compare has {seconds:,.0f} seconds of training that are not saved."
            )
        else:
            text = tr("This run has {seconds:,.0f} seconds of training that are not saved.")
        choices = (tr("Discard"), rest), (tr("Save…"), partial(self._save, run, rest))
        ask(self._window, tr("Keep this run?"), text.format(seconds=seconds), *choices)
