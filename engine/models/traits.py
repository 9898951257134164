"""What a model can do. Settings, cards and parts of a frame ask for a trait, never for a model."""

from enum import StrEnum


class Trait(StrEnum):
    """The traits in use. A new model may add plain strings of its own."""

    WINDOWS = "windows"  # each step has a window in the text
    SAMPLING = "sampling"  # words are subsampled, and the radius may vary
    DESCENT = "descent"  # it learns step by step from the gradient of a loss
    WORKSHEET = "worksheet"  # its step can be written out as formulas and arithmetic
    PREDICTION = "prediction"  # it scores words to predict them, as word2vec does
    NEGATIVES = "negatives"  # it draws negatives
