"""A word2vec model is any input paired with any output."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.models.interface import (
    Baselines,
    Change,
    StepwiseModel,
    Stretch,
    Variant,
    Window,
    fill_at_random,
)
from engine.models.ledger import NO_LEDGER, Ledger
from engine.models.losses import LossLog
from engine.models.sampling import Rules, Span, kept, make_rules, with_ramp
from engine.models.settings import Settings
from engine.models.tables import Shapes, Tables
from engine.models.teamwork import Team
from engine.models.traits import Trait
from engine.models.word2vec.defaults import suited
from engine.models.word2vec.inputs import CentreWord, Input, WindowMean
from engine.models.word2vec.negatives import NegativeSampling
from engine.models.word2vec.outputs import Mixture, Output, WorkedStep
from engine.models.word2vec.softmax import Softmax
from engine.models.word2vec.subwords import pieces_for
from engine.models.word2vec.tree import Tree
from engine.models.word2vec.truth import Truth
from engine.text.corpus import Corpus

OUTPUTS: Mapping[str, type[Output]] = {
    "softmax": Softmax,
    "negative": NegativeSampling,
    "tree": Tree,
}
DIVERGED = 50  # times the starting loss; a healthy step never comes near it
_SPAN = 4096  # positions that the NumPy back end plans at a time
_BUSY_ROWS = 2048
_LONG = 1800  # seconds of training that deserve a warning

_WORD2VEC_TRAITS = {
    Trait.NEIGHBOURS,
    Trait.WINDOWS,
    Trait.SAMPLING,
    Trait.WORKSHEET,
    Trait.PREDICTION,
    Trait.LEDGER,
}


@dataclass(frozen=True, eq=False)
class NeighbourBaselines(Baselines):
    """With the true neighbours that the best loss comes from."""

    truth: Truth | None = None


class Word2Vec(StepwiseModel):
    """The window slides over the text. At each step the input makes h and the output scores it."""

    input_kind: ClassVar[type[Input]]

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        super().__init__(corpus, settings)
        self.pieces = pieces_for(corpus.words[: self.size]) if settings.subwords else None
        self.input = self.input_kind(self.pieces)
        self.output = OUTPUTS[settings.objective](corpus.counts[: self.size], settings)
        self._team = Team(settings.threads)

    @classmethod
    def traits(cls, settings: Settings) -> frozenset[str]:
        traits = super().traits(settings) | _WORD2VEC_TRAITS
        traits |= cls.input_kind.traits | OUTPUTS[settings.objective].traits
        return traits | {Trait.PIECES} if settings.subwords else traits

    @classmethod
    def defaults(cls, words: int, usual: Mapping[str, Any]) -> dict[str, Any]:
        return suited(words, Trait.MEAN in cls.input_kind.traits, usual)

    def shapes(self) -> Shapes:
        d = self.settings.dim
        rows = len(self.pieces.names) if self.pieces else self.size
        return {"V": (rows, d), "U": (self.output.rows, d)}

    def allocate(self) -> Tables:
        chosen = self.settings
        spare = 2 * chosen.threads * self._busy_rows * (chosen.dim + 15)
        return Tables(self.shapes(), self.dtype, "VU" * (chosen.backend == "compiled"), spare)

    @property
    def _busy_rows(self) -> int:
        """How many of U's first rows each thread has its own copies of. No fork changes this."""
        shared = self.settings.threads > 1 and self.settings.backend == "compiled"
        # Every path begins at the root. Negatives favour the first rows only among many words.
        worth_it = Trait.FORKS in self.output.traits or self.size > 4 * _BUSY_ROWS
        return min(_BUSY_ROWS, self.output.rows) * (shared and worth_it)

    def row_name(self, table: str, row: int) -> str:
        if table == "U" and Trait.FORKS in self.output.traits:
            return tr("fork {number}").format(number=row + 1)
        return self.pieces.names[row] if self.pieces else self.corpus.words[row]

    def initialise(self, tables: Tables) -> None:
        chosen = self.settings
        rng = np.random.default_rng(self.settings.seed)
        for table, start in ((tables["V"], chosen.start_v), (tables["U"], chosen.start_u)):
            if start == "random":
                fill_at_random(table, rng, chosen.dim)
            else:
                table[:] = 0

    def word_vectors(self, tables: Tables, rows: slice | np.ndarray = slice(None)) -> np.ndarray:
        if self.pieces is None:
            return tables["V"][rows]
        words = np.arange(self.size)[rows]
        V = tables["V"]
        if self.settings.backend == "numpy" or len(words) < 4:
            each = [V[self.pieces.of(word)].mean(axis=0) for word in words]
            return np.array(each, V.dtype).reshape(-1, V.shape[1])
        from engine.models.word2vec.kernels.inputs import add_means

        means = np.zeros((len(words), V.shape[1]), V.dtype)
        add_means(tables.blocks["V"], self.pieces.starts, self.pieces.rows, words, means)
        return means

    def unseen_vector(self, tables: Tables, word: str) -> np.ndarray | None:
        rows = self.pieces.known_in(word) if self.pieces else []
        return tables["V"][rows].mean(axis=0) if rows else None

    def outside_vectors(self, tables: Tables) -> np.ndarray | None:
        return None if Trait.FORKS in self.output.traits else tables["U"]

    def log_predictions(self, tables: Tables, centres: np.ndarray) -> np.ndarray | None:
        if not self.output.comparable or Trait.MEAN in self.input.traits:
            return None
        scores = self.word_vectors(tables, centres) @ tables["U"].T
        return self.output.log_y_hat(scores.astype(np.float64))

    @property
    def epoch_length(self) -> int:
        return len(self.corpus)

    @cached_property
    def rules(self) -> Rules:
        return make_rules(self.corpus, self.settings)

    def steps(self, stretch: Stretch, begin: int, end: int) -> Span:
        return Span(with_ramp(self.rules, stretch), begin, end, self._draw)

    def _draw(self, key: np.uint64, centre: int, outside: np.ndarray) -> np.ndarray | None:
        return self.output.draw(key, centre, outside, self.input.targets(centre, outside))

    def dropped(self, window: Window, first: int, stop: int) -> np.ndarray:
        begin = window.cursor - window.position + first
        dropped = np.ones(stop - first, bool)
        dropped[kept(self.rules, begin, begin + stop - first) - begin] = False
        return dropped

    def prepare(self, tables: Tables) -> None:
        if self.settings.backend == "compiled":
            self._take(tables, Stretch(self.settings, 0, 0, 1), 0, 0, LossLog.empty(1), NO_LEDGER)
            self.word_vectors(tables, slice(4))

    def advance(
        self,
        tables: Tables,
        stretch: Stretch,
        begin: int,
        end: int,
        log: LossLog,
        progress: Progress,
    ) -> tuple[int, int]:
        return self._take(tables, stretch, begin, end, log, NO_LEDGER)

    def ledger(self, rows: Sequence[int]) -> Ledger:
        words = np.arange(self.size)
        influence = [self.pieces.overlap(row) if self.pieces else words == row for row in rows]
        starts = self.corpus.passages.starts
        return Ledger.empty(np.array(influence), starts, self.settings.dim, self.dtype)

    def trace(self, tables: Tables, stretch: Stretch, begin: int, end: int, ledger: Ledger) -> None:
        self._take(tables, stretch, begin, end, LossLog.empty(stretch.end), ledger)

    def _take(
        self, tables: Tables, stretch: Stretch, begin: int, end: int, log: LossLog, ledger: Ledger
    ) -> tuple[int, int]:
        V = tables["V"]
        U = tables["U"]
        taken = 0
        limit = DIVERGED * self.starting_loss()
        if self.settings.backend == "compiled":
            from engine.models.word2vec.kernels.training import Batch

            parts = (
                with_ramp(self.rules, stretch),
                self.input.for_kernel(),
                self.output.for_kernel(),
            )
            traits = self.output.traits
            shared = self.settings.shared_negatives
            copied = Trait.FORKS in traits or (Trait.NEGATIVES in traits and not shared)
            busy = self._busy_rows * (copied and ledger is NO_LEDGER)
            batch = Batch(
                *parts, ledger, tables, (begin, end, limit, log.width), busy, self.settings.threads
            )
            return (
                self._team.train(batch.work, log) if ledger is NO_LEDGER else batch.work(log.bins)
            )
        for start in range(begin, end, _SPAN):
            span = self.steps(stretch, start, min(end, start + _SPAN))
            for window in map(span.window, range(len(span))):
                rows, weights = self.input.mixture(window)
                targets = self.input.targets(window.centre, window.outside)
                alone = len(rows) == 1  # plain skip-gram, where indexing by a list would be slow
                h = V[rows[0]] if alone else weights @ V[rows]
                step = self.output.gradients(h, U, targets, window.negatives)
                if not step.loss < limit * len(targets):
                    return taken, window.cursor
                if alone:
                    h -= window.rate * step.grad_v
                else:
                    V[rows] -= weights[:, None] * (window.rate * step.grad_v)
                U[step.rows] -= window.rate * step.grad_u
                log.add(window.cursor, step.loss, len(targets))
                taken += 1
                if ledger is not NO_LEDGER:
                    ledger.record(
                        window.position, self.input.words(window), -window.rate * step.grad_v
                    )
        return taken, end

    def explain(self, tables: Tables, window: Window, pair: int | None = None) -> WorkedStep:
        chosen = slice(None) if pair is None else slice(pair, pair + 1)
        U = tables["U"]
        rate = window.rate
        rows, weights = self.input.mixture(window)
        vectors = tables["V"][rows].astype(np.float64)
        h = weights @ vectors
        targets = self.input.targets(window.centre, window.outside)[chosen]
        negatives = None if window.negatives is None else window.negatives[chosen]
        step = self.output.gradients(h, U, targets, negatives)
        listed = self.output.listing(h, U, targets, negatives)
        u = U[listed.rows].astype(np.float64)
        predicted = np.exp(listed.log_predicted)
        grad_u = step.grad_u[step.rows.searchsorted(listed.rows)]
        change = self.input.change(window, step.grad_v)
        moved = vectors - rate * change.gradient
        mixture = Mixture(
            Trait.MEAN in self.input.traits, self.input.words(window), rows, weights, vectors, moved
        )
        return listed.kind(
            loss=step.loss,
            pairs=len(targets),
            changes={
                "V": change,
                "U": Change(step.rows, step.grad_u, rate),
            },
            centre=window.centre,
            rate=rate,
            targets=targets,
            mixture=mixture if self.pieces or self.input.traits else None,
            v=h,
            grad_v=step.grad_v,
            new_v=weights @ moved,
            rows=listed.rows,
            as_outside=listed.as_outside,
            as_negative=listed.as_negative,
            terms=listed.terms,
            u=u,
            scores=u @ h,
            predicted=predicted,
            surprise=-listed.log_predicted,
            errors=listed.terms * predicted - listed.as_outside,
            grad_u=grad_u,
            new_u=u - rate * grad_u,
            **listed.more,
        )

    def starting_loss(self) -> float:
        return self._guessing[0]

    def loss_terms(self) -> Hashable:
        negatives = self.settings.negatives if Trait.NEGATIVES in self.output.traits else 0
        return self.key, self.settings.objective, negatives

    @cached_property
    def _guessing(self) -> tuple[float, str]:
        return self.output.guessing()

    def baselines(self, progress: Progress) -> NeighbourBaselines:
        if Trait.MEAN in self.input.traits:  # nearly every window is new, so none has a true ŷ
            return NeighbourBaselines(*self._guessing)
        truth = Truth(self.corpus, self.settings, self.output, progress)
        best = truth.best_loss, self.output.noise_varies
        return NeighbourBaselines(*self._guessing, *best, truth)

    def warnings(self) -> list[str]:
        chosen = self.settings
        warnings = []
        if chosen.start_v == chosen.start_u == "zero":
            warnings.append(
                tr("V and U both start at zero, so every gradient is zero and nothing will learn.")
            )
        steps = chosen.epochs * float(self.output.kept_counts.sum())
        if (seconds := steps * self.output.seconds_per_step()) > _LONG:
            message = tr(
                "Softmax scores all {words:,} words at every step, and would take roughly "
                "{hours:,.1f} hours here. Negative sampling is far quicker."
            )
            warnings.append(message.format(words=self.size, hours=seconds / 3600))
        return warnings


class SkipGram(Word2Vec):
    """The centre word predicts the words around it."""

    key = "skipgram"
    title = mark("Skip-gram")
    input_kind = CentreWord

    @classmethod
    def variants(cls) -> list[Variant]:
        return [
            *super().variants(),
            Variant("tree", mark("Tree"), {"model": cls.key, "objective": "tree"}),
            Variant("subwords", mark("Subwords"), {"model": cls.key, "subwords": True}),
        ]


class Cbow(Word2Vec):
    """The words around the centre predict it."""

    key = "cbow"
    title = "CBOW"
    input_kind = WindowMean
