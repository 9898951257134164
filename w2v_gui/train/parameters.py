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
from w2v_gui.drawing.brush import MIDDLE, RIGHT, Brush
from w2v_gui.drawing.heat import draw_heat
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, StandIn, role_colours
from w2v_gui.widgets import controls

_TITLES = {"V": mark("V  centre"), "U": mark("U  outside")}


class ParametersCard(FrameCard):
    """θ or ∇J; enlarged, both."""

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
        self.gradient = controls.tool("∇J", tr("Show the gradient in place of θ"), self._switch)
        self.gradient.setCheckable(True)
        self.gradient.setChecked(session.view.gradient)
        self.add_tool(self.gradient)
        self.add(self.canvas, 1)

    def _switch(self) -> None:
        self.session.view.gradient = self.gradient.isChecked()
        self.refresh()

    def set_enlarged(self, enlarged: bool) -> None:
        self.gradient.setVisible(not enlarged)
        super().set_enlarged(enlarged)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        self.controller.look(parameter_rows=max(3, int(self.height() / self.canvas.em / 1.3) - 5))
        layer = "updated" if stage is Stage.UPDATE else "theta"
        if self.enlarged:
            self.canvas.layers = (layer, "gradient")
        else:
            gradient = stage is Stage.GRADIENTS or (self.session.view.gradient and stage is None)
            self.canvas.layers = ("gradient" if gradient else layer,)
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


class HeatMaps(FrameCanvas):
    """The tables side by side, a word to a line."""

    layers: tuple[str, ...] = ("theta",)  # fields of `Excerpt`

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        parameters = frame[PARAMETERS]
        em = brush.em
        c = brush.colours
        excerpts = parameters.excerpts
        blocks = len(parameters.excerpts) * len(self.layers)
        partial = len(excerpts[-1].rows) < excerpts[-1].size
        top = 1.35 * em
        names = min(5.4 * em, 0.22 * self.width())
        lines = max(len(excerpt.rows) for excerpt in excerpts)
        pitch = min(5 * em, (self.height() - top - 1.5 * em * partial) / lines)
        x = 0.0
        wide = (self.width() - names * (1 if parameters.alike else blocks)) / blocks
        for layer in self.layers:
            # θ keeps one scale through the update, so that a change of colour is a change of value.
            scaled_by = "gradient" if layer == "gradient" else "theta"
            reach = max(float(np.abs(getattr(each, scaled_by)).max()) for each in excerpts)
            for excerpt in excerpts:
                if not (x and parameters.alike):
                    self._name_rows(brush, frame, excerpt, QRectF(x, top, names, pitch))
                    x += names
                area = QRectF(x + 0.9 * em, top, wide - 0.9 * em - 2, pitch * len(excerpt.rows))
                plain = Trait.MEAN in frame.traits or not parameters.alike
                name = excerpt.name if plain else tr(_TITLES[excerpt.name])
                name = f"∂J/∂{excerpt.name}" if layer == "gradient" else name
                brush.text(area.center().x(), 0.62 * em, name, c.muted, 0.88, MIDDLE, room=wide)
                draw_heat(brush, area, getattr(excerpt, layer), reach)
                if not answer_mask.hides("changes"):
                    self._mark(brush, excerpt, stage, area, looked_up=excerpt is excerpts[0])
                x += wide
        if partial:
            self._draw_touched(brush, excerpts[-1])

    def _name_rows(self, brush: Brush, frame: Frame, excerpt: Excerpt, first: QRectF) -> None:
        roles = role_colours(frame)
        c = brush.colours
        pitch = first.height()
        size = min(0.92, pitch / brush.em / 1.1)
        wide = self.width() if frame[PARAMETERS].alike else first.width()
        for line, row in enumerate(excerpt.rows.tolist()):
            y = first.top() + line * pitch
            word = frame.word_of(excerpt.name, row)
            if word is not None and word == self.controller.hovered:
                brush.fill(first.left(), y, wide, pitch, c.hover)
            name = frame.row_name(excerpt.name, row)
            ink = c.muted if word is None else roles.get(word, c.muted)
            brush.text(first.right(), y + pitch / 2, name, ink, size, RIGHT, room=first.width())
            brush.region(first.left(), y, wide, pitch, word)

    def _mark(
        self, brush: Brush, excerpt: Excerpt, stage: Stage | None, area: QRectF, looked_up: bool
    ) -> None:
        changing = excerpt.changing
        em = brush.em
        pitch = area.height() / len(changing)
        used = stage in (Stage.SCORES, Stage.GRADIENTS, Stage.UPDATE)
        lit = used or (stage is Stage.LOOK_UP and looked_up)
        for line in np.flatnonzero(changing).tolist():
            y = area.top() + line * pitch
            brush.text(area.left() - 0.4 * em, y + pitch / 2, "•", brush.colours.text, 0.9, MIDDLE)
            if lit:
                edge = brush.colours.centre if looked_up else brush.colours.text
                brush.box(QRectF(area.left(), y, area.width(), pitch), None, edge, 1 + looked_up)

    def _draw_touched(self, brush: Brush, excerpt: Excerpt) -> None:
        """All of U as one strip, marked where this step changes it."""
        touched = excerpt.touched
        size = excerpt.size
        em = brush.em
        c = brush.colours
        y = self.height() - 0.6 * brush.em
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
