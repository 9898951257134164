"""The stages into which a step unfolds."""

from enum import IntEnum

from engine.base.i18n import mark


class Stage(IntEnum):
    """The parts of a step, in the order in which they are worked out."""

    LOOK_UP = 0
    SCORES = 1
    PREDICT = 2
    LOSS = 3
    ERROR = 4
    GRADIENTS = 5
    UPDATE = 6


STAGE_NAMES = {
    Stage.LOOK_UP: mark("Look up"),
    Stage.SCORES: mark("Scores"),
    Stage.PREDICT: mark("Predict"),
    Stage.LOSS: mark("Loss"),
    Stage.ERROR: mark("Error"),
    Stage.GRADIENTS: mark("Gradients"),
    Stage.UPDATE: mark("Update"),
}
