"""Why two words are alike: the cosine, split among the passages that taught it."""

from functools import partial

import numpy as np
from PySide6.QtGui import QShowEvent

from engine.analysis.contexts import SharedContext, shared_contexts
from engine.analysis.evidence import (
    PassageShares,
    Tracer,
    cursor_in,
    has_passages,
    only_contexts,
    pair_in,
)
from engine.analysis.removal import SEEDS, Removal, removal
from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.training.history import Snapshot
from engine.training.repeats import seconds_for_repeats
from w2v_gui.drawing.strip import TextStrip
from w2v_gui.explore.model import ExploreModel, needs_a_run
from w2v_gui.threads.jobs import Task
from w2v_gui.widgets import controls
from w2v_gui.widgets.passage_table import TEXT, WATCH, PassageTable
from w2v_gui.widgets.rows import LazyRows
from w2v_gui.widgets.table import Table, TableCard
from w2v_gui.widgets.word_box import WordBox

_REPLAYING = Task(mark("Replaying"))
_TESTING = Task(mark("Training again"))
_UNASKED_SECONDS = 20
_LISTS = {
    "pulled": mark("Pulled together"),
    "pushed": mark("Pushed apart"),
    "documents": mark("By document"),
    "contexts": mark("Shared contexts"),
}


class WhyCard(TableCard):
    """It follows the query and its best answer, until two words are chosen."""

    key = "why"
    name = mark("Why")

    def __init__(self, model: ExploreModel) -> None:
        super().__init__(tr("Why are they alike?"), " ")
        self._model = model
        self._jobs = (jobs := model.session.jobs)
        self._tracer: Tracer | None = None
        self._asked: tuple[object, ...] = ()
        self.account: PassageShares | None = None
        self.boxes = WordBox(tr("First word"), jobs), WordBox(tr("Second word"), jobs)
        for box in self.boxes:
            box.entered.connect(self._enter)
        self.swap = controls.tool("⇄", tr("List the other word’s passages"), self._swap)
        self.listing = controls.choice(
            tr("What to list"), {k: tr(v) for k, v in _LISTS.items()}, self._list_another
        )
        self.summary = controls.Note("")
        self.tested = controls.Note("warning")
        self.strip = TextStrip(tr("Shares along the text"))
        self.passages = PassageTable(tr("Passages"))
        self.trace = controls.button(" ", partial(self.refresh, True), role="main")
        self.test = controls.button(
            " ",
            self._test,
            tr("Train again without the top passages, and without as many at random"),
        )
        self.add_above(controls.row(self.boxes[0], self.swap, self.boxes[1], self.listing))
        for part in (self.summary, self.strip):
            self.add_above(part)
        self.add(self.passages, 3)
        self.add(self.tested)
        self.add(controls.row(self.trace, self.test, controls.STRETCH))
        self.passages.chosen.connect(self._open)
        self.table.chosen.connect(self._open_document)
        self.strip.picked.connect(self._go_along)
        model.answered.connect(self.refresh)
        model.session.controller.settled.connect(self.refresh)

    @property
    def shown_table(self) -> Table:
        return self.table if self.passages.isHidden() else self.passages

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _enter(self) -> None:
        self._model.state.pair = [box.text() for box in self.boxes]
        self._model.arranged.emit()
        self.refresh()

    def _swap(self) -> None:
        self._model.state.pair = [box.text() for box in self.boxes][::-1]
        self._model.arranged.emit()
        self.refresh()

    def _list_another(self) -> None:
        self._model.state.reasons = self.listing.currentData()
        self.refresh()

    def refresh(self, insisted: bool = False) -> None:
        model = self._model
        run = self._model.run
        words = self._model.pair
        playing = model.session.controller.playing
        asked = run, words, model.state.reasons, playing
        if not self.isVisible() or model.vectors is None or (asked == self._asked and not insisted):
            return
        if asked[:2] != self._asked[:2]:
            self._jobs.cancel(_REPLAYING, _TESTING)
            self.account = None
            self.tested.say()
        self._asked = asked
        for box, word in zip(self.boxes, words, strict=True):
            box.vectors = model.vectors
            if model.state.pair or not box.hasFocus():
                box.setText(word)
        self.caption.set_text(
            tr("Each passage’s share of the cosine of “{}” and “{}”").format(*words)
            if all(words)
            else " "
        )
        self.listing.setVisible(bool(run and has_passages(run)))
        controls.select(self.listing, model.state.reasons)
        if run is None:
            self.say(needs_a_run())
            return
        try:
            rows = pair_in(run, *words)
        except UserError as error:
            self.say(error)
            return
        if not has_passages(run) or self.listing.currentData() == "contexts":
            self.caption.set_text(
                tr("The words that stand beside both “{}” and “{}”").format(*words)
            )
            show = partial(self._show_contexts, run, words)
            model.work(
                self,
                mark("Counting contexts"),
                partial(shared_contexts, run, *rows),
                show,
                self.say,
            )
        elif self.account:
            self._show(self.account)
        elif playing:
            self.say(tr("Pause training, and the passages are traced."))
        else:
            self._trace(run, rows, insisted)

    def _trace(self, run: Snapshot, rows: tuple[int, int], insisted: bool) -> None:
        if not (self._tracer and self._tracer.run is run):
            self._tracer = Tracer(run)
        seconds = self._tracer.seconds_for(rows[0])
        if _REPLAYING in self._jobs.running:
            return
        self.say(tr("The run is replayed, to record what each passage did to this word."))
        if insisted or seconds <= _UNASKED_SECONDS:
            self._jobs.start(_REPLAYING, partial(self._tracer.account, *rows), self._show, self.say)
        self.trace.setText(tr("Trace it (about {seconds:,.0f} s)").format(seconds=max(1, seconds)))
        self.trace.show()  # also for after a Cancel

    def say(self, text: object) -> None:
        super().say(text)
        for part in (self.summary, self.strip, self.passages, self.trace, self.test):
            part.hide()

    def _show_contexts(self, run: Snapshot, words: list[str], found: list[SharedContext]) -> None:
        self.say(tr("These two share no context word. Any likeness is indirect, or chance."))
        if found:
            rows = [[context.word, context.weight, *context.beside] for context in found]
            headings = [tr("Shared context"), tr("Weight"), *(f"P(· | {word})" for word in words)]
            self.fill(headings, rows, [context.weight / found[0].weight for context in found])
            self.table.word_columns = (0,)
        self.summary.say(only_contexts() * (not has_passages(run)))

    def _show(self, account: PassageShares) -> None:
        self.account, run, listing = account, account.run, self.listing.currentData()
        if listing == "contexts":
            return
        corpus = run.corpus
        shares = account.shares
        self.say(
            tr("No passage pulled them together.")
            if listing == "pulled"
            else tr("No passage pushed them apart.")
        )
        if listing == "documents":
            documents, totals, counts = (each.tolist() for each in account.by_document)
            rows = LazyRows(
                len(totals), lambda at: [corpus.title(documents[at]), totals[at], counts[at]]
            )
            self.fill(
                [tr("Document"), tr("Share"), tr("Passages")],
                rows,
                np.divide(totals, max(totals, default=1) or 1).tolist(),
            )
            self.table.word_columns = ()
        elif len(
            chosen := np.flatnonzero(shares > 0)
            if listing == "pulled"
            else np.flatnonzero(shares < 0)[::-1]
        ):
            self.passages.show_passages(
                corpus, account.passages[chosen], account.words, shares[chosen]
            )
            self.empty.hide()
            self.passages.show()
        interval = run.vectors.interval(*account.words)
        self.summary.say(
            account.summary
            + (
                " " + tr("Its interval is {0:.3f} to {1:.3f}.").format(*interval)
                if interval
                else ""
            )
        )
        self.strip.show_values(
            account.strip, corpus.passages.starts[corpus.passages.firsts[1:-1]] / len(corpus)
        )
        self.test.setText(
            tr("Test this (about {seconds:,.0f} s)").format(
                seconds=max(1, seconds_for_repeats(run, 3 * SEEDS))
            )
        )
        for part in (self.strip, self.test):
            part.setVisible(len(shares) > 1)

    def _test(self) -> None:
        def show(result: Removal) -> None:
            self.tested.say(f"{result.verdict} {result}")

        if self.account:
            self._jobs.start(_TESTING, partial(removal, self.account), show, self.tested.say)

    def _open(self, line: int) -> None:
        assert self.account
        session = self._model.session
        passage = self.passages.passages[line]
        if self.passages.currentIndex().column() != WATCH:
            session.show_in_text(self.account.words[0], passage)
        elif (cursor := cursor_in(self.account.run, passage, self.account.rows[0])) is not None:
            session.show_step(cursor)

    def _open_document(self, line: int) -> None:
        """At the passage in it with the largest share."""
        if (account := self.account) and self.listing.currentData() == "documents":
            inside = (
                account.run.corpus.passages.document_of(account.passages)
                == account.by_document[0][line]
            )
            self._model.session.show_in_text(
                account.words[0], int(account.passages[inside.argmax()])
            )

    def _go_along(self, place: float) -> None:
        """To the listed passage that is nearest to a place in the text."""
        table = self.passages
        corpus = self.passages.corpus
        if corpus and table.isVisible():
            line = int(
                np.abs(corpus.passages.starts[table.passages] / len(corpus) - place).argmin()
            )
            table.setCurrentIndex(table.model().index(line, TEXT))
