"""The loop that every input and output share, compiled.

A block of the text is planned first and trained second, so that rows can be fetched before
they are needed.
"""

import itertools
import math
import threading
from functools import lru_cache
from typing import Any

import numpy as np

from engine.models.compiled import simd
from engine.models.compiled.compiling import inlined, kernel
from engine.models.compiled.draws import draw, rate_at, scaled, sentence_at, survives
from engine.models.compiled.simd import LANES, fma, load, store
from engine.models.ledger import Ledger
from engine.models.sampling import Rules
from engine.models.tables import Tables
from engine.models.word2vec.kernels import inputs, negatives, softmax, tree  # noqa: F401 (forms)
from engine.models.word2vec.kernels.copies import (
    UNSETTLED,
    Copies,
    redirect,
    settle,
    settle_due,
    take,
)
from engine.models.word2vec.kernels.parts import (
    AHEAD,
    CURSOR,
    FIRST_ROW,
    FIRST_TARGET,
    FIRST_WORD,
    Plan,
    learn,
    plan_rows,
    read,
    room,
    targets_of,
    write,
)


class Batch:
    """Some steps, for one thread or several to work through."""

    def __init__(
        self,
        rules: Rules,
        source: Any,
        output: Any,
        ledger: Ledger,
        tables: Tables,
        bounds: tuple[int, int, float, int],
        busy: int,
        threads: int,
    ) -> None:
        """`bounds` are as for `train`. Each of the threads copies the first `busy` rows of U."""
        self._parts = (rules, source, output, ledger)
        self._tables = tables
        self._bounds = np.array(bounds[:1], np.int64), *bounds[1:]
        self._busy = busy
        self._every = max(1, UNSETTLED // threads)
        self._rooms = itertools.count(len(tables["U"]), 2 * busy)

    def work(self, bins: np.ndarray) -> tuple[int, int]:
        (rules, _, output, _) = self._parts
        (u_first, dim) = self._tables.shapes["V"]
        sizes = u_first, rules.radius, *room(output, 2 * rules.radius)
        plan, moves, due = _scratch_for(threading.get_ident(), self._busy, *sizes)
        copies = Copies(next(self._rooms), self._every, moves, due)
        lines = (0,) * -(-dim // LANES)
        return train(*self._parts, plan, copies, self._tables.memory, lines, *self._bounds, bins)


@lru_cache(64)
def _scratch_for(
    thread: int,
    busy: int,
    u_first: int,
    radius: int,
    block: int,
    rows: int,
    scores: int,
    forks: int,
) -> tuple[Plan, np.ndarray, np.ndarray]:
    """Kept between calls, since each allocation would wait for the GIL while the window paints."""
    entries = block * rows + AHEAD + LANES
    plan = Plan(
        block,
        u_first,
        np.zeros(block + 2 * radius + 1, np.int64),
        np.zeros((block + 1, 4), np.int64),
        np.zeros(block * (2 * radius + 1) + 1, np.uint32),
        np.zeros(entries, np.uint32),
        np.zeros((2, entries * bool(forks)), np.float32),
        np.zeros(forks, np.uint32),
        np.zeros(scores + LANES, np.float32),
    )
    return plan, np.zeros(busy, np.uint8), np.zeros((entries if busy else 1, 2), np.int32)


@kernel
def plan_block(
    rules: Rules, predicts_centre: bool, output: Any, plan: Plan, begin: int, end: int
) -> int:
    """Plan the steps whose cursors lie in [begin, end), and return how many there are."""
    tokens = rules.tokens
    kept = plan.kept
    words = plan.words
    origin = begin - begin % len(tokens)  # the cursor at which this epoch began
    sentence = sentence_at(rules.starts, begin - origin)
    steps = filled = rows = 0
    while begin < end:
        first = np.int64(rules.starts[sentence])
        last = np.int64(rules.starts[sentence + 1])
        stop: Any = min(end - origin, last)
        position = begin - origin
        before = 0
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
            cursor = origin + kept[index]
            centre = tokens[kept[index]]
            key = draw(rules.seed, cursor)
            reach = np.int64(scaled(key, rules.radius)) + 1 if rules.vary_radius else rules.radius
            window = filled
            words[np.uint64(filled)] = centre
            filled += not predicts_centre
            for other in range(max(0, index - reach), min(count, index + reach + 1) - 1):
                neighbour = kept[np.uint64(other + (other >= index))]
                words[np.uint64(filled)] = tokens[np.uint64(neighbour)]
                filled += 1
            words[np.uint64(filled)] = centre
            first_target = filled if predicts_centre else window + 1
            filled += predicts_centre
            plan.steps[steps, CURSOR] = cursor
            plan.steps[steps, FIRST_WORD] = window
            plan.steps[steps, FIRST_TARGET] = first_target
            plan.steps[steps, FIRST_ROW] = rows
            rows = plan_rows(output, plan, key, window, first_target, filled, rows)
            steps += 1

        begin = origin + stop
        sentence = sentence + 1
        if stop == len(tokens):
            origin = begin
            sentence = 0
    # The step after the last closes it. Its first word is fetched early, so it must be one.
    plan.steps[steps, FIRST_WORD] = filled
    plan.steps[steps, FIRST_TARGET] = filled + 1
    plan.steps[steps, FIRST_ROW] = rows
    words[filled] = 0
    return steps


@inlined
def _record(ledger: Ledger, plan: Plan, lines: Any, step: int, position: int, push: Any) -> None:
    first = plan.steps[step, FIRST_WORD]
    stop = plan.steps[step, FIRST_TARGET]
    for followed in range(len(ledger.influence)):
        weight = 0.0
        for at in range(first, stop):
            weight += ledger.influence[followed, plan.words[at]]
        if weight:
            passage = sentence_at(ledger.starts, position)
            row = (followed * ledger.moves.shape[1] + passage) * LANES * len(lines)
            store(
                ledger.moves,
                row,
                fma(weight / (stop - first), push, load(ledger.moves, row, lines)),
            )
            ledger.touched[followed, passage] = True


@kernel
def train(
    rules: Rules,
    source: Any,
    output: Any,
    ledger: Ledger,
    plan: Plan,
    copies: Copies,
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
    reached = end
    for row in range(len(copies.moves)):
        take(
            copies,
            plan,
            theta,
            lines,
            row,
            load(theta, (plan.u_first + row) * LANES * len(lines), lines),
        )
    while reached == end:
        begin = simd.claim(next_cursor, 0, plan.block)
        if begin >= end:
            break
        slot = begin // bin_width
        due = 0
        stop = min(end, begin + plan.block)
        steps = plan_block(rules, source.predicts_centre, output, plan, begin, stop)
        redirect(copies, plan, steps)
        for step in range(steps):
            cursor = plan.steps[step, CURSOR]
            rate = rate_at(rules, cursor)
            h, base = read(source, plan, theta, lines, step)
            loss, moved = learn(output, plan, theta, lines, step, h, base, rate, limit)
            if math.isnan(loss):
                next_cursor[0] = end
                reached = cursor
                break
            write(source, plan, theta, lines, step, moved)
            due = settle_due(copies, plan, theta, lines, step, due)
            if len(ledger.influence):
                _record(ledger, plan, lines, step, cursor % len(rules.tokens), moved - base)
            while cursor >= (slot + 1) * bin_width:
                slot += 1
            bins[slot, 0] += loss
            bins[slot, 1] += targets_of(plan, step)
            taken += 1
    for row in range(len(copies.moves)):
        settle(copies, plan, theta, lines, row)
    return taken, reached
