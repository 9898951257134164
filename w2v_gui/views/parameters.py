"""θ and ∇J as heat maps, with the rows that this step changes."""

import numpy as np
from PySide6.QtCore import QRectF

from engine.i18n import tr
from engine.watch.frame import Frame
from engine.watch.step import Stage
from w2v_gui import widgets
from w2v_gui.controller import Controller
from w2v_gui.views.brush import MIDDLE, RIGHT, Brush
from w2v_gui.views.canvas import FrameCanvas, role_colours
from w2v_gui.views.card import FrameCard
from w2v_gui.views.heat import draw_heat


class ParametersCard(FrameCard):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Parameters θ"), controller)
        self.canvas = HeatMaps(tr("Parameters θ"), controller)
        self.gradient = widgets.tool("∇J", tr("Show the gradient in place of θ"), self.refresh)
        self.gradient.setCheckable(True)
        self.add_tool(self.gradient)
        self.add(self.canvas, 1)

    def set_enlarged(self, enlarged: bool) -> None:
        self.gradient.setVisible(not enlarged)
        super().set_enlarged(enlarged)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        self.controller.look(parameter_rows=max(3, int(self.height() / self.canvas.em / 1.3) - 5))
        layer = "updated" if stage is Stage.UPDATE else "theta"
        if self.enlarged:
            self.canvas.layers = (layer, "gradient")
        else:
            gradient = stage is Stage.GRADIENTS or (self.gradient.isChecked() and stage is None)
            self.canvas.layers = ("gradient" if gradient else layer,)
        titles = {
            "theta": tr("Parameters θ"),
            "updated": tr("θ after the update"),
            "gradient": tr("Gradient ∇J"),
        }
        self.title.set_text(" · ".join(titles[layer] for layer in self.canvas.layers))
        caption = tr("This step touches {touched:,} of {total:,} numbers (•)")
        parameters = frame.parameters
        self.caption.set_text(caption.format(touched=parameters.touched, total=parameters.total))
        self.canvas.update()


class HeatMaps(FrameCanvas):
    layers: tuple[str, ...] = ("theta",)  # fields of `Parameters`

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        parameters, em, c = frame.parameters, brush.em, brush.colours
        rows, roles = parameters.rows.tolist(), role_colours(frame)
        partial = len(rows) < len(frame.vocabulary)
        left, top = min(5.4 * em, 0.22 * self.width()), 1.35 * em
        pitch = min(5 * em, (self.height() - top - 1.5 * em * partial) / len(rows))
        for line, row in enumerate(rows):
            y = top + line * pitch
            if row == self.controller.hovered:
                brush.fill(0, y, self.width(), pitch, c.hover)
            word, size = frame.corpus.words[row], min(0.92, pitch / em / 1.1)
            brush.text(left, y + pitch / 2, word, roles.get(row, c.muted), size, RIGHT, room=left)
            brush.region(0, y, self.width(), pitch, row)

        block = (self.width() - left) / (2 * len(self.layers))
        for index, layer in enumerate(self.layers):
            values = getattr(parameters, layer)
            # θ keeps one scale through the update, so that a change of colour is a change of value.
            scaled_by = values if layer == "gradient" else parameters.theta
            reach = float(np.abs(scaled_by).max())
            names = (tr("V  centre"), tr("U  outside"))
            for half, name in enumerate(("∂J/∂V", "∂J/∂U") if layer == "gradient" else names):
                x = left + (2 * index + half) * block + 0.9 * em
                area = QRectF(x, top, block - 0.9 * em - 2, pitch * len(rows))
                brush.text(area.center().x(), 0.62 * em, name, c.muted, 0.88, MIDDLE, room=block)
                draw_heat(brush, area, values[half], reach)
                self._mark(brush, frame, stage, area, half)
        if partial:
            self._draw_touched(brush, frame)

    def _mark(
        self, brush: Brush, frame: Frame, stage: Stage | None, area: QRectF, half: int
    ) -> None:
        changing, em = frame.parameters.changing[half], brush.em
        pitch = area.height() / len(changing)
        used = stage in (Stage.SCORES, Stage.GRADIENTS, Stage.UPDATE)
        lit = used or (stage is Stage.LOOK_UP and half == 0)
        for line in np.flatnonzero(changing).tolist():
            y = area.top() + line * pitch
            brush.text(area.left() - 0.4 * em, y + pitch / 2, "•", brush.colours.text, 0.9, MIDDLE)
            if lit:
                edge = brush.colours.text if half else brush.colours.centre
                brush.box(QRectF(area.left(), y, area.width(), pitch), None, edge, 2 - half)

    def _draw_touched(self, brush: Brush, frame: Frame) -> None:
        """All of U as one strip, marked where this step changes it."""
        touched, size = frame.parameters.touched_rows, len(frame.vocabulary)
        em, c, y = brush.em, brush.colours, self.height() - 0.6 * brush.em
        text = tr("Rows of U: {touched:,} of {size:,}").format(touched=len(touched), size=size)
        left = max(0.5 * self.width(), brush.width(text, 0.85) + em / 2)
        brush.text(0, y, text, c.muted, 0.85)
        width = self.width() - left - 2
        brush.fill(
            left, y - 0.35 * em, width, 0.7 * em, c.muted if len(touched) == size else c.page
        )
        if len(touched) < size:
            for x in np.unique((touched * width / size).astype(int)).tolist():
                brush.fill(left + x, y - 0.35 * em, max(1, width / size), 0.7 * em, c.text)
