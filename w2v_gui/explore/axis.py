"""Words along the axis between two lists. The map turns to the same axis."""

from collections.abc import Callable
from functools import partial

from engine.analysis.axes import AxisPositions, place
from engine.base.i18n import mark, tr
from engine.vectors.table import WordVectors
from w2v_gui.drawing.scale import Scale, ScalePoint
from w2v_gui.explore.list_card import ListsCard
from w2v_gui.explore.model import ExploreModel
from w2v_gui.state.explore import AXES


class AxisCard(ListsCard):
    """The second pair of lists is only for the map."""

    key = "axis"
    name = mark("Axis")

    def __init__(self, model: ExploreModel) -> None:
        boxes = {
            tr("From"): tr("such as he, his, man"),
            tr("To"): tr("such as she, her, woman"),
            tr("Down"): tr("a second axis for the map"),
            tr("Up"): tr("and its other end"),
            tr("Words"): tr("if empty, those at each end"),
        }
        super().__init__(
            model,
            tr("Along an axis"),
            tr("Each word’s cosine with the direction from one list to the other"),
            boxes,
        )
        self.canvas = Scale(
            tr("Along an axis"), tr("List some words for each end, and press Enter.")
        )
        for row in ((0, 1), (4,)):
            self.add(self.labelled(*row))
        self.add(self.canvas, 1)
        self.add(self.note)
        self.add(self.labelled(2, 3))

    def typed(self) -> list[str]:
        return [*self.model.state.ends, self.model.state.placed]

    def keep(self, typed: list[str]) -> None:
        state = self.model.state
        if typed[:4] != state.ends and all(typed[:2]):
            state.layout = AXES
            state.zoomed = []
        *state.ends, state.placed = typed
        self.model.arranged.emit()

    def question(
        self, vectors: WordVectors, typed: list[str]
    ) -> Callable[[], AxisPositions] | None:
        return (
            partial(place, vectors, typed[0], typed[1], typed[4] or None)
            if all(typed[:2])
            else None
        )

    def show_result(self, result: AxisPositions | None) -> None:
        if result is None:
            self.canvas.show_points(())
            return
        bounds = [each.tolist() for each in (result.low, result.high) if each is not None]
        rows = sorted(
            zip(result.words, result.positions.tolist(), *bounds, strict=True),
            key=lambda row: -row[1],
        )
        self.table.fill(
            [tr("Word"), tr("Position"), tr("Low"), tr("High")][: 2 + len(bounds)], rows
        )
        self.canvas.show_points(
            [ScalePoint(row[0], row[1], (row[3] - row[2]) / 2 if bounds else 0) for row in rows],
            result.ends,
        )
        self.say_notes(*result.notes)
