"""A figure with a line for each word or period, and panels of bars or dots beside one another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from w2v_gui.drawing.brush import FINE_SIZE, MIDDLE, NOTE_SIZE, RIGHT, WORD_SIZE, Brush
from w2v_gui.drawing.figures.figure import Figure
from w2v_gui.drawing.scale import ticks

Values = Sequence[float | None]
# In ems.
_GAP = 1.3
_HEADER = 1.6
_FOOTER = 3.7
_MOST_PITCH = 4.0
_LEAST_TYPE = 0.72  # below which some rows go without their words
_LEADING = 1.2  # the pitch of lines, in sizes of their type


@dataclass(frozen=True)
class Panel:
    """One quantity for each row: bars from zero or, given intervals, dots."""

    values: Values
    lows: Values = ()
    highs: Values = ()
    ends: tuple[str, str] = ("", "")  # what the two directions mean
    joined: bool = False  # by a line, where the rows follow one another
    as_long_as: Values = ()  # another panel's values, with which it shares its scale
    share: float = 1  # of the width


class _Lines(NamedTuple):
    """Where the rows lie."""

    top: float
    pitch: float
    rows: int

    def y(self, row: int) -> float:
        return self.top + (row + 0.5) * self.pitch

    @property
    def bottom(self) -> float:
        return self.top + self.rows * self.pitch


@dataclass(frozen=True, kw_only=True)
class RowsFigure(Figure):
    """`axis_labels` has one for each panel."""

    names: Sequence[str]
    names_heading: str
    panels: Sequence[Panel]
    notes: Sequence[str]  # after each row; words with commas are cut short at a comma
    notes_heading: str
    faint: Sequence[bool]

    @property
    def most_rows(self) -> int:
        return len(self.names)

    @property
    def usual_millimetres(self) -> int:
        return min(220, max(45, 30 + 6 * self.rows))

    def draw(self, brush: Brush, width: float, height: float, chosen: int | None = None) -> None:
        em = brush.em
        pitch = min(_MOST_PITCH * em, max(1, height - (_HEADER + _FOOTER) * em) / self.rows)
        lines = _Lines(_HEADER * em, pitch, self.rows)
        names_width = min(0.22 * width, _widest(brush, self.names[: self.rows], self.names_heading))
        notes_width = min(0.32 * width, _widest(brush, self.notes[: self.rows], self.notes_heading))
        if chosen is not None and chosen < self.rows:
            brush.fill(0, lines.y(chosen) - pitch / 2, width, pitch, brush.colours.lit)

        left = names_width + _GAP * em
        room = width - notes_width - left - len(self.panels) * _GAP * em
        for panel, label in zip(self.panels, self.axis_labels, strict=True):
            right = left + max(1, room) * panel.share / sum(each.share for each in self.panels)
            self._draw_panel(brush, panel, lines, left, right)
            middle = (left + right) / 2
            space = right - left + em
            first, *rest = brush.wrapped(label, space, NOTE_SIZE, whole_words=True)
            for line, text in enumerate([first, " ".join(rest)]):
                y = lines.bottom + (2 + 1.05 * line) * em
                brush.text(middle, y, text, brush.colours.text, NOTE_SIZE, MIDDLE, room=space)
            left = right + _GAP * em
        self._write_rows(brush, lines, names_width, width - notes_width, width, chosen or 0)

    def _write_rows(
        self,
        brush: Brush,
        lines: _Lines,
        names_end: float,
        notes_start: float,
        width: float,
        chosen: int,
    ) -> None:
        colours = brush.colours
        em = brush.em
        room = width - notes_start
        y = 0.7 * em
        brush.text(
            names_end, y, self.names_heading, colours.text, WORD_SIZE, RIGHT, True, names_end
        )
        brush.text(
            notes_start, y, self.notes_heading, colours.text, WORD_SIZE, bold=True, room=room
        )
        fitting = lines.pitch / (_LEADING * em)
        every = math.ceil(_LEAST_TYPE / fitting)
        size = min(WORD_SIZE, every * fitting)
        for row in range(lines.rows):
            y = lines.y(row)
            spoken = f"{self.names[row]}: {self.notes[row]}"
            brush.region(0, y - lines.pitch / 2, width, lines.pitch, row, spoken)
            if (row - chosen) % every:
                continue
            ink = colours.muted if self.faint[row] else colours.text
            brush.text(names_end, y, self.names[row], ink, size, RIGHT, room=names_end)
            note = _broken(brush, self.notes[row], room, 2 if lines.pitch > 2.3 * em else 1)
            for index, text in enumerate(note):
                line_y = y + (index - (len(note) - 1) / 2) * 1.1 * em
                brush.text(notes_start, line_y, text, ink, size, room=room)

    def _draw_panel(
        self, brush: Brush, panel: Panel, lines: _Lines, left: float, right: float
    ) -> None:
        colours = brush.colours
        em = brush.em
        low, high = _extent(panel, lines.rows)

        def x(value: float) -> float:
            return left + (right - left) * (value - low) / (high - low)

        marks = ticks(low, high, int((right - left) / (3.5 * em)))
        for tick, text in marks:
            brush.line(
                x(tick),
                lines.top,
                x(tick),
                lines.bottom,
                colours.line if tick else colours.muted,
            )
            brush.text(x(tick), lines.bottom + 0.75 * em, text, colours.muted, FINE_SIZE, MIDDLE)
        if any(panel.ends):
            towards_low = f"← {panel.ends[0]}"
            towards_high = f"{panel.ends[1]} →"
            share = len(towards_low) / (len(towards_low) + len(towards_high))
            room = right - left
            y = 0.7 * em
            brush.text(left, y, towards_low, colours.text, NOTE_SIZE, room=share * room)
            brush.text(
                right, y, towards_high, colours.text, NOTE_SIZE, RIGHT, room=(1 - share) * room
            )

        values = panel.values[: lines.rows]
        for row, (value, following) in enumerate(pairwise(values)) if panel.joined else ():
            if value is not None and following is not None:
                brush.line(
                    x(value), lines.y(row), x(following), lines.y(row + 1), colours.faint, 1.5
                )
        for row, value in enumerate(values):
            if value is None:
                continue
            y = lines.y(row)
            ink = colours.faint if self.faint[row] else colours.outside
            if not panel.lows:
                thickness = min(1.1 * em, 0.7 * lines.pitch)
                brush.fill(left, y - thickness / 2, x(value) - left, thickness, ink)
                continue
            start, end = panel.lows[row], panel.highs[row]
            if start is not None and end is not None:
                brush.line(x(start), y, x(end), y, ink, 1.5)
            brush.dot(x(value), y, min(0.3 * em, 0.45 * lines.pitch + 1), ink)


def _extent(panel: Panel, rows: int) -> tuple[float, float]:
    given = [*panel.values[:rows], *panel.lows[:rows], *panel.highs[:rows], 0]
    given += panel.as_long_as[:rows]
    values = [value for value in given if value is not None]
    margin = 0.04 * (max(values) - min(values)) or 1
    return min(values) - (margin if panel.lows else 0), max(values) + margin


def _widest(brush: Brush, texts: Sequence[str], heading: str) -> float:
    widths = [brush.width(text, WORD_SIZE) for text in texts]
    return max(brush.width(heading, WORD_SIZE, bold=True), *widths) + 2


def _broken(brush: Brush, note: str, room: float, most: int) -> list[str]:
    """As many of its words as fit on so many lines."""
    first, *others = note.split(", ")
    lines = [first]
    for word in others:
        if brush.width(f"{lines[-1]}, {word},", WORD_SIZE) <= room:
            lines[-1] += f", {word}"
        elif len(lines) < most:
            lines[-1] += ","
            lines.append(word)
        else:
            break
    return lines
