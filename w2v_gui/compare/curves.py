"""A card with a curve for each of two runs."""

from itertools import zip_longest
from typing import Any

import numpy as np

from engine.base.i18n import tr
from w2v_gui.drawing.plot import Plot, pen, thinned
from w2v_gui.drawing.theme import theme
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card


class CurvesCard(Card):
    """The kept run's curve is dashed."""

    def __init__(self, title: str) -> None:
        super().__init__(title, tr("Dashed: the kept run. Solid: this run."))
        self.plot = Plot(title)
        self.note = controls.Note()
        self.curves = [self.plot.add_curve(), self.plot.add_curve()]
        self.add(self.plot, 1)
        self.add(self.note)
        self._restyle()
        theme.changed.connect(self._restyle)

    def _restyle(self) -> None:
        self.curves[0].setPen(pen(theme.colours.below_zero, 2.5, dashed=True))
        self.curves[1].setPen(pen(theme.colours.text, 2))

    def show_curves(self, curves: list[Any], epochs: float, note: str) -> None:
        for item, (x, y) in zip_longest(self.curves, curves, fillvalue=(np.zeros(0), np.zeros(0))):
            item.setData(*thinned(x, y))  # type: ignore[union-attr]
        values = np.concatenate([np.zeros(0), *(y for _, y in curves)])
        low, high = (values.min(), values.max()) if len(values) else (0, 1)
        margin = 0.05 * (high - low) or 0.5
        self.plot.set_limits(epochs, low - margin, high + margin)
        self.note.say(note)
