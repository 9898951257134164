"""Which passages taught a similarity.

A vector is its start plus its moves: v_a = v_a(0) + Σ_s Δ_s, with Δ_s all that passage s moved it.
So passage s has the share Δ_s·v_b / (|v_a| |v_b|) of the cosine, exactly. A replay finds each Δ_s.
"""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import Count, tr
from engine.base.parallel import in_parallel
from engine.base.progress import Progress, silent
from engine.models.interface import StepwiseModel
from engine.models.registry import traits_of
from engine.models.traits import Trait
from engine.text.concordance import STRIP_BINS
from engine.training.history import Snapshot
from engine.training.repeats import RerunPlan, repeat
from engine.vectors.repeated import rotations
from engine.vectors.table import find

_CHUNK = {"compiled": 2**16, "numpy": 2**9}  # positions between reports of progress


@dataclass(frozen=True, eq=False)
class PassageShares:
    """The cosine of a and b, split among the passages that moved a."""

    run: Snapshot
    rows: tuple[int, int]
    cosine: float
    start: float  # the share of a's starting vector
    passages: np.ndarray  # the largest share first
    shares: np.ndarray
    retrained: bool  # the replay was not the run itself, so `cosine` is that of the replay

    @property
    def words(self) -> tuple[str, str]:
        return self.run.corpus.words[self.rows[0]], self.run.corpus.words[self.rows[1]]

    @cached_property
    def by_document(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Documents, with their shares and their numbers of passages. The largest is first."""
        found = self.run.corpus.passages.document_of(self.passages)
        documents, line, counts = np.unique(found, return_inverse=True, return_counts=True)
        totals = np.bincount(line, self.shares, len(documents))
        order = np.argsort(-totals, kind="stable")
        return documents[order], totals[order], counts[order]

    @cached_property
    def places(self) -> np.ndarray:
        """How far into the text each passage begins, from 0 to 1."""
        return self.run.corpus.passages.starts[self.passages] / len(self.run.corpus)

    @cached_property
    def strip(self) -> np.ndarray:
        """The shares of some equal parts of the text."""
        bins = min(STRIP_BINS // 3, len(self.run.corpus))
        return np.bincount((self.places * bins).astype(int), self.shares, bins)

    def holding(self, which: int) -> np.ndarray:
        """Whether each passage holds a (0) or b (1)."""
        corpus = self.run.corpus
        return np.isin(
            self.passages, corpus.passages.at(np.flatnonzero(corpus.tokens == self.rows[which]))
        )

    @property
    def summary(self) -> str:
        text = tr(
            "Cosine {cosine:.4f}: {pulled:+.4f} from {pulling:passage|passages} that pulled “{a}” "
            "towards "
            "“{b}”, {pushed:+.4f} from {pushing:,} that pushed it away, and {start:+z.4f} from "
            "its start."
        )
        pulls = self.shares > 0
        text = text.format(
            cosine=self.cosine,
            pulled=self.shares[pulls].sum(),
            pulling=Count(pulls.sum()),
            pushed=self.shares[~pulls].sum(),
            pushing=(~pulls).sum(),
            start=self.start,
            a=self.words[0],
            b=self.words[1],
        )
        return re.sub(r"-(?=\d+\.\d{4})", "−", f"{text} {self.caveat}".strip())

    @property
    def caveat(self) -> str:
        text = tr(
            "This run cannot be replayed, so it was trained again. "
            "The shares add up to the cosine of that run."
        )
        return text * self.retrained


@dataclass(frozen=True, eq=False)
class _Trace:
    """One word's moves."""

    start: np.ndarray
    passages: np.ndarray
    moves: np.ndarray  # (passages, d); a passage may stand more than once


def has_passages(run: Snapshot) -> bool:
    return Trait.LEDGER in traits_of(run.settings)


def only_contexts() -> str:
    return tr("This model learns from counts, so it has shared contexts in place of passages.")


def pair_in(run: Snapshot, a: str, b: str) -> tuple[int, int]:
    rows = find(run.vectors, a), find(run.vectors, b)
    if rows[0] == rows[1]:
        raise UserError(tr("These are the same word. Choose two different ones."))
    run.vectors.similarity(a, b)  # explains a zero vector
    return rows


class Tracer:
    """Gives accounts of one moment. A word that has been followed once needs no second replay."""

    def __init__(self, run: Snapshot) -> None:
        self.run = run
        self._traces: dict[int, _Trace] = {}
        self._matrix = np.zeros((0, 0))  # the vectors that the replays end with

    def seconds_for(self, row: int) -> float:
        """Roughly how long an account of this word would take."""
        runs = self.run.repeats_in_all[0]
        run = self.run
        rounds = -(-runs // self._at_once)
        return 0.0 if row in self._traces else rounds * run.now.seconds * run.settings.threads

    @property
    def _at_once(self) -> int:
        return (os.cpu_count() or 1) if self.run.settings.backend == "compiled" else 1

    def account(self, a: int, b: int, progress: Progress = silent) -> PassageShares:
        if a not in self._traces:
            self._follow([a, b], progress)
        trace = self._traces[a]
        (v_a, v_b) = self._matrix[[a, b]].astype(np.float64)
        towards = v_b / (np.linalg.norm(v_a) * np.linalg.norm(v_b))
        passages, line = np.unique(trace.passages, return_inverse=True)
        shares = np.bincount(line, trace.moves @ towards, len(passages))
        order = np.argsort(-shares, kind="stable")
        cosine = float(v_a @ towards)
        retrained = not np.allclose(
            self._matrix[[a, b]], self.run.vectors.matrix[[a, b]], 1e-4, 1e-6
        )
        start = float(trace.start @ towards)
        return PassageShares(
            self.run, (a, b), cosine, start, passages[order], shares[order], retrained
        )

    def _follow(self, rows: Sequence[int], progress: Progress) -> None:
        run = self.run
        (count, resample) = self.run.repeats_in_all

        def replay(number: int, report: Progress) -> tuple[np.ndarray, list[_Trace]]:
            rerun = repeat(run.schedule, number, resample)
            return _replay(rerun, rerun.cursor(run.now.cursor), rows, report)

        works = [partial(replay, number) for number in range(count)]
        matrices, traces = zip(
            *in_parallel(works, progress, (os.cpu_count() or 1) // self._at_once), strict=True
        )
        turns = [turn / len(works) for turn in rotations(matrices)]  # the split is linear
        self._matrix = np.sum([m @ turn for m, turn in zip(matrices, turns, strict=True)], axis=0)
        self._traces = dict(list(self._traces.items())[-20:])
        for index, row in enumerate(rows):
            own = [(each[index], turn) for each, turn in zip(traces, turns, strict=True)]
            self._traces[row] = _Trace(
                np.sum([trace.start @ turn for trace, turn in own], axis=0),
                np.concatenate([trace.passages for trace, _ in own]),
                np.concatenate([trace.moves @ turn for trace, turn in own]),
            )


def _replay(
    rerun: RerunPlan, until: int, rows: Sequence[int], progress: Progress
) -> tuple[np.ndarray, list[_Trace]]:
    schedule = rerun.schedule
    first = rerun.schedule.model()
    cursor = 0
    assert isinstance(first, StepwiseModel)
    tables = schedule.starting_tables()
    ledger = first.ledger(rows)
    starts = first.word_vectors(tables, np.array(rows))
    while cursor < until:
        progress(cursor / until)
        model = schedule.model(cursor)
        assert isinstance(model, StepwiseModel)
        stop = min(until, schedule.stretch_end(cursor), cursor + _CHUNK[model.settings.backend])
        model.trace(tables, schedule.stretch(cursor), cursor, stop, ledger)
        cursor = stop
    traces = []
    for start, moves, touched in zip(
        starts, ledger.moves, map(np.flatnonzero, ledger.touched), strict=True
    ):
        real = touched if rerun.passages is None else rerun.passages[touched]
        traces.append(_Trace(start, real, moves[touched, : len(start)]))
    return first.word_vectors(tables), traces


def cursor_in(run: Snapshot, passage: int, row: int) -> int | None:
    """The latest step so far in a passage: one centred on this word, if there is one."""
    schedule = run.schedule
    size = len(run.corpus)
    begin, end = run.corpus.passages.starts[passage : passage + 2].tolist()
    other = None
    for epoch in reversed(range(-(-run.now.cursor // size))[-50:]):
        first = epoch * size + begin
        steps = schedule.steps(
            first, max(first, min(epoch * size + end, schedule.stretch_end(first)))
        )
        if len(own := steps.cursors[steps.centres == row]):
            return int(own[0])
        other = int(steps.cursors[0]) if other is None and len(steps) else other
    return other
