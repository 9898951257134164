"""Hierarchical softmax: a word is reached by a turn at each fork of a Huffman tree.

U has a row for each of the N − 1 forks. At fork n the path goes left with chance σ(u_n·h), and
ŷ_w is the product of the chances along w's path.
"""

import heapq
import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.base.ranking import in_order
from engine.models.settings import Settings
from engine.models.traits import Trait
from engine.models.word2vec import lecture
from engine.models.word2vec.outputs import Listing, Output, WorkedStep, times_in


class Route(NamedTuple):
    """The way from the root to a word."""

    word: int
    forks: np.ndarray
    left: np.ndarray  # bool, at each fork


@dataclass(frozen=True, eq=False)
class TreeStep(WorkedStep):
    """It lists forks. A left turn counts as an outside word, and a right turn as a negative."""

    routes: tuple[Route, ...]

    def chances(self, route: Route) -> np.ndarray:
        """Of each turn on a route: σ to the left, and 1 − σ to the right. Their product is ŷ."""
        scores = self.scores[[self.line(fork) for fork in route.forks]]
        return lecture.sigmoid(np.where(route.left, scores, -scores))

    @cached_property
    def y_hat(self) -> np.ndarray:
        """Of each target."""
        return np.array([self.chances(route).prod() for route in self.routes])


class TreeRules(NamedTuple):
    """`Tree` for the kernels."""

    starts: np.ndarray  # where each word's path begins in `turns`
    turns: np.ndarray  # 2 × the fork, plus 1 for a right turn
    depth: int


def huffman(counts: np.ndarray) -> np.ndarray:
    """Join the two rarest branches until one is left.

    Nodes are the N words and then the forks, root first. For each node this gives the turn that
    leads to it: 2 × its fork, plus 1 if it is on the right. The root has −1.
    """
    size = len(counts)
    branches = [(count, -word) for word, count in enumerate(counts.tolist())]
    heapq.heapify(branches)
    turn_to = [-1] * (2 * size - 1)
    for fork in reversed(range(size - 1)):
        (rarer, right) = heapq.heappop(branches)
        (commoner, left) = heapq.heappop(branches)
        turn_to[abs(left)] = 2 * fork
        turn_to[abs(right)] = 2 * fork + 1
        heapq.heappush(branches, (rarer + commoner, size + fork))
    return np.array(turn_to)


class Tree(Output):
    """A step scores about log₂ N forks for each word, and ŷ still sums to 1."""

    traits = frozenset([Trait.FORKS, Trait.SIGMOID])

    def __init__(self, counts: np.ndarray, settings: Settings) -> None:
        super().__init__(counts, settings)
        self.rows = len(counts) - 1

    def route(self, word: int) -> Route:
        starts, turns, _ = self._paths
        path = turns[starts[word] : starts[word + 1]].astype(np.intp)
        return Route(word, path // 2, path % 2 == 0)

    def below(self, fork: int, left: bool) -> tuple[int, int]:
        """The commonest word on one side of a fork, and how many words are there."""
        node = self._children[fork, int(not left)]
        return int(self._below[0][node]), int(self._below[1][node])

    @cached_property
    def _children(self) -> np.ndarray:
        return np.argsort(self._turn_to)[1:].reshape(-1, 2)

    @cached_property
    def _below(self) -> tuple[np.ndarray, np.ndarray]:
        size = len(self.counts)
        first = np.arange(2 * size - 1)
        words = np.ones(2 * size - 1, np.int64)
        for nodes in reversed(self._levels):
            forks = size + self._turn_to[nodes[::2]] // 2
            first[forks] = first[nodes].reshape(-1, 2).min(axis=1)
            words[forks] = words[nodes].reshape(-1, 2).sum(axis=1)
        return first, words

    def _turns(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The forks at which the targets' paths go left, and those at which they go right."""
        _, forks, left = zip(*map(self.route, targets), strict=True)
        return np.concatenate(forks)[np.concatenate(left)], np.concatenate(forks)[
            ~np.concatenate(left)
        ]

    def gradients(
        self, h: np.ndarray, U: np.ndarray, targets: np.ndarray, negatives: np.ndarray | None
    ) -> lecture.Gradients:
        """J = −Σ_left log σ(u·h) − Σ_right log σ(−u·h): the form that negative sampling has."""
        return lecture.negative_step(h, U, *self._turns(targets))

    def listing(
        self, h: np.ndarray, U: np.ndarray, targets: np.ndarray, negatives: np.ndarray | None
    ) -> Listing:
        routes = tuple(map(self.route, targets.tolist()))
        rows = in_order(*(route.forks for route in routes))
        left, right = (times_in(rows, forks) for forks in self._turns(targets))
        log_sigma = lecture.log_sigmoid(U[rows] @ h)
        return Listing(TreeStep, rows, left, right, left + right, log_sigma, {"routes": routes})

    def log_y_hat(self, scores: np.ndarray) -> np.ndarray:
        left = lecture.log_sigmoid(scores)
        size = len(self.counts)
        of_turn = np.stack([left, left - scores], axis=-1).reshape(*scores.shape[:-1], -1)
        reached = np.zeros((*scores.shape[:-1], 2 * size - 1), scores.dtype)
        for nodes in self._levels:
            turns = self._turn_to[nodes]
            reached[..., nodes] = reached[..., size + turns // 2] + of_turn[..., turns]
        return reached[..., :size]

    def guessing(self) -> tuple[float, str]:
        """ln 2 at each fork, over paths as long as those of the words that subsampling keeps."""
        depth = np.average(np.diff(self._paths.starts), weights=self.kept_counts)
        return depth * math.log(2), f"≈{depth:.1f} ln 2"

    def for_kernel(self) -> TreeRules:
        return self._paths

    @cached_property
    def _turn_to(self) -> np.ndarray:
        return huffman(self.counts)

    @cached_property
    def _levels(self) -> list[np.ndarray]:
        """The nodes at each depth below the root."""
        size = len(self.counts)
        levels = [np.array([len(self.counts)])]
        while len(forks := levels[-1][levels[-1] >= size] - size):
            levels.append(self._children[forks].ravel())
        return levels[1:]

    @cached_property
    def _paths(self) -> TreeRules:
        size = len(self.counts)
        depths = np.zeros(len(self._turn_to), np.int64)
        for depth, nodes in enumerate(self._levels, 1):
            depths[nodes] = depth
        starts = np.append(0, np.cumsum(depths[:size]))
        turns = np.empty(starts[-1], np.uint32)
        nodes = np.arange(size)
        at = starts[1:] - 1
        while len(nodes):  # from every leaf towards the root at once
            turns[at] = self._turn_to[nodes]
            above = size + self._turn_to[nodes] // 2
            nodes = above[above != size]
            at = at[above != size] - 1
        return TreeRules(starts, turns, len(self._levels))
