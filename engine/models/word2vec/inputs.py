"""Inputs: how a window becomes the vector h, and which words h must predict."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from engine.models.interface import Change, Window
from engine.models.settings import Settings
from engine.text.corpus import Corpus


class Input(ABC):
    """One half of a word2vec model. It owns the table V."""

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.rows = corpus.vocabulary_size(settings.min_count)  # of V

    @abstractmethod
    def targets(self, centre: int, outside: np.ndarray) -> np.ndarray:
        """The words to predict."""

    @abstractmethod
    def hidden(self, V: np.ndarray, window: Window) -> np.ndarray:
        """h, of shape (d,)."""

    @abstractmethod
    def change(self, window: Window, grad_h: np.ndarray) -> Change:
        """∂J/∂V, from ∂J/∂h."""

    @abstractmethod
    def for_kernel(self) -> tuple:
        """A named tuple, whose class picks the compiled form of this input."""

    def descend(self, V: np.ndarray, window: Window, grad_h: np.ndarray) -> None:
        change = self.change(window, grad_h)
        V[change.rows] -= change.rate * change.gradient


class CentreRules(NamedTuple):
    """`CentreWord` for the kernels."""

    rows: int


class CentreWord(Input):
    """Skip-gram's input: h = v_c, and it predicts each outside word."""

    def targets(self, centre: int, outside: np.ndarray) -> np.ndarray:
        return outside

    def hidden(self, V: np.ndarray, window: Window) -> np.ndarray:
        return V[window.centre]

    def change(self, window: Window, grad_h: np.ndarray) -> Change:
        return Change(np.array([window.centre]), grad_h[None], window.rate)

    def descend(self, V: np.ndarray, window: Window, grad_h: np.ndarray) -> None:
        V[window.centre] -= window.rate * grad_h

    def for_kernel(self) -> CentreRules:
        return CentreRules(self.rows)
