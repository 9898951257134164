"""One formula unfolded: its derivation, and then the arithmetic of this step."""

import re

from engine.base.i18n import tr
from engine.watch.frame import Frame
from engine.watch.sheets.base import SYMBOLS, Worked, Worksheet
from engine.watch.stages import Stage
from engine.watch.step import SHARE
from w2v_gui.drawing.brush import Brush
from w2v_gui.drawing.typeset import draw_formula
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, role_colours

_ALL_DIMENSIONS_UP_TO = 8
_SOME_DIMENSIONS = 3
_BETWEEN_TERMS = re.compile(r" (?=[+−] (?![^(]*\)))")


class WorkingView(FrameCanvas):
    """As tall as its lines need, to be scrolled."""

    def __init__(self, card: FrameCard) -> None:
        super().__init__(card, tr("Derivation and arithmetic"))
        self.chosen = Stage.GRADIENTS

    @property
    def stage(self) -> Stage:
        return self.chosen if self.controller.stage is None else self.controller.stage

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        dim = frame.settings.dim
        em = brush.em
        c = brush.colours
        shown = dim if dim <= _ALL_DIMENSIONS_UP_TO else _SOME_DIMENSIONS
        sheet = Worksheet.of(frame[SHARE], shown)
        y = 0.8 * em
        half = 0.55 * self.width()
        brush.text(0, y, tr("Why"), c.text, bold=True)
        y += 0.6 * em
        for latex, reason in sheet.formulas[self.stage].derivation:
            lines = brush.wrapped(tr(reason), self.width() - half - em, 0.88)
            height = max(2.2, 1.15 * len(lines) + 0.3) * em
            indent = 2.5 * em * latex.startswith("=")
            draw_formula(brush, indent, y + height / 2, latex, 1.2, half - indent)
            for index, line in enumerate(lines):
                at = y + height / 2 + 1.15 * em * (index - (len(lines) - 1) / 2)
                brush.text(half + em, at, line, c.muted, 0.88)
            y += height
        brush.rule(0, y + 0.4 * em, self.width(), c.line)
        y += 1.5 * em
        brush.text(0, y, tr("With this step’s numbers"), c.text, bold=True)
        for worked in sheet.lines(self.stage):
            y = self._draw_line(brush, frame, worked, y + 1.75 * em)
        if shown < dim:
            y += 1.8 * em
            brush.text(0, y, tr("Copy gives every dimension."), c.muted, 0.88)
        self.setMinimumHeight(round(y + em))

    def _draw_line(self, brush: Brush, frame: Frame, line: Worked, y: float) -> float:
        em = brush.em
        c = brush.colours
        word = None if line.row is None else frame.word_of(line.table, line.row)
        if word is not None and word == self.controller.hovered:
            brush.fill(0, y - 0.8 * em, self.width(), 1.75 * em, c.hover)
        x = draw_formula(brush, 0, y, SYMBOLS[line.symbol], 1.15)
        x = brush.text(0, y, line.symbol, c.text) if x is None else x
        if line.row is not None:
            ink = c.muted if word is None else role_colours(frame).get(word, c.muted)
            x += brush.text(
                x, y + 0.3 * em, frame.row_name(line.table, line.row), ink, 0.8, room=9 * em
            )
            brush.region(0, y - 0.8 * em, x, 1.75 * em, word)
        indent = x = max(x + 0.4 * em, 8 * em)
        sign = "← " if line.assigns else "= "
        terms = _BETWEEN_TERMS.split(sign + line.working) if line.working else []
        for index, term in enumerate([*terms, "= " + line.result]):
            bold = index == len(terms)
            if x > indent and x + brush.width(term, 0.92, bold) > self.width():
                x, y = indent, y + 1.35 * em
            if brush.width(term, 0.92, bold) <= self.width() - x:
                x += brush.text(x, y, term, c.text, 0.92, bold=bold) + 0.35 * em
                continue
            for piece in brush.wrapped(term, 0.88 * (self.width() - indent), 0.92):
                brush.text(indent, y, piece, c.text, 0.92, bold=bold)
                y += 1.35 * em
            y -= 1.35 * em * bold
        return y
