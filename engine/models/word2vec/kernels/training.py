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

# Importing these registers their forms of `read`, `write`, `plan_rows` and `learn`.
from engine.models.word2vec.kernels import inputs, negatives, softmax, tree  # noqa: F401
from engine.models.word2vec.kernels.copies import (
    UNMERGED,
    Copies,
    copy_all,
    merge_all,
    merge_due,
    redirect,
)
from engine.models.word2vec.kernels.parts import (
    AHEAD,
    CURSOR,
    FIRST_ROW,
    FIRST_TARGET,
    FIRST_WORD,
    STEP_COLUMNS,
    Plan,
    ScratchSizes,
    learn,
    plan_rows,
    read,
    scratch_sizes,
    target_count,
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
        """`bounds` has the first cursor, and then `end`, `limit` and `bin_width` for `train`.

        Each of the threads copies the first `busy` rows of U.
        """
        self._rules = rules
        self._source = source
        self._output = output
        self._ledger = ledger
        self._tables = tables
        begin, self._end, self._limit, self._bin_width = bounds
        self._next_cursor = np.array([begin], np.int64)  # shared by the threads
        self._busy = busy
        self._merge_every = max(1, UNMERGED // threads)
        # Each thread takes the next 2 × busy rows after U, for its copies.
        self._copy_starts = itertools.count(len(tables["U"]), 2 * busy)

    def work(self, bins: np.ndarray) -> tuple[int, int]:
        """Train on the calling thread until no steps are left. Returns what `train` does."""
        v_rows, dim = self._tables.shapes["V"]
        radius = self._rules.radius
        sizes = scratch_sizes(self._output, 2 * radius)
        plan, moves, due = _scratch_for(threading.get_ident(), self._busy, v_rows, radius, sizes)
        copies = Copies(next(self._copy_starts), every=self._merge_every, moves=moves, due=due)
        return train(
            rules=self._rules,
            source=self._source,
            output=self._output,
            ledger=self._ledger,
            plan=plan,
            copies=copies,
            theta=self._tables.memory,
            lines=simd.cache_lines(dim),
            next_cursor=self._next_cursor,
            end=self._end,
            limit=self._limit,
            bin_width=self._bin_width,
            bins=bins,
        )


@lru_cache(64)
def _scratch_for(
    thread: int, busy: int, u_first: int, radius: int, sizes: ScratchSizes
) -> tuple[Plan, np.ndarray, np.ndarray]:
    """A thread's plan, and the `moves` and `due` of its copies.

    They are kept between calls, as each allocation would wait for the GIL while the window paints.
    """
    block = sizes.block
    entries = block * sizes.rows + AHEAD + LANES  # fetches and packs read past the last row
    plan = Plan(
        block=block,
        u_first=u_first,
        kept=np.zeros(block + 2 * radius + 1, np.int64),
        steps=np.zeros((block + 1, STEP_COLUMNS), np.int64),
        words=np.zeros(block * (2 * radius + 1) + 1, np.uint32),
        rows=np.zeros(entries, np.uint32),
        turns=np.zeros((2, entries if sizes.forks else 0), np.float32),
        entry_of=np.zeros(sizes.forks, np.uint32),
        scores=np.zeros(sizes.scores + LANES, np.float32),
    )
    moves = np.zeros(busy, np.uint8)
    due = np.zeros((entries if busy else 1, 2), np.int32)
    return plan, moves, due


@inlined
def _gather_kept(
    rules: Rules, kept: np.ndarray, origin: int, sentence: int, position: int, stop: int
) -> tuple[int, int, int]:
    """Put into `kept` the positions in [position, stop) that survive, and a window on each side.

    They all lie in one sentence. Returns where the centres begin and end in `kept`, and its length.
    """
    sentence_first = np.int64(rules.starts[sentence])
    sentence_stop = np.int64(rules.starts[sentence + 1])

    # Go back far enough for the first centre to have its whole window. Survival is random, so
    # both loops add it as 0 or 1, and do not branch on it.
    first_centre = 0
    while position > sentence_first and first_centre < rules.radius:
        position -= 1
        first_centre += survives(rules, origin, position)

    # Go forward until the last centre has its whole window too.
    count = 0
    stop_centre = 0
    while position < stop or (position < sentence_stop and count < stop_centre + rules.radius):
        kept[np.uint64(count)] = position
        count += survives(rules, origin, position)
        stop_centre = count if position < stop else stop_centre
        position += 1
    return first_centre, stop_centre, count


@inlined
def _list_window(
    rules: Rules, predicts_centre: bool, plan: Plan, key: Any, index: int, count: int, filled: int
) -> tuple[int, int]:
    """List the window round kept[index] from words[filled] on: what makes h, then the targets.

    `count` is the length of `kept`. Returns where the targets begin and end.
    """
    tokens = rules.tokens
    kept = plan.kept
    words = plan.words
    centre = tokens[kept[index]]
    reach = np.int64(scaled(key, rules.radius)) + 1 if rules.vary_radius else rules.radius
    first = max(0, index - reach)
    stop = min(count, index + reach + 1)

    # The centre is written both before and after the outside words, and `filled` moves past only
    # the one that is wanted. Adding booleans in this way avoids branches.
    window = filled
    words[np.uint64(filled)] = centre
    filled += not predicts_centre
    for other in range(first, stop - 1):
        neighbour = kept[np.uint64(other + (other >= index))]  # skips the centre
        words[np.uint64(filled)] = tokens[np.uint64(neighbour)]
        filled += 1
    words[np.uint64(filled)] = centre
    first_target = filled if predicts_centre else window + 1
    filled += predicts_centre
    return first_target, filled


@kernel
def plan_block(
    rules: Rules, predicts_centre: bool, output: Any, plan: Plan, begin: int, end: int
) -> int:
    """Plan the steps whose cursors lie in [begin, end), and return how many there are."""
    origin = begin - begin % len(rules.tokens)  # the cursor at which this epoch began
    sentence = sentence_at(rules.starts, begin - origin)
    steps = 0
    words = 0  # entries of plan.words so far
    rows = 0  # and of plan.rows
    while begin < end:
        stop: Any = min(end - origin, np.int64(rules.starts[sentence + 1]))
        first_centre, stop_centre, count = _gather_kept(
            rules, plan.kept, origin, sentence, begin - origin, stop
        )
        if count <= 1:  # a word with no neighbour makes no step
            stop_centre = 0

        for index in range(first_centre, stop_centre):
            cursor = origin + plan.kept[index]
            key = draw(rules.seed, cursor)
            first_word = words
            first_target, words = _list_window(
                rules, predicts_centre, plan, key, index, count, first_word
            )
            plan.steps[steps, CURSOR] = cursor
            plan.steps[steps, FIRST_WORD] = first_word
            plan.steps[steps, FIRST_TARGET] = first_target
            plan.steps[steps, FIRST_ROW] = rows
            rows = plan_rows(output, plan, key, first_word, first_target, words, rows)
            steps += 1

        begin = origin + stop
        sentence += 1
        if stop == len(rules.tokens):  # the next epoch begins
            origin = begin
            sentence = 0

    # One more line closes the last step. Its first word is fetched early, so it must be a real one.
    plan.steps[steps, FIRST_WORD] = words
    plan.steps[steps, FIRST_TARGET] = words + 1
    plan.steps[steps, FIRST_ROW] = rows
    plan.words[words] = 0
    return steps


@inlined
def _record(ledger: Ledger, plan: Plan, lines: Any, step: int, position: int, push: Any) -> None:
    """The compiled form of `Ledger.record`."""
    first = plan.steps[step, FIRST_WORD]
    stop = plan.steps[step, FIRST_TARGET]
    for followed in range(len(ledger.influence)):
        weight = 0.0
        for at in range(first, stop):
            weight += ledger.influence[followed, plan.words[at]]
        if weight:
            passage = sentence_at(ledger.starts, position)
            row = followed * ledger.moves.shape[1] + passage
            offset = row * LANES * len(lines)
            so_far = load(ledger.moves, offset, lines)
            store(ledger.moves, offset, fma(weight / (stop - first), push, so_far))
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
    copy_all(copies, plan, theta, lines)
    while reached == end:
        begin = simd.claim(next_cursor, 0, plan.block)
        if begin >= end:
            break
        stop = min(end, begin + plan.block)
        steps = plan_block(rules, source.predicts_centre, output, plan, begin, stop)
        redirect(copies, plan, steps)

        slot = begin // bin_width
        next_merge = 0
        for step in range(steps):
            cursor = plan.steps[step, CURSOR]
            rate = rate_at(rules, cursor)
            h, base = read(source, plan, theta, lines, step)
            loss, moved = learn(output, plan, theta, lines, step, h, base, rate, limit)
            if math.isnan(loss):
                next_cursor[0] = end  # stops the other threads
                reached = cursor
                break
            write(source, plan, theta, lines, step, moved)
            next_merge = merge_due(copies, plan, theta, lines, step, next_merge)

            if len(ledger.influence):
                _record(ledger, plan, lines, step, cursor % len(rules.tokens), moved - base)
            while cursor >= (slot + 1) * bin_width:
                slot += 1
            bins[slot, 0] += loss
            bins[slot, 1] += target_count(plan, step)
            taken += 1
    merge_all(copies, plan, theta, lines)
    return taken, reached
