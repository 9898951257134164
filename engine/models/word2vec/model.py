"""A word2vec model is any input paired with any output."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.models.interface import Baselines, Change, StepwiseModel, Stretch, Window
from engine.models.losses import LossLog
from engine.models.sampling import Rules, Span, keep_probability, kept, make_rules, with_ramp
from engine.models.settings import Settings
from engine.models.tables import Shapes, Tables
from engine.models.traits import Trait
from engine.models.word2vec.inputs import CentreWord, Input
from engine.models.word2vec.negatives import NegativeSampling
from engine.models.word2vec.outputs import Output, WorkedStep
from engine.models.word2vec.softmax import Softmax
from engine.models.word2vec.truth import Truth
from engine.text.corpus import Corpus

OUTPUTS: Mapping[str, type[Output]] = {"softmax": Softmax, "negative": NegativeSampling}
DIVERGED = 50  # times the starting loss; a healthy step never comes near it
_SPAN = 4096  # positions that the NumPy back end plans at a time
_LONG = 1800  # seconds of training that deserve a warning


@dataclass(frozen=True, eq=False)
class NeighbourBaselines(Baselines):
    """With the true neighbours that the best loss comes from."""

    truth: Truth | None = None


class Word2Vec(StepwiseModel):
    """The window slides over the text. At each step the input makes h and the output scores it."""

    input_kind: ClassVar[type[Input]]

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        super().__init__(corpus, settings)
        self.input = self.input_kind(corpus, settings)
        self.output = OUTPUTS[settings.objective](corpus.counts[: self.size], settings)
        self._pool = ThreadPoolExecutor(settings.threads)  # starts no thread until it has work

    @classmethod
    def traits(cls, settings: Settings) -> frozenset[str]:
        own = {Trait.WINDOWS, Trait.SAMPLING, Trait.WORKSHEET, Trait.PREDICTION}
        return super().traits(settings) | own | OUTPUTS[settings.objective].traits

    def shapes(self) -> Shapes:
        d = self.settings.dim
        return {"V": (self.input.rows, d), "U": (self.output.rows, d)}

    @property
    def dtype(self) -> type:
        return np.float32 if self.settings.backend == "compiled" else np.float64

    def allocate(self) -> Tables:
        return Tables(self.shapes(), self.dtype, padded=self.settings.backend == "compiled")

    def initialise(self, tables: Tables) -> None:
        chosen, rng = self.settings, np.random.default_rng(self.settings.seed)
        for table, start in ((tables["V"], chosen.start_v), (tables["U"], chosen.start_u)):
            for first in range(0, len(table), 4096):  # in blocks, to need no second θ
                block = table[first : first + 4096]
                block[:] = (rng.random(block.shape) - 0.5) / chosen.dim if start == "random" else 0

    def outside_vectors(self, tables: Tables) -> np.ndarray | None:
        return tables["U"]

    def log_predictions(self, tables: Tables, centres: np.ndarray) -> np.ndarray | None:
        if not self.output.comparable:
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
            self._advance_compiled(tables, self.rules, 0, 0, LossLog.empty(1))

    def advance(
        self,
        tables: Tables,
        stretch: Stretch,
        begin: int,
        end: int,
        log: LossLog,
        progress: Progress,
    ) -> tuple[int, int]:
        if self.settings.backend == "compiled":
            return self._advance_compiled(tables, with_ramp(self.rules, stretch), begin, end, log)
        V, U, taken, limit = tables["V"], tables["U"], 0, DIVERGED * self.starting_loss()
        for start in range(begin, end, _SPAN):
            span = self.steps(stretch, start, min(end, start + _SPAN))
            for window in map(span.window, range(len(span))):
                h = self.input.hidden(V, window)
                targets = self.input.targets(window.centre, window.outside)
                step = self.output.gradients(h, U, targets, window.negatives)
                if not step.loss < limit * len(targets):
                    return taken, window.cursor
                self.input.descend(V, window, step.grad_v)
                U[step.rows] -= window.rate * step.grad_u
                log.add(window.cursor, step.loss, len(targets))
                taken += 1
        return taken, end

    def _advance_compiled(
        self, tables: Tables, rules: Rules, begin: int, end: int, log: LossLog
    ) -> tuple[int, int]:
        from engine.models.word2vec.kernels.training import Batch

        halves = self.input.for_kernel(), self.output.for_kernel()
        batch = Batch(
            rules, *halves, tables, begin, end, DIVERGED * self.starting_loss(), log.width
        )
        own_bins = [np.zeros_like(log.bins) for _ in range(self.settings.threads - 1)]
        others = [self._pool.submit(batch.work, bins) for bins in own_bins]
        results = [batch.work(log.bins), *(other.result() for other in others)]
        for bins in own_bins:
            log.bins += bins
        return sum(taken for taken, _ in results), min(reached for _, reached in results)

    def explain(self, tables: Tables, window: Window, pair: int | None = None) -> WorkedStep:
        chosen = slice(None) if pair is None else slice(pair, pair + 1)
        U, rate = tables["U"], window.rate
        h = self.input.hidden(tables["V"], window).astype(np.float64)
        targets = self.input.targets(window.centre, window.outside)[chosen]
        negatives = None if window.negatives is None else window.negatives[chosen]
        step = self.output.gradients(h, U, targets, negatives)
        listed = self.output.listing(h, U, targets, negatives)
        u, predicted = U[listed.rows].astype(np.float64), np.exp(listed.log_predicted)
        grad_u = step.grad_u[step.rows.searchsorted(listed.rows)]
        return listed.kind(
            loss=step.loss,
            pairs=len(targets),
            changes={
                "V": self.input.change(window, step.grad_v),
                "U": Change(step.rows, step.grad_u, rate),
            },
            centre=window.centre,
            rate=rate,
            v=h,
            grad_v=step.grad_v,
            new_v=h - rate * step.grad_v,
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
        return self.output.guessing()[0]

    def baselines(self, progress: Progress) -> NeighbourBaselines:
        truth = Truth(self.corpus, self.settings, self.output, progress)
        best = truth.best_loss, self.output.noise_varies
        return NeighbourBaselines(*self.output.guessing(), *best, truth)

    def warnings(self) -> list[str]:
        chosen, counts, warnings = self.settings, self.output.counts, []
        if chosen.start_v == chosen.start_u == "zero":
            warnings.append(
                tr("V and U both start at zero, so every gradient is zero and nothing will learn.")
            )
        steps = chosen.epochs * float(counts @ keep_probability(counts, chosen.subsample))
        if (seconds := steps * self.output.seconds_per_step()) > _LONG:
            message = tr(
                "Softmax scores all {words:,} words at every step, and would take roughly "
                "{hours:,.1f} hours here. Negative sampling is far quicker."
            )
            warnings.append(message.format(words=self.size, hours=seconds / 3600))
        return warnings


class SkipGram(Word2Vec):
    """The centre word predicts the words around it."""

    key, title = "skipgram", mark("Skip-gram")
    input_kind = CentreWord
