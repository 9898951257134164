"""The schedule of `sampling.py` and the step of `model.py`, compiled.

A block of the text is planned first and trained second, so that rows can be fetched before
they are needed. θ is flat float32, and each row is padded with zeros to len(lines) cache lines.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from engine import sampling
from engine.kernels import simd
from engine.kernels.compiling import inlined, kernel
from engine.kernels.simd import LANES, dot, fma, if_less, load, prefetch, store
from engine.sampling import GOLDEN, REDRAW, Rules

AHEAD = 12  # how many rows before its use a row is fetched
ONE_LINE = (0,)
CURSOR, CENTRE, OUTSIDE, FIRST_ROW = range(4)  # the columns of Plan.steps

mix, scaled, chance = inlined(sampling.mix), inlined(sampling.scaled), inlined(sampling.chance)
rate_at = inlined(sampling.rate_at)


class Plan(NamedTuple):
    """One thread's scratch space."""

    block: int  # positions planned at a time
    kept: np.ndarray  # the positions of a sentence that survive
    steps: np.ndarray  # a line per step, and one more that closes the last step's rows
    rows: np.ndarray  # each step's outside words, then its negatives
    scores: np.ndarray  # one step's scores, then its errors


def make_plan(rules: Rules) -> Plan:
    rows_per_step = 2 * rules.radius * (1 + rules.negatives)
    block = max(1, min(512, 2**16 // rows_per_step)) if rules.negatives else 16
    scored = rows_per_step if rules.negatives else len(rules.alias)
    return Plan(
        block,
        np.zeros(block + 2 * rules.radius + 1, np.int64),
        np.zeros((block + 1, 4), np.int64),
        np.zeros(block * rows_per_step + AHEAD, np.uint32),
        np.zeros(scored + LANES, np.float32),
    )


@inlined
def _draw(key: Any, number: int) -> Any:
    return mix(key + np.uint64(number) * GOLDEN)


@inlined
def _survives(rules: Rules, origin: int, position: int) -> bool:
    word = np.uint32(rules.tokens[np.uint64(position)])
    return chance(_draw(rules.seed, origin + position)) < rules.keep[word]


@inlined
def _among(rows: np.ndarray, first: int, stop: int, word: int) -> bool:
    found = False
    while first < stop:
        found |= rows[np.uint64(first)] == word
        first += 1
    return found


@inlined
def _noise_word(rules: Rules, key: Any, number: int) -> Any:
    bits = _draw(key, number)
    column = scaled(bits, len(rules.alias))
    other = rules.alias[column, 1]
    return np.uint32(column) if chance(bits) < rules.alias[column, 0] else other


@inlined
def _plan_negatives(
    rules: Rules, rows: np.ndarray, key: Any, centre: int, first: int, stop: int
) -> int:
    """Add negatives after the outside words rows[first:stop], and return where they end."""
    whole_window = rules.shared or rules.outside_window
    barred_centre = centre if rules.outside_window else -1
    if whole_window and len(rules.alias) <= stop - first + 1:
        free = 0
        for word in range(len(rules.alias)):
            free += word != barred_centre and not _among(rows, first, stop, word)
        if free == 0:
            return stop
    end = stop
    for pair in range(first, first + 1 if rules.shared else stop):
        low, high = (first, stop) if whole_window else (pair, pair + 1)
        for _ in range(rules.negatives):
            number = 1 + end - stop
            while True:
                drawn = _noise_word(rules, key, number)
                if drawn != barred_centre and not _among(rows, low, high, drawn):
                    break
                number += REDRAW
            rows[np.uint64(end)] = drawn
            end += 1
    return end


@inlined
def _sentence_at(starts: np.ndarray, position: int) -> int:
    low, high = 0, len(starts) - 1
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if starts[middle] <= position else (low, middle)
    return low


@kernel
def plan_block(rules: Rules, plan: Plan, begin: int, end: int) -> int:
    """Plan the steps whose cursors lie in [begin, end), and return how many there are."""
    tokens, kept, rows = rules.tokens, plan.kept, plan.rows
    origin = begin - begin % len(tokens)  # the cursor at which this epoch began
    sentence = _sentence_at(rules.starts, begin - origin)
    steps = filled = 0
    while begin < end:
        first, last = np.int64(rules.starts[sentence]), np.int64(rules.starts[sentence + 1])
        stop: Any = min(end - origin, last)
        position, before = begin - origin, 0
        while position > first and before < rules.radius:
            position -= 1
            before += _survives(rules, origin, position)
        count = centres = 0
        while position < stop or (position < last and count < centres + rules.radius):
            kept[np.uint64(count)] = position
            count += _survives(rules, origin, position)
            centres = count if position < stop else centres
            position += 1

        for index in range(before, centres if count > 1 else 0):
            cursor, centre = origin + kept[index], tokens[kept[index]]
            key = _draw(rules.seed, cursor)
            reach = np.int64(scaled(key, rules.radius)) + 1 if rules.vary_radius else rules.radius
            low, first_row = max(0, index - reach), filled
            for other in range(low, min(count, index + reach + 1) - 1):
                rows[np.uint64(filled)] = tokens[
                    np.uint64(kept[np.uint64(other + (other >= index))])
                ]
                filled += 1
            plan.steps[steps, CURSOR], plan.steps[steps, CENTRE] = cursor, centre
            plan.steps[steps, OUTSIDE], plan.steps[steps, FIRST_ROW] = filled - first_row, first_row
            filled = _plan_negatives(rules, rows, key, centre, first_row, filled)
            steps += 1

        begin, sentence = origin + stop, sentence + 1
        if stop == len(tokens):
            origin, sentence = begin, 0
    plan.steps[steps, FIRST_ROW] = filled
    return steps


@inlined
def _exp(x: Any) -> Any:
    """eˣ for x ≤ 0, to float32 precision. Below e⁻⁶⁰ it stays there: denormals are slow."""
    x = if_less(x, -60.0, -60.0, x)
    twos = simd.floor(fma(x, 1 / math.log(2), 0.5))
    r = fma(twos, -math.log(2), x)
    series = fma(fma(fma(r, 1 / 720, 1 / 120), r, 1 / 24), r, 1 / 6)
    return fma(fma(fma(series, r, 0.5), r, 1.0), r, 1.0) * simd.power_of_two(twos)


@inlined
def _log1p(x: Any) -> Any:
    """log(1 + x) for x in [0, 1], as 2 artanh(x / (2 + x))."""
    z = x / (x + 2.0)
    square = z * z
    series = fma(fma(fma(square, 2 / 13, 2 / 11), square, 2 / 9), square, 2 / 7)
    return z * fma(fma(fma(series, square, 2 / 5), square, 2 / 3), square, 2.0)


@inlined
def _negative_step(
    rules: Rules, plan: Plan, theta: np.ndarray, lines: Any, step: int, rate: float, limit: float
) -> float:
    width, words = LANES * len(lines), len(rules.alias)
    rows, scores, outside = plan.rows, plan.scores, plan.steps[step, OUTSIDE]
    first = np.uint64(plan.steps[step, FIRST_ROW])
    count = np.uint64(plan.steps[step + 1, FIRST_ROW]) - first
    centre = plan.steps[step, CENTRE] * width
    prefetch(theta, plan.steps[step + 1, CENTRE] * width, lines)
    v = load(theta, centre, lines)
    for j in range(count):
        prefetch(theta, (words + rows[first + j + np.uint64(AHEAD)]) * width, lines)
        scores[j] = dot(v, load(theta, (words + rows[first + j]) * width, lines))

    loss, repeats = 0.0, outside if rules.shared else 1
    for offset in range(0, np.int64(count), LANES):
        lane = simd.lane_numbers() + offset
        sign = if_less(lane, outside, -1.0, 1.0)
        weight = if_less(lane, outside, 1.0, if_less(lane, count, repeats, 0.0))
        # How far each score lies on the wrong side: the loss is softplus(x), its slope σ(x).
        x = if_less(lane, count, sign * load(scores, offset, ONE_LINE), 0.0)
        tail = _exp(if_less(x, 0.0, x, 0.0 - x))
        loss += dot(weight, if_less(x, 0.0, 0.0, x) + _log1p(tail))
        sigma = if_less(x, 0.0, tail, 1.0) / (tail + 1.0)
        store(scores, offset, sigma * (sign * weight * -rate))
    if not loss < limit * outside:
        return math.nan

    # v moves by the old U, so no row of U is written until all have been read.
    moved = v
    for j in range(count):
        moved = fma(scores[j], load(theta, (words + rows[first + j]) * width, lines), moved)
    store(theta, centre, moved)
    for j in range(count):
        row = (words + rows[first + j]) * width
        store(theta, row, fma(scores[j], v, load(theta, row, lines)))
    return loss


@inlined
def _softmax_step(
    rules: Rules, plan: Plan, theta: np.ndarray, lines: Any, step: int, rate: float, limit: float
) -> float:
    width, words = LANES * len(lines), len(rules.alias)
    scores, first, outside = plan.scores, plan.steps[step, FIRST_ROW], plan.steps[step, OUTSIDE]
    centre = plan.steps[step, CENTRE] * width
    v = load(theta, centre, lines)
    highest = np.float32(-np.inf)
    for word in range(words):
        score = dot(v, load(theta, (words + word) * width, lines))
        scores[word] = score
        highest = score if score > highest else highest

    loss = total = 0.0
    for j in range(first, first + outside):
        loss += highest - scores[plan.rows[j]]
    for offset in range(0, words, LANES):
        present = if_less(simd.lane_numbers(), words - offset, 1.0, 0.0)
        power = _exp(if_less(0.0, present, load(scores, offset, ONE_LINE) - highest, 0.0))
        store(scores, offset, power)
        total += dot(power, present)
    loss += outside * math.log(total)
    if not loss < limit * outside:
        return math.nan

    for offset in range(0, words, LANES):
        store(scores, offset, load(scores, offset, ONE_LINE) * (-rate * outside / total))
    for j in range(first, first + outside):
        scores[plan.rows[j]] += np.float32(rate)
    change = v * 0.0
    for word in range(words - 1, -1, -1):  # backwards: the last rows are still in the cache
        u = load(theta, (words + word) * width, lines)
        change = fma(scores[np.uint64(word)], u, change)
        store(theta, (words + word) * width, fma(scores[np.uint64(word)], v, u))
    store(theta, centre, v + change)
    return loss


@kernel
def train(
    rules: Rules,
    plan: Plan,
    theta: np.ndarray,
    lines: Any,
    next_cursor: np.ndarray,
    end: int,
    limit: float,
    bins: np.ndarray,
    bin_width: int,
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
        for step in range(plan_block(rules, plan, begin, min(end, begin + plan.block))):
            cursor = plan.steps[step, CURSOR]
            rate = rate_at(rules, cursor)
            if rules.negatives:
                loss = _negative_step(rules, plan, theta, lines, step, rate, limit)
            else:
                loss = _softmax_step(rules, plan, theta, lines, step, rate, limit)
            if math.isnan(loss):
                next_cursor[0] = end
                return taken, cursor
            while cursor >= (slot + 1) * bin_width:
                slot += 1
            bins[slot, 0] += loss
            bins[slot, 1] += plan.steps[step, OUTSIDE]
            taken += 1
