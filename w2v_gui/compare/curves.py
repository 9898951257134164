"""A card with a curve for each of two runs."""

from typing import Any

import numpy as np

from engine.base.i18n import tr
from w2v_gui.drawing.plot import Plot, pen, thinned
from w2v_gui.drawing.theme import theme
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card


class CurvesCard(Card):
    """A plot with a dashed curve for the kept run, and a solid one for this run."""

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
        kept, current = self.curves
        kept.setPen(pen(theme.colours.below_zero, 2.5, dashed=True))
        current.setPen(pen(theme.colours.text, 2))

    def show_curves(self, curves: list[Any], epochs: float, note: str) -> None:
        """Each of `curves` is a pair of arrays, x and y. The kept run's comes first."""
        empty = np.zeros(0)
        missing = len(self.curves) - len(curves)
        curves = curves + [(empty, empty)] * missing
        for item, (x, y) in zip(self.curves, curves, strict=True):
            x, y = thinned(x, y)
            item.setData(x, y)
        values = np.concatenate([y for _, y in curves], dtype=float)
        low = values.min() if len(values) else 0
        high = values.max() if len(values) else 1
        margin = 0.05 * (high - low) or 0.5
        self.plot.set_limits(epochs, low - margin, high + margin)
        self.note.say(note)
