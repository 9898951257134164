"""The Train tab's cards, in rows that the user can resize."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from engine.models.registry import traits_of
from engine.models.settings import Settings
from w2v_gui.drawing.canvas import Canvas
from w2v_gui.drawing.theme import theme
from w2v_gui.threads.controller import SLOW_MOTION
from w2v_gui.threads.session import Session
from w2v_gui.train.cards import CARDS
from w2v_gui.train.frame_card import Shown
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card

Rows = tuple[tuple[str, ...], ...]


class CardBoard(QWidget):
    """Arranges the cards that apply to the model, as each declares."""

    def __init__(self, session: Session, sizes: dict[str, list[int]]) -> None:
        """`sizes` is where it remembers how the user has dragged each arrangement."""
        super().__init__()
        self._controller = controller = session.controller
        self.cards = {card.key: card(session) for card in CARDS}
        self._sizes = sizes
        self._arranged = tuple[tuple[str, ...], ...]()
        self._chosen: tuple[str, ...] = ()
        self._column = self._splitter(Qt.Orientation.Vertical)
        self._rows = [self._splitter(Qt.Orientation.Horizontal) for _ in range(3)]
        for row in self._rows:
            self._column.addWidget(row)
        for card in self.cards.values():
            self._rows[0].addWidget(card)
        self.setLayout(controls.row(self._column))
        self.arrange()
        controller.shown.connect(self.arrange)
        # Not `changed`: a card that is being resized can cause that, and moving it then crashes Qt.
        controller.speed_changed.connect(self.arrange)
        theme.changed.connect(self.arrange)

    def _splitter(self, orientation: Qt.Orientation) -> QSplitter:
        splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=7)
        splitter.splitterMoved.connect(self._remember)
        return splitter

    def choose(self, names: tuple[str, ...], pointed: str = "") -> None:
        """Show only these beside the sentence or, given none, the usual cards."""
        self._chosen = names
        for name, card in self.cards.items():
            card.point_at(name == pointed)
        self.arrange()
        for canvas in self.findChildren(Canvas):  # a lesson's veil may have changed
            canvas.update()

    def enlargeable(self) -> list[Card]:
        """Those that apply to the model, in the order of the keys that enlarge them."""
        frame = self._controller.frame
        return [
            c for c in self.cards.values() if not c.plain and (not frame or c.applies(frame.traits))
        ]

    def _wanted(self) -> Rows:
        controller = self._controller
        cards = sorted(self.cards.values(), key=lambda c: c.place)
        frame = controller.frame
        traits = frame.traits if frame else traits_of(Settings(objective="softmax"))
        staged = controller.stage is not None or controller.speed == SLOW_MOTION
        when = Shown.PRESENTING_STAGES if staged else Shown.PRESENTING_RUN
        when = when if theme.presenting else Shown.AT_DESK
        fitting = [card for card in cards if card.applies(traits)]
        usual = [card for card in fitting if when in card.shown]
        crowded_out = {card.crowds_out for card in usual}
        instead = {
            other.key: card.key
            for card in fitting
            for other in card.stands_in
            if other.presenting == theme.presenting and controller.stage in other.stages
        }
        top, middle, bottom = (
            tuple(
                instead.get(c.key, c.key)
                for c in usual
                if c.place[0] == row and c.key not in crowded_out
            )
            for row in range(3)
        )
        if self._chosen:
            rest = tuple(name for name in self._chosen if name not in top) or middle[:1]
            if theme.presenting:
                return top, rest[:2], ()
            if len(rest) == 2 and any(self.cards[name].square for name in rest):
                return top, rest, ()
            return top, rest[:-2] or rest[:1], rest[-2:] if len(rest) > 2 else rest[1:]
        return (top, middle + bottom, ()) if theme.presenting else (top, middle, bottom)

    def arrange(self) -> None:
        wanted = self._wanted()
        if wanted == self._arranged or any(card.enlarged for card in self.cards.values()):
            return
        self._arranged = wanted
        alone = len(wanted[1] + wanted[2]) == 1
        for name, card in self.cards.items():
            if not any(name in names for names in wanted):
                card.hide()
        for row, names in zip(self._rows, wanted, strict=True):
            for index, name in enumerate(names):
                row.insertWidget(index, self.cards[name])
                self.cards[name].magnify(bool(self._chosen) and row is self._rows[1] and alone)
                self.cards[name].show()
            row.setVisible(bool(names))
        for row, names in zip(self._rows, wanted, strict=True):
            breadths = [1 if self._chosen else self.cards[name].breadth for name in names]
            self._resize(row, "+".join(names), [100 * each // sum(breadths) for each in breadths])
        heights = [20, 39, 41] if wanted[2] else [32, 68]
        self._resize(
            self._column,
            self._height_key(),
            heights if wanted[0] else [0, 50, 50 * bool(wanted[2])],
        )

    def _height_key(self) -> str:
        return f"rows {sum(map(bool, self._arranged))}" + " below" * (not self._arranged[0])

    def _resize(self, splitter: QSplitter, key: str, shares: list[int]) -> None:
        sizes = self._sizes.get(key, [])
        sizes = (
            sizes[: len(shares)]
            if len(sizes) >= len(shares) and splitter is self._column
            else sizes
        )
        sizes = sizes if len(sizes) == len(shares) else [100 * share for share in shares]
        splitter.setSizes(sizes + [0] * (splitter.count() - len(sizes)))

    def _remember(self) -> None:
        keys = [self._height_key(), *("+".join(names) for names in self._arranged)]
        for key, splitter in zip(keys, [self._column, *self._rows], strict=True):
            self._sizes[key] = [
                size for size in splitter.sizes() if size or splitter is self._column
            ]
