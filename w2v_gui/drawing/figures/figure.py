"""What every figure has, and a canvas for one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

from w2v_gui.drawing.brush import Brush
from w2v_gui.drawing.canvas import Canvas


@dataclass(frozen=True, kw_only=True)
class Figure(ABC):
    """A figure that can be drawn at any size. A region's meaning is the number of its row."""

    title: str
    axis_labels: tuple[str, ...]
    rows: int  # how many are shown, from the first

    @property
    @abstractmethod
    def most_rows(self) -> int:
        """How many there are."""

    @property
    def usual_millimetres(self) -> int:
        """Its height on paper, unless the user gives another."""
        return 100

    @abstractmethod
    def draw(self, brush: Brush, width: float, height: float, chosen: int | None = None) -> None:
        """Without the title, which on the screen is the card's to show."""

    def with_rows(self, rows: int) -> Self:
        return replace(self, rows=min(rows, self.most_rows))


class FigureCanvas(Canvas):
    """Shows a figure, with one row lit."""

    def __init__(self, name: str, hint: str) -> None:
        super().__init__(name)
        self.figure: Figure | None = None
        self.chosen: int | None = None
        self._hint = hint

    def show_figure(self, figure: Figure | None) -> None:
        self.figure = figure
        self.update()

    def light(self, row: int) -> None:
        self.chosen = row
        self.update()

    def draw(self, brush: Brush) -> None:
        if self.figure:
            self.figure.draw(brush, self.width(), self.height(), self.chosen)
        else:
            brush.message(self.width(), self.height(), self._hint)
