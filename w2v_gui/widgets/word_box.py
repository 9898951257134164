"""A box for words, with completion from the vocabulary and a history."""

import re

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from engine.vectors.query import complete
from engine.vectors.table import WordVectors
from w2v_gui.threads.jobs import Jobs, Task

_COMPLETING = Task("", "completion")
_LAST_WORD = re.compile(r"[^\s+,，、＋－−]*$")


class WordBox(QLineEdit):
    """Completes the word being typed. Up and Down go through what was entered before."""

    entered = Signal(str)

    def __init__(self, name: str, jobs: Jobs, hint: str = "") -> None:
        super().__init__(placeholderText=hint or name)
        self.setAccessibleName(name)
        self.vectors: WordVectors | None = None
        self.history: list[str] = []
        self._jobs = jobs
        self._matches = QStringListModel(self)
        self.completion = QCompleter(self._matches, self)
        self.completion.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completion.setWidget(self)
        self.completion.activated.connect(self._accept)
        self.textEdited.connect(self._look_up)

    def enter(self, text: str) -> None:
        self._jobs.cancel(_COMPLETING)
        self.setText(text)
        if text.strip():
            self.history[:] = [*(old for old in self.history if old != text), text]
        self.entered.emit(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completion.popup()
        keys = Qt.Key
        assert popup
        if event.key() in (keys.Key_Return, keys.Key_Enter):
            if popup.isVisible() and popup.selectionModel().hasSelection():
                event.ignore()  # the completer takes it
                return
            popup.hide()
            self.enter(self.text())
        elif event.key() in (keys.Key_Up, keys.Key_Down) and self.history:
            at = (
                self.history.index(self.text())
                if self.text() in self.history
                else len(self.history)
            )
            at += -1 if event.key() == keys.Key_Up else 1
            self.setText(self.history[max(0, min(at, len(self.history) - 1))])
        else:
            super().keyPressEvent(event)

    def _prefix(self) -> str:
        found = _LAST_WORD.search(self.text())
        return found[0] if found else ""

    def _look_up(self) -> None:
        vectors = self.vectors
        prefix = self._prefix()

        def find(_: object) -> list[str]:
            return complete(vectors, prefix) if vectors is not None and prefix else []

        self._jobs.start(_COMPLETING, find, self._offer, lambda _: None)

    def _offer(self, words: list[str]) -> None:
        self._matches.setStringList(words)
        if words and words != [self._prefix()] and self.hasFocus():
            self.completion.complete()
        elif popup := self.completion.popup():
            popup.hide()

    def _accept(self, word: str) -> None:
        self.enter(self.text().removesuffix(self._prefix()) + word)
