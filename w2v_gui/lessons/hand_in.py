"""Saving a student's first answers as one page."""

from PySide6.QtWidgets import QLineEdit, QWidget

from engine.base.i18n import tr
from engine.lessons.homework import hand_in
from w2v_gui.dialogs import paths
from w2v_gui.dialogs.base import Dialog, ask, form
from w2v_gui.drawing import printing
from w2v_gui.lessons.player import LessonPlayer
from w2v_gui.state.preferences import Preferences
from w2v_gui.threads.session import Session
from w2v_gui.widgets import controls


class HandInDialog(Dialog):
    """Saves the answers to hand in, or clears them for the next student at this computer."""

    def __init__(
        self, parent: QWidget, session: Session, player: LessonPlayer, preferences: Preferences
    ) -> None:
        super().__init__(parent, tr("Hand in"))
        self._parent = parent
        self._session = session
        self._player = player
        self._preferences = preferences
        self.name = QLineEdit(preferences.student, maxLength=200)
        about = tr("This saves your name, and your first answer to each question.")
        self.add(controls.label(about, wrap=True))
        self.add(form({tr("Name"): self.name}))
        self.offer_and_close(tr("Clear my answers…"), self._confirm_clearing, main=False)
        self.save = self.offer(tr("Save…"), self._save)
        self.name.setFocus()

    def _save(self) -> None:
        name = self.name.text().strip()
        if not name:
            self.problem.say(tr("Type your name."))
            return
        chosen = paths.to_save(self, tr("Hand in"), "word2vec-lessons", printing.KINDS)
        if not chosen:
            return
        path = chosen[0]
        self._preferences.student = name
        page = hand_in(name, self._player.answers.records)
        self._session.writer.write([path], lambda _: printing.save_page(path, page, one_sheet=True))
        self.accept()

    def _confirm_clearing(self) -> None:
        player = self._player
        preferences = self._preferences

        def clear() -> None:
            player.answers.clear()
            preferences.student = ""
            player.changed.emit()

        ask(
            self._parent,
            tr("Hand in"),
            tr("Every tick, score and answer on this computer will be forgotten."),
            (tr("Clear"), clear),
        )
