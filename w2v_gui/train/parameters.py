"""θ and ∇J as heat maps, with the rows that this step changes."""

import numpy as np
from PySide6.QtCore import QRectF

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.frame import Frame
from engine.watch.parameters import PARAMETERS, Excerpt
from engine.watch.stages import Stage
from engine.watch.step import WINDOW
from w2v_gui.drawing.answer_mask import answer_mask
from w2v_gui.drawing.brush import LABEL_SIZE, MIDDLE, NOTE_SIZE, RIGHT, WORD_SIZE, Brush
from w2v_gui.drawing.heat import draw_heat
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, StandIn, role_colours
from w2v_gui.widgets import controls

_TITLES = {"V": mark("V  centre"), "U": mark("U  outside")}


class ParametersCard(FrameCard):
    """Heat maps of θ or of ∇J. When it is enlarged, it shows both."""

    key = "parameters"
    heading = mark("Parameters θ")
    place = (2, 1)
    breadth = 34
    stands_in = (StandIn("prediction", (Stage.GRADIENTS,), presenting=True),)
    applies_to = Trait.WORKSHEET
    needs = PARAMETERS, WINDOW

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = HeatMaps(self)
        name = tr("Show the gradient in place of θ")
        self.gradient = controls.tool("∇J", name, self._toggle_gradient)
        self.gradient.setCheckable(True)
        self.gradient.setChecked(session.view.gradient)
        self.add_tool(self.gradient)
        self.add(self.canvas, 1)

    def _toggle_gradient(self) -> None:
        self.session.view.gradient = self.gradient.isChecked()
        self.refresh()

    def set_enlarged(self, enlarged: bool) -> None:
        self.gradient.setVisible(not enlarged)
        super().set_enlarged(enlarged)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        lines_that_fit = int(self.height() / self.canvas.em / 1.3) - 5
        self.controller.look(parameter_rows=max(3, lines_that_fit))
        self.canvas.layers = self._layers(stage)
        titles = {
            "theta": tr("Parameters θ"),
            "updated": tr("θ after the update"),
            "gradient": tr("Gradient ∇J"),
        }
        self.title.set_text(" · ".join(titles[layer] for layer in self.canvas.layers))
        caption = tr("This step touches {touched:,} of {total:,} numbers (•)")
        parameters = frame[PARAMETERS]
        caption = caption.format(touched=parameters.touched, total=parameters.total)
        self.caption.set_text(" " if answer_mask.hides("changes") else caption)
        self.canvas.update()

    def _layers(self, stage: Stage | None) -> tuple[str, ...]:
        theta = "updated" if stage is Stage.UPDATE else "theta"
        if self.enlarged:
            return (theta, "gradient")
        if stage is Stage.GRADIENTS or (stage is None and self.session.view.gradient):
            return ("gradient",)
        return (theta,)


class HeatMaps(FrameCanvas):
    """The tables side by side, a word to a line."""

    layers: tuple[str, ...] = ("theta",)  # fields of `Excerpt`

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        parameters = frame[PARAMETERS]
        em = brush.em
        excerpts = parameters.excerpts
        partial = len(excerpts[-1].rows) < excerpts[-1].size
        top = 1.35 * em
        strip_height = 1.5 * em if partial else 0
        lines = max(len(excerpt.rows) for excerpt in excerpts)
        pitch = min(5 * em, (self.height() - top - strip_height) / lines)

        # Tables whose rows are the same words share one column of names.
        blocks = len(excerpts) * len(self.layers)
        name_columns = 1 if parameters.alike else blocks
        names_width = min(5.4 * em, 0.22 * self.width())
        block_width = (self.width() - names_width * name_columns) / blocks
        bullets_width = 0.9 * em
        heat_width = block_width - bullets_width - 2
        x = 0.0
        for layer in self.layers:
            reach = _colour_reach(excerpts, layer)
            for excerpt in excerpts:
                if x == 0 or not parameters.alike:
                    self._name_rows(brush, frame, excerpt, QRectF(x, top, names_width, pitch))
                    x += names_width
                area = QRectF(x + bullets_width, top, heat_width, pitch * len(excerpt.rows))
                title = _table_title(frame, excerpt.name, layer)
                self._write_title(brush, title, area.center().x(), block_width)
                draw_heat(brush, area, getattr(excerpt, layer), reach)
                if not answer_mask.hides("changes"):
                    self._mark_changes(brush, excerpt, stage, area, is_input=excerpt is excerpts[0])
                x += block_width
        if partial:
            self._draw_touched(brush, excerpts[-1])

    def _write_title(self, brush: Brush, title: str, x: float, room: float) -> None:
        brush.text(x, 0.62 * brush.em, title, brush.colours.muted, LABEL_SIZE, MIDDLE, room=room)

    def _name_rows(self, brush: Brush, frame: Frame, excerpt: Excerpt, first: QRectF) -> None:
        """Write the rows' names downwards, beginning in the cell `first`."""
        roles = role_colours(frame)
        colours = brush.colours
        pitch = first.height()
        size = min(WORD_SIZE, pitch / brush.em / 1.1)
        line_width = self.width() if frame[PARAMETERS].alike else first.width()
        for line, row in enumerate(excerpt.rows.tolist()):
            y = first.top() + line * pitch
            word = frame.word_of(excerpt.name, row)
            if word is not None and word == self.controller.hovered:
                brush.fill(first.left(), y, line_width, pitch, colours.hover)
            name = frame.row_name(excerpt.name, row)
            ink = colours.muted if word is None else roles.get(word, colours.muted)
            brush.text(first.right(), y + pitch / 2, name, ink, size, RIGHT, room=first.width())
            brush.region(first.left(), y, line_width, pitch, word)

    def _mark_changes(
        self, brush: Brush, excerpt: Excerpt, stage: Stage | None, area: QRectF, is_input: bool
    ) -> None:
        """A bullet for each row that the step changes, and an outline while the stage uses it."""
        colours = brush.colours
        pitch = area.height() / len(excerpt.changing)
        uses_both_tables = stage in (Stage.SCORES, Stage.GRADIENTS, Stage.UPDATE)
        outlined = uses_both_tables or (stage is Stage.LOOK_UP and is_input)
        edge = colours.centre if is_input else colours.text
        weight = 2 if is_input else 1
        for line in np.flatnonzero(excerpt.changing).tolist():
            y = area.top() + line * pitch
            brush.text(area.left() - 0.4 * brush.em, y + pitch / 2, "•", colours.text, 0.9, MIDDLE)
            if outlined:
                brush.box(QRectF(area.left(), y, area.width(), pitch), None, edge, weight)

    def _draw_touched(self, brush: Brush, excerpt: Excerpt) -> None:
        """All of U as one strip, marked where this step changes it."""
        touched = excerpt.touched
        size = excerpt.size
        em = brush.em
        colours = brush.colours
        y = self.height() - 0.6 * em
        text = tr("Rows of U: {touched:,} of {size:,}").format(touched=len(touched), size=size)
        brush.text(0, y, text, colours.muted, NOTE_SIZE)
        left = max(0.5 * self.width(), brush.width(text, NOTE_SIZE) + em / 2)
        top = y - 0.35 * em
        width = self.width() - left - 2
        height = 0.7 * em
        if len(touched) == size:
            brush.fill(left, top, width, height, colours.muted)
            return
        brush.fill(left, top, width, height, colours.page)
        # Many rows can fall on one pixel, which is painted only once.
        offsets = np.unique((touched * width / size).astype(int))
        for offset in offsets.tolist():
            brush.fill(left + offset, top, max(1, width / size), height, colours.text)


def _colour_reach(excerpts: tuple[Excerpt, ...], layer: str) -> float:
    """The size of a value that gets the full colour."""
    # θ keeps one scale through the update, so that a change of colour is a change of value.
    tables = [excerpt.gradient if layer == "gradient" else excerpt.theta for excerpt in excerpts]
    return max(float(np.abs(table).max()) for table in tables)


def _table_title(frame: Frame, table: str, layer: str) -> str:
    if layer == "gradient":
        return f"∂J/∂{table}"
    if Trait.MEAN in frame.traits or not frame[PARAMETERS].alike:
        return table  # its rows are not simply centre words or outside words
    return tr(_TITLES[table])
