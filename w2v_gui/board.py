"""The Train tab's cards, in rows that the user can resize."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from w2v_gui import widgets
from w2v_gui.controller import SLOW_MOTION
from w2v_gui.session import Session
from w2v_gui.theme import theme
from w2v_gui.views.card import FrameCard
from w2v_gui.views.loss import LossCard
from w2v_gui.views.nearest import NearestCard
from w2v_gui.views.negatives import NegativesCard
from w2v_gui.views.parameters import ParametersCard
from w2v_gui.views.prediction import PredictionCard
from w2v_gui.views.sentence import SentenceCard
from w2v_gui.views.step import StepCard
from w2v_gui.views.word_map import WordMapCard

Rows = tuple[tuple[str, ...], ...]
_WIDTHS = {
    **{"window": 1, "prediction": 47, "negatives": 26, "loss": 33},
    **{"step": 47, "parameters": 34, "map": 25, "nearest": 22},
}


class Board(QWidget):
    def __init__(self, session: Session, sizes: dict[str, list[int]]) -> None:
        """`sizes` is where it remembers how the user has dragged each arrangement."""
        super().__init__()
        self._controller = controller = session.controller
        self.step, self.negatives = StepCard(controller), NegativesCard(controller)
        self.cards: dict[str, FrameCard] = {
            "window": SentenceCard(controller),
            "prediction": PredictionCard(controller),
            "loss": LossCard(controller),
            "step": self.step,
            "parameters": ParametersCard(controller),
            "map": WordMapCard(controller),
            "negatives": self.negatives,
            "nearest": NearestCard(session),  # for lessons, whose panel takes the usual one's place
        }
        self._sizes, self._arranged = sizes, tuple[tuple[str, ...], ...]()
        self._chosen: tuple[str, ...] = ()
        self._column = self._splitter(Qt.Orientation.Vertical)
        self._rows = [self._splitter(Qt.Orientation.Horizontal) for _ in range(3)]
        for row in self._rows:
            self._column.addWidget(row)
        for card in self.cards.values():
            self._rows[0].addWidget(card)
        self.setLayout(widgets.row(self._column))
        self.arrange()
        controller.shown.connect(self.arrange)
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

    def _wanted(self) -> Rows:
        controller = self._controller
        if self._chosen:
            rest = tuple(name for name in self._chosen if name != "window") or ("prediction",)
            if theme.presenting:
                return ("window",), rest[:1], ()
            return ("window",), rest[:-2] or rest[:1], rest[-2:] if len(rest) > 2 else rest[1:]
        if theme.presenting:
            staged = controller.stage is not None or controller.speed == SLOW_MOTION
            return ("window",), ("prediction", "step" if staged else "loss"), ()
        sampling = controller.frame is not None and controller.frame.noise is not None
        middle = ("prediction", "negatives", "loss") if sampling else ("prediction", "loss")
        return ("window",), middle, ("step", "parameters", "map")

    def arrange(self) -> None:
        wanted = self._wanted()
        if wanted == self._arranged or any(card.enlarged for card in self.cards.values()):
            return
        self._arranged = wanted
        for name, card in self.cards.items():
            if not any(name in names for names in wanted):
                card.hide()
        for row, names in zip(self._rows, wanted, strict=True):
            for index, name in enumerate(names):
                row.insertWidget(index, self.cards[name])
                self.cards[name].show()
            row.setVisible(bool(names))
        for row, names in zip(self._rows, wanted, strict=True):
            self._resize(row, "+".join(names), [_WIDTHS[name] for name in names])
        self._resize(self._column, self._height_key(), [20, 39, 41] if wanted[2] else [32, 68])

    def _height_key(self) -> str:
        return f"rows {sum(map(bool, self._arranged))}"

    def _resize(self, splitter: QSplitter, key: str, shares: list[int]) -> None:
        sizes = self._sizes.get(key, [])
        sizes = sizes if len(sizes) == len(shares) else [100 * share for share in shares]
        splitter.setSizes(sizes + [0] * (splitter.count() - len(sizes)))

    def _remember(self) -> None:
        keys = [self._height_key(), *("+".join(names) for names in self._arranged)]
        for key, splitter in zip(keys, [self._column, *self._rows], strict=True):
            self._sizes[key] = [size for size in splitter.sizes() if size]
