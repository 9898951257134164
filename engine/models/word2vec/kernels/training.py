"""The loop that every input and output share, compiled.

A block of the text is planned first and trained second, so that rows can be fetched before
they are needed.
"""

import math
import threading
from functools import lru_cache
from typing import Any

import numpy as np

from engine.models.compiled import simd
from engine.models.compiled.compiling import kernel
from engine.models.compiled.draws import draw, rate_at, scaled, sentence_at, survives
from engine.models.compiled.simd import LANES
from engine.models.sampling import Rules
from engine.models.tables import Tables
from engine.models.word2vec.kernels import inputs, negatives, softmax  # noqa: F401 (they add forms)
from engine.models.word2vec.kernels.parts import (
    AHEAD,
    CENTRE,
    CURSOR,
    FIRST_ROW,
    OUTSIDE,
    Plan,
    learn,
    plan_rows,
    read,
    room,
    write,
)


class Batch:
    """The steps in [begin, end), for one thread or several to work through."""

    def __init__(
        self,
        rules: Rules,
        source: Any,
        output: Any,
        tables: Tables,
        begin: int,
        end: int,
        limit: float,
        bin_width: int,
    ) -> None:
        self._parts, self._theta = (rules, source, output), tables.memory
        self._u_first, dim = tables.shapes["V"]
        self._lines = (0,) * -(-dim // LANES)
        self._bounds = np.array([begin], np.int64), end, limit, bin_width

    def work(self, bins: np.ndarray) -> tuple[int, int]:
        rules, _, output = self._parts
        sizes = self._u_first, rules.radius, *room(output, 2 * rules.radius)
        plan = _plan_for(threading.get_ident(), *sizes)
        return train(*self._parts, plan, self._theta, self._lines, *self._bounds, bins)


@lru_cache(64)
def _plan_for(thread: int, u_first: int, radius: int, block: int, rows: int, scores: int) -> Plan:
    """Kept between calls, since each allocation would wait for the GIL while the window paints."""
    return Plan(
        block,
        u_first,
        np.zeros(block + 2 * radius + 1, np.int64),
        np.zeros((block + 1, 4), np.int64),
        np.zeros(block * rows + AHEAD, np.uint32),
        np.zeros(scores + LANES, np.float32),
    )


@kernel
def plan_block(rules: Rules, output: Any, plan: Plan, begin: int, end: int) -> int:
    """Plan the steps whose cursors lie in [begin, end), and return how many there are."""
    tokens, kept, rows = rules.tokens, plan.kept, plan.rows
    origin = begin - begin % len(tokens)  # the cursor at which this epoch began
    sentence = sentence_at(rules.starts, begin - origin)
    steps = filled = 0
    while begin < end:
        first, last = np.int64(rules.starts[sentence]), np.int64(rules.starts[sentence + 1])
        stop: Any = min(end - origin, last)
        position, before = begin - origin, 0
        # Go back far enough for the first centre to have its whole window.
        while position > first and before < rules.radius:
            position -= 1
            before += survives(rules, origin, position)
        # Gather the kept words: those before the centres, the centres, and those after them.
        count = centres = 0
        while position < stop or (position < last and count < centres + rules.radius):
            kept[np.uint64(count)] = position
            count += survives(rules, origin, position)
            centres = count if position < stop else centres
            position += 1

        for index in range(before, centres if count > 1 else 0):
            cursor, centre = origin + kept[index], tokens[kept[index]]
            key = draw(rules.seed, cursor)
            reach = np.int64(scaled(key, rules.radius)) + 1 if rules.vary_radius else rules.radius
            low, first_row = max(0, index - reach), filled
            for other in range(low, min(count, index + reach + 1) - 1):
                rows[np.uint64(filled)] = tokens[
                    np.uint64(kept[np.uint64(other + (other >= index))])
                ]
                filled += 1
            plan.steps[steps, CURSOR], plan.steps[steps, CENTRE] = cursor, centre
            plan.steps[steps, OUTSIDE], plan.steps[steps, FIRST_ROW] = filled - first_row, first_row
            filled = plan_rows(output, rows, key, centre, first_row, filled)
            steps += 1

        begin, sentence = origin + stop, sentence + 1
        if stop == len(tokens):
            origin, sentence = begin, 0
    plan.steps[steps, FIRST_ROW] = filled
    return steps


@kernel
def train(
    rules: Rules,
    source: Any,
    output: Any,
    plan: Plan,
    theta: np.ndarray,
    lines: Any,
    next_cursor: np.ndarray,
    end: int,
    limit: float,
    bin_width: int,
    bins: np.ndarray,
) -> tuple[int, int]:
    """Claim blocks from `next_cursor` until `end`. Threads share θ without locks.

    Adds (loss, pairs) to `bins`. Returns the steps taken and the cursor reached, which is short
    of `end` if a step's loss per pair passed `limit`; that step is not taken.
    """
    taken = 0
    while True:
        begin = simd.claim(next_cursor, 0, plan.block)
        if begin >= end:
            return taken, end
        slot = begin // bin_width
        for step in range(plan_block(rules, output, plan, begin, min(end, begin + plan.block))):
            cursor = plan.steps[step, CURSOR]
            rate = rate_at(rules, cursor)
            h, base = read(source, plan, theta, lines, step)
            loss, moved = learn(output, plan, theta, lines, step, h, base, rate, limit)
            if math.isnan(loss):
                next_cursor[0] = end
                return taken, cursor
            write(source, plan, theta, lines, step, moved)
            while cursor >= (slot + 1) * bin_width:
                slot += 1
            bins[slot, 0] += loss
            bins[slot, 1] += plan.steps[step, OUTSIDE]
            taken += 1
