"""How each of several loss curves is told from the others."""

from PySide6.QtGui import QColor

from w2v_gui.drawing.theme import group_colour, theme


def curve_colour(style: int) -> QColor:
    return group_colour(style - 1) if style else theme.colours.text


def is_dashed(style: int) -> bool:
    """Every second curve is, so that colour is not the only cue."""
    return style % 2 == 1
