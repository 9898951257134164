"""What the dialogs have in common."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QPushButton, QSpinBox, QWidget

from engine.i18n import tr
from w2v_gui import widgets
from w2v_gui.jobs import Jobs
from w2v_gui.status import JobBar
from w2v_gui.theme import theme


class Dialog(QDialog):
    """It shows its own problems and progress, and its jobs end with it."""

    def __init__(self, parent: QWidget, title: str, width: float = 34, height: float = 0) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(round(min(width, 34) * theme.em))
        self.resize(
            min(parent.width(), round(width * theme.em)),
            min(parent.height(), round(height * theme.em)),
        )
        self.jobs, self.problem = Jobs(self), widgets.Note("problem")
        self.finished.connect(lambda: self.jobs.close(patience=0))
        self.cancel = widgets.button(tr("Cancel"), self.reject)
        self.body = widgets.column(spacing=8)
        self.buttons = widgets.row(JobBar(self.jobs), widgets.STRETCH, self.cancel)
        self.setLayout(widgets.column(self.body, self.problem, self.buttons, spacing=8))
        self.setContentsMargins(14, 12, 14, 12)

    def add(self, part: QWidget | QLayout, stretch: int = 0) -> None:
        self.body.addLayout(widgets.row(part), stretch)

    def offer(self, text: str, action: Callable[[], object], main: bool = True) -> QPushButton:
        button = widgets.button(text, action, role="main" if main else "")
        button.setDefault(main)
        self.buttons.addWidget(button)
        if main:
            button.setFocus()
        return button

    def offer_and_close(
        self, text: str, action: Callable[[], object], main: bool = True
    ) -> QPushButton:
        def act() -> None:
            self.accept()
            action()

        return self.offer(text, act, main)


def form(fields: dict[str, Any]) -> QFormLayout:
    layout = QFormLayout()
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    layout.setVerticalSpacing(6)
    for name, field in fields.items():
        field.setAccessibleName(name)
        layout.addRow(widgets.label(name), field)
    return layout


def whole_number(low: int, high: int, value: int) -> QSpinBox:
    box = QSpinBox(minimum=low, maximum=high)
    box.setValue(value)
    return box


def ask(
    parent: QWidget, title: str, text: str, *choices: tuple[str, Callable[[], object]]
) -> Dialog:
    """A question. The last choice is the main one, and Cancel does nothing."""
    dialog = Dialog(parent, title)
    dialog.add(widgets.label(text, wrap=True))
    for index, (label, action) in enumerate(choices, 1):
        dialog.offer_and_close(label, action, main=index == len(choices))
    dialog.open()
    return dialog
