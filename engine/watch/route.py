"""The path through the tree to one word, with the chance of each turn."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from engine.models.capabilities import HasTree
from engine.models.traits import Trait
from engine.models.word2vec.tree import Route, TreeStep
from engine.watch.frame import Scene, part
from engine.watch.step import SHARE

_WHOLE_TREE_UP_TO = 24  # words


@dataclass(frozen=True, eq=False)
class TreePath:
    """The path to one word. The arrays have an entry for each fork, from the root down."""

    word: int
    forks: np.ndarray
    left: np.ndarray
    chances: np.ndarray  # σ for a left turn, and 1 − σ for a right one
    so_far: np.ndarray  # their running product, which ends at ŷ
    passed: list[tuple[int, int]]  # on the side not taken: the commonest word, and how many
    all_routes: list[Route]  # to every word, from left to right; empty for a large vocabulary


@part(Trait.FORKS)
def ROUTE(scene: Scene) -> TreePath:
    """The path to the word of the pair in focus, or else to the last that the step predicts."""
    step = cast(TreeStep, scene[SHARE])
    tree = cast(HasTree, scene.model).output
    route = step.routes[-1]
    word, forks, left = route
    chances = step.chances(route)
    passed = [tree.below(fork, not side) for fork, side in zip(forks, left, strict=True)]
    size = scene.model.size
    routes = [tree.route(row) for row in range(size)] if size <= _WHOLE_TREE_UP_TO else []
    routes.sort(key=lambda each: (~each.left).tolist())
    return TreePath(word, forks, left, chances, np.cumprod(chances), passed, routes)
