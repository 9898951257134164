"""Letting one card fill the window, by hiding all that stands beside it."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QSplitterHandle, QWidget

from w2v_gui.widgets.card import Card


class Enlarger(QObject):
    """Remembers what it hid, to put it back."""

    restored = Signal()

    def __init__(self, area: QWidget) -> None:
        super().__init__(area)
        self.card: Card | None = None
        self._area = area
        self._were_hidden: dict[QWidget, bool] = {}

    def toggle(self, card: Card) -> None:
        was = self.card
        self.restore()
        if card is was:
            return
        self.card = card
        path = list[QWidget]([card])
        while (parent := path[-1].parentWidget()) and parent is not self._area:
            path.append(parent)
        card.enlarged = True  # so that its tab leaves the arrangement alone
        direct = Qt.FindChildOption.FindDirectChildrenOnly
        for inner, outer in zip(path, [*path[1:], self._area], strict=True):
            for child in outer.findChildren(QWidget, options=direct):
                if not (child.isWindow() or isinstance(child, QSplitterHandle)):
                    self._were_hidden[child] = child.isHidden()
                    child.setVisible(child is inner)
        card.set_enlarged(True)

    def restore(self) -> None:
        if card := self.card:
            for widget, hidden in self._were_hidden.items():
                widget.setHidden(hidden)
            self.card = None
            self._were_hidden = {}
            card.set_enlarged(False)
            self.restored.emit()
