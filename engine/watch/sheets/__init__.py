"""Worksheets: a step's formulas with its numbers put in. Each kind of step has a file."""

from engine.watch.sheets import negatives, softmax  # noqa: F401 (each registers its sheet)
