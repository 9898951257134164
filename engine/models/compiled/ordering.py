"""Sorting a text's positions by the word that stands there."""

import numpy as np

from engine.models.compiled.compiling import kernel


def positions_by_word(tokens: np.ndarray, counts: np.ndarray) -> np.ndarray:
    positions = np.empty_like(tokens)
    _deal(tokens, np.cumsum(counts) - counts, positions)
    return positions


@kernel
def _deal(tokens: np.ndarray, next_place: np.ndarray, positions: np.ndarray) -> None:
    for position in range(len(tokens)):
        positions[next_place[tokens[position]]] = position
        next_place[tokens[position]] += 1
