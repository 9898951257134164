"""Standard widgets, set up the way this program wants them."""

import html
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QTextBrowser,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from w2v_gui.drawing.canvas import NOT_PICTURED

STRETCH = None  # among the parts of a row or column


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


class Note(QLabel):
    """A sentence that takes no room while it is empty."""

    def __init__(self, role: str = "muted") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", role)
        self.hide()

    def say(self, text: object = "") -> None:
        self.setText(str(text))
        self.setVisible(bool(str(text)))


def tooltip(text: str) -> str:
    """Plain text as a tooltip, which would otherwise guess that it is HTML."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def button(text: str, action: Callable[[], object], help: str = "", role: str = "") -> QPushButton:
    made = QPushButton(text.replace("&", "&&"), autoDefault=False)
    made.setProperty("role", role)
    made.setToolTip(tooltip(help))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, Space should still play
    made.pressed.connect(finish_typing)
    made.clicked.connect(lambda: action())
    return made


def finish_typing() -> None:
    """A number that was typed counts, although the button takes no focus from its box."""
    if isinstance(box := QApplication.focusWidget(), QLineEdit | QAbstractSpinBox):
        box.clearFocus()


def tool(text: str, name: str, action: Callable[[], object] | None = None) -> QToolButton:
    made = QToolButton()
    made.setText(text)
    made.setAccessibleName(name)
    made.setToolTip(tooltip(name))
    if action:
        made.clicked.connect(lambda: action())
    return made


def choice(name: str, options: Mapping[Any, str], action: Callable[[], object]) -> QComboBox:
    """A drop-down whose `currentData` is a key of `options`. Only the user sets off `action`."""
    made = QComboBox()
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    for value, text in options.items():
        made.addItem(text, value)
    made.activated.connect(lambda _: action())
    return made


def switch(text: str = "", help: str = "") -> QCheckBox:
    made = QCheckBox(text)
    made.setToolTip(tooltip(help))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


def reader(name: str) -> QTextBrowser:
    """For formatted text. It follows no links."""
    made = QTextBrowser(openLinks=False)
    made.setTabChangesFocus(True)
    made.setAccessibleName(name)
    return made


def select(box: QComboBox, value: object) -> None:
    box.setCurrentIndex(max(0, box.findData(value)))


def row(*parts: QWidget | QLayout | None, spacing: int = 6) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing)


def column(*parts: QWidget | QLayout | None, spacing: int = 6) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing)


def _fill(layout: QBoxLayout, parts: tuple[Any, ...], spacing: int) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def splitter(orientation: Qt.Orientation, shares: Mapping[QWidget, int]) -> QSplitter:
    made = QSplitter(orientation, childrenCollapsible=False, handleWidth=7)
    for part in shares:
        made.addWidget(part)
    made.setSizes([100 * share for share in shares.values()])
    return made


def share_evenly(widget: QWidget) -> None:
    """Have it take its share of a layout, whatever its contents would like."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)


def holder(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setProperty("role", "clear")
    made.setLayout(layout)
    return made


def panel(layout: QLayout) -> QWidget:
    """Controls with their labels, which a saved picture leaves out."""
    made = holder(layout)
    made.setProperty(NOT_PICTURED, True)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    """Scrolls up and down only."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area
