"""What was noticed in reading a text, each with its way out, and what was left out."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from engine.text import ReadResult
from w2v_gui.text.model import TextTabModel
from w2v_gui.widgets import controls


class ReadingNotices(QWidget):
    """A sentence for each notice, and under it a button if an option would mend it."""

    def __init__(self, model: TextTabModel) -> None:
        super().__init__()
        self.setProperty("role", "clear")
        self.buttons: list[QPushButton] = []
        self._model = model
        self._read: ReadResult | None = None
        self._parts: list[QWidget] = []
        self._column = controls.column(spacing=4)
        self.setLayout(self._column)

    def text(self) -> str:
        return "\n".join(self._read.notices) if self._read else ""

    def show_reading(self, read: ReadResult | None) -> None:
        if read is self._read:
            return
        self._read = read
        for part in self._parts:
            part.hide()
            part.deleteLater()
        self._parts = []
        self.buttons = []
        for hint in read.hints if read else ():
            self._add(controls.label(hint.finding, "warning", wrap=True))
            if hint.remedy:
                mend = partial(self._model.read_again, **hint.changes)
                self.buttons.append(controls.button(hint.remedy, mend))
                self._add(self.buttons[-1])
        for omission in read.omissions if read else ():
            self._add(controls.label(omission.notice(), "muted", wrap=True))

    def _add(self, part: QWidget) -> None:
        part.setMinimumWidth(1)  # a long link must not widen the panel
        self._parts.append(part)
        self._column.addWidget(part)
