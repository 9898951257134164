"""The tree's picture: the path to a word, whose chances multiply out to ŷ."""

import numpy as np

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.frame import Frame
from engine.watch.numbers import number
from engine.watch.route import ROUTE
from engine.watch.stages import Stage
from w2v_gui.drawing.brush import MIDDLE, RIGHT, Brush
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown, StandIn, reached


class RouteCard(FrameCard):
    """It follows the pair that is chosen in This step."""

    key = "path"
    heading = mark("The path")
    place = (1, 1)
    breadth = 36
    shown = Shown.AT_DESK | Shown.PRESENTING_RUN
    stands_in = (StandIn("prediction", (Stage.SCORES, Stage.PREDICT), presenting=True),)
    applies_to = Trait.FORKS
    needs = (ROUTE,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = TreePathView(self)
        self.add(self.canvas, 1)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        self.caption.set_text(tr("Left with chance σ, right with 1 − σ"))
        self.canvas.update()


class TreePathView(FrameCanvas):
    """A line for each fork, with a stub for the branch that is not taken."""

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        route = frame[ROUTE]
        em = brush.em
        c = brush.colours
        width = min(self.width(), 34 * em)  # so that the sums stay near their forks
        depth = len(route.forks)
        known = reached(stage, Stage.PREDICT)
        words = frame.corpus.words
        room = max(3, int(self.height() / (1.1 * em)) - 1)
        skipped = range(room // 2, depth - (room - 1) // 2) if depth > room else range(0)
        lines = [at for at in range(depth) if at not in skipped[1:]]
        pitch = min(4.5 * em, self.height() / (len(lines) + 1))
        sums = width - 6 * em  # where the arithmetic begins
        turns = np.where(route.left[lines], -1, 1)
        stride = min(pitch, 0.2 * sums / max(1, np.abs(np.cumsum(turns)).max()))
        xs = sums / 2 + stride * np.append(0, np.cumsum(turns))
        size = min(0.92, pitch / em / 1.2)
        for line, at in enumerate(lines):
            x = xs[line]
            to = xs[line + 1]
            y = (line + 0.4) * pitch
            side = -turns[line]
            if at in skipped:
                brush.text(x, y + pitch / 4, "⋮", c.outside, size, MIDDLE)
                text = tr("{count} more forks").format(count=len(skipped))
                brush.text(width, y, text, c.muted, size, RIGHT, room=width - sums)
                continue
            end = x + side * min(stride + em, 2 * em)
            (first, count) = route.passed[at]
            brush.line(x, y, end, y + 0.25 * pitch, c.faint)
            brush.line(x, y, to, y + pitch, c.outside, 2)
            brush.dot(x, y, 0.22 * em, c.text)
            space = end - 3 if side < 0 else sums - end - 3
            names = f"{words[first]} +{count - 1:,}" if count > 1 else words[first], f"+{count:,}"
            name = next((name for name in names if brush.width(name, 0.9 * size) <= space), "")
            brush.text(
                end + 3 * side, y + 0.25 * pitch, name, c.muted, 0.9 * size, RIGHT * (side < 0)
            )
            if known:
                chance = "× " * bool(line) + number(route.chances[at], 2)
                brush.text(width, y, chance, c.text, size, RIGHT)
                at_x = width - brush.width("× 0.00 ", size)
                brush.text(at_x, y, "σ" if route.left[at] else "1−σ", c.muted, 0.9 * size, RIGHT)
        y = (len(lines) + 0.5) * pitch
        brush.text(
            xs[-1], y + 0.1 * pitch, words[route.word], c.outside, 1, MIDDLE, True, 0.6 * sums
        )
        brush.region(0, y - pitch / 2, width, pitch, route.word)
        if known:
            brush.rule(sums + em, y - 0.55 * pitch, width - sums, c.faint)
            brush.text(
                width, y, f"ŷ = {number(route.so_far[-1], 3)}", c.text, 1, RIGHT, True, width - sums
            )
