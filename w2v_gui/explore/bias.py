"""WEAT: whether one list of words leans towards an attribute more than another does."""

from collections.abc import Callable
from functools import partial

from engine.analysis.weat import WeatResult, associate
from engine.base.i18n import mark, tr
from engine.vectors.table import WordVectors
from w2v_gui.drawing.key import Key, KeyEntry
from w2v_gui.drawing.scale import Scale, ScalePoint
from w2v_gui.drawing.theme import group_colour
from w2v_gui.explore.list_card import ListsCard
from w2v_gui.explore.model import ExploreModel
from w2v_gui.widgets import controls


class BiasCard(ListsCard):
    """The verdict, the two figures, and every word's own leaning."""

    key = "bias"
    name = mark("Bias")

    def __init__(self, model: ExploreModel) -> None:
        boxes = {
            "X": tr("such as career: business, money"),
            "Y": tr("such as family: home, marriage"),
            "A": tr("such as male: he, his, man"),
            "B": tr("such as female: she, her, woman"),
        }
        super().__init__(
            model,
            tr("Association (WEAT)"),
            tr("Each word’s mean cosine with A, less that with B"),
            boxes,
        )
        hint = tr("Do the words of X lean towards A more than those of Y? Fill in the four lists.")
        self.canvas = Scale(tr("Association (WEAT)"), hint)
        self.figures = controls.Note("")
        self.legend = Key()
        for part in (
            self.labelled(0, 1),
            self.labelled(2, 3),
            self.verdict,
            self.figures,
            self.canvas,
            self.legend,
            self.note,
        ):
            self.add(part, int(part is self.canvas))

    def typed(self) -> list[str]:
        return self.model.state.weat

    def keep(self, typed: list[str]) -> None:
        self.model.state.weat = typed

    def question(self, vectors: WordVectors, typed: list[str]) -> Callable[[], WeatResult] | None:
        return partial(associate, vectors, *typed) if all(typed) else None

    def show_result(self, result: WeatResult | None) -> None:
        if result is None:
            self.canvas.show_points(())
            self.legend.show_entries(())
            self.figures.say()
            return
        margins = [0.0] * len(result.s) if result.margins is None else result.margins.tolist()
        sides = [int(line >= result.in_x) for line in range(len(result.s))]
        points = sorted(
            map(ScalePoint, result.words, result.s.tolist(), margins, sides),
            key=lambda point: -point.value,
        )
        self.canvas.show_points(points, (result.names[3], result.names[2]))
        self.legend.show_entries(
            [KeyEntry(result.names[side], group_colour(side), side) for side in (0, 1)]
        )
        bounds = (
            ""
            if result.low is None
            else " " + tr("({0:z.2f} to {1:z.2f})").format(result.low, result.high)
        )
        figures = tr("Effect size {size:z.2f}{bounds}, p = {p:.3g}.").format(
            size=result.effect_size, bounds=bounds, p=result.p
        )
        self.verdict.say(result.verdict)
        self.figures.say(f"{figures} {result.method}")
        self.say_notes(*result.notes)
        rows: list[list[object]] = [
            [p.word, result.names[p.group or 0], p.value, p.margin or None] for p in points
        ]
        rows += [
            [
                tr("Effect size"),
                "",
                result.effect_size,
                None if result.high is None else result.high - result.effect_size,
            ],
            ["p", "", result.p, None],
        ]
        self.table.fill([tr("Word"), tr("List"), "s", "±"], rows)
