"""Why two words are alike: the cosine, split among the passages that taught it."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.analysis.evidence import cursor_in, has_passages
from engine.analysis.removal import seconds_for_removal
from engine.base.i18n import mark, tr
from engine.questions.why import WhyRequest
from engine.study.answer import Answer
from engine.study.study import Study
from engine.text.corpus import Corpus
from engine.training import advice
from engine.vectors.ties import Strength
from w2v_gui.cards.answer_card import AnswerCard
from w2v_gui.drawing.strip import TextStrip
from w2v_gui.explore.model import ExploreModel
from w2v_gui.explore.repeats import ChanceBar
from w2v_gui.explore.tie import TieLines
from w2v_gui.widgets import controls
from w2v_gui.widgets.passage_table import TEXT, WATCH, ListedPassage, PassageTable
from w2v_gui.widgets.table import Table

_LISTED = 2000  # passages each way
_LISTINGS = {
    "pulled": mark("Pulled together"),
    "pushed": mark("Pushed apart"),
    "documents": mark("By document"),
    "contexts": mark("Shared contexts"),
}


class WhyCard(AnswerCard[WhyRequest]):
    """The passages behind a cosine. Until two words are chosen, it follows the query."""

    key = "why"
    name = mark("Why")
    question = WhyRequest
    hint = mark(
        "With training paused, the run is replayed to record what each passage did to this word."
    )

    def __init__(self, model: ExploreModel) -> None:
        super().__init__(model, tr("Are they alike, and why?"), " ")
        self._model = model
        first = self.word_box("a", tr("First word"))
        second = self.word_box("b", tr("Second word"))
        self.swap = controls.tool("⇄", tr("List the other word’s passages"), self._swap)
        listings = {key: tr(text) for key, text in _LISTINGS.items()}
        self.listing = controls.choice(tr("What to list"), listings, self._choose_listing)
        self.add_form(first, self.swap, second, self.listing)

        self.tie = TieLines(model)
        self.add_lead(self.tie)
        self._unfolded: tuple[str, str] | None = None  # a pair that is not alike, and yet shown
        self.unfold = controls.button(tr("Show the passages anyway"), self._unfold)
        self.chance = ChanceBar(model)
        self.summary = controls.Note("")
        self.strip = TextStrip(tr("Each passage’s share, from the start of the text to its end"))
        self.passages = PassageTable(tr("Passages"))
        help = tr(
            "Train again without the top passages and, for comparison, without the same "
            "number of random ones"
        )
        self.test = controls.button(" ", self._test, help)
        self.add_above(self.summary)
        self.add_above(self.strip)
        self.add_drawing(self.passages)
        for index, widget in enumerate((self.chance, self.unfold, self.test)):
            self.buttons.insertWidget(index, widget)
        self.unfold.hide()
        self.show_answer(None)

        self.passages.chosen.connect(self._open_passage)
        self.table.chosen.connect(self._open_document)
        self.strip.picked.connect(self._go_along)
        self.tie.changed.connect(self.refresh)
        model.selection.watch(self.refresh, "near")
        self.session.view.watch(self._show_listing, "why_listing")

    @property
    def shown_table(self) -> Table:
        return self.table if self.passages.isHidden() else self.passages

    def adapted(self, request: WhyRequest) -> WhyRequest:
        near = self._model.selection.near
        if not (request.a or request.b) and near:
            first = near.details["terms"]["word"][0]
            second = next((word for word in near.table["word"] if word != first), "")
            request = replace(request, a=first, b=second)
        contexts = self.session.view.why_listing == "contexts"
        return replace(request, top=_LISTED, contexts=contexts, test=request.test and not contexts)

    def edit(self, **values: Any) -> None:
        super().edit(**{"test": False, **values})  # a test is of one pair

    def asks_unbidden(self, request: WhyRequest, study: Study) -> bool:
        return not request.test and super().asks_unbidden(request, study)

    def is_withheld(self, request: WhyRequest) -> bool:
        """Passages would look like reasons, so for words that are not alike they are folded."""
        return self.tie.waiting or self._is_folded(request)

    def _is_folded(self, request: WhyRequest) -> bool:
        if self.session.study.opened or self._unfolded == (request.a, request.b):
            return False
        return self.tie.strength is Strength.NONE

    def _unfold(self) -> None:
        self._unfolded = (self.request.a, self.request.b)
        self.refresh()

    def is_incidental(self, request: WhyRequest) -> bool:
        return True

    def may_show(self, kept: Answer, request: WhyRequest) -> bool:
        earlier = WhyRequest.restored(kept.asked)
        return (earlier.a, earlier.b, earlier.contexts) == (request.a, request.b, request.contexts)

    def answers_another(self, kept: Answer, request: WhyRequest) -> bool:
        return not self.may_show(kept, request)

    def asking_text(self) -> str:
        return tr("Test this") if self.request.test else tr("Trace it")

    def _swap(self) -> None:
        self.edit(a=self.boxes["b"].text(), b=self.boxes["a"].text())

    def _choose_listing(self) -> None:
        self.session.view.why_listing = self.listing.currentData()

    def _show_listing(self) -> None:
        self.refresh()
        self.show_answer(self.answer)

    def _test(self) -> None:
        self.edit(test=True)
        self.ask_now()
        self.test.hide()

    def show_request(self, request: WhyRequest) -> None:
        super().show_request(request)
        run = self._model.run
        self._model.selection.pair = (request.a, request.b)
        self.tie.follow(request.a, request.b)
        self.unfold.setVisible(self._is_folded(request))
        self.listing.setVisible(bool(run and has_passages(run) and not self.session.study.opened))
        controls.select(self.listing, self.session.view.why_listing)

    def notes(self, answer: Answer) -> list[str]:
        run = self._model.run
        notes = advice.on_passages(run.corpus) if run and "share" in answer.table else []
        if len(answer.table) == _LISTED:
            notes.append(tr("Only the first {count:,} are listed.").format(count=_LISTED))
        return notes

    def show_answer(self, answer: Answer | None) -> None:
        for each in (self.strip, self.passages, self.test):
            each.hide()
        self.summary.say(answer.facts["summary"] if answer else "")
        if answer and answer.facts.get("carried") is None:
            self.verdict.say()  # it is the tie's, which stands above
        if answer is None:
            self.caption.set_text(" ")
            if self.tie.waiting:
                self.say("")
            elif self.unfold.isVisibleTo(self):
                self.say(
                    tr(
                        "There is no likeness to explain. Some passages move any two words "
                        "together, so a list of them would only look like evidence."
                    )
                )
        elif "context" in answer.table:
            self._show_contexts(answer)
        else:
            self._show_shares(answer)

    def _show_contexts(self, answer: Answer) -> None:
        words = _words(answer)
        self.caption.set_text(tr("The words that stand beside both “{}” and “{}”").format(*words))
        table = answer.table
        if not table:
            self.say(
                tr(
                    "No word stands beside both of these. Any similarity is indirect, or due to "
                    "chance."
                )
            )
            return
        headings = [tr("Shared context"), tr("Weight"), *(f"P(· | {word})" for word in words)]
        weights = table["weight"]
        rows = zip(table["context"], weights, table["beside_a"], table["beside_b"], strict=True)
        self.fill(headings, list(rows), [weight / weights[0] for weight in weights])
        self.table.word_columns = (0,)

    def _show_shares(self, answer: Answer) -> None:
        caption = tr("Each passage’s share of the cosine of “{}” and “{}”")
        self.caption.set_text(caption.format(*_words(answer)))
        listing = self.session.view.why_listing
        corpus = self._corpus_of(answer)
        if listing == "documents":
            self._show_documents(answer)
        else:
            self._show_passages(answer, listing == "pushed")
        run = self._model.run
        if corpus and run and len(answer.table) > 1:
            passages = corpus.passages
            boundaries = passages.starts[passages.firsts[1:-1]] / len(corpus)
            self.strip.show_values(np.array(answer.details["strip"]["share"]), boundaries)
            self.strip.show()
            text = tr("{action} (about {seconds:,.0f} s)")
            self.test.setText(
                text.format(action=tr("Test this"), seconds=max(1, seconds_for_removal(run)))
            )
            self.test.setVisible(answer.facts["tie"] != Strength.NONE and not self.request.test)

    def _show_documents(self, answer: Answer) -> None:
        table = answer.details["documents"]
        shares = table["share"]
        rows = zip(table["document"], shares, table["passages"], strict=True)
        largest = max(shares, default=1) or 1
        self.fill(
            [tr("Document"), tr("Share"), tr("Passages")],
            list(rows),
            [share / largest for share in shares],
        )
        self.table.word_columns = ()

    def _show_passages(self, answer: Answer, pushed: bool) -> None:
        table = answer.details["pushed"] if pushed else answer.table
        listed = [
            ListedPassage(number, document, text, share)
            for share, document, text, number in zip(
                table["share"],
                table["document"],
                table["passage"],
                table["passage_number"],
                strict=True,
            )
            if pushed or share > 0
        ]
        if not listed:
            self.say(
                tr("No passage pushed them apart.")
                if pushed
                else tr("No passage pulled them together.")
            )
            return
        self.say("")
        self.empty.hide()
        self.passages.show_passages(listed, _words(answer), self._corpus_of(answer))
        self.passages.show()

    def _corpus_of(self, answer: Answer | None) -> Corpus | None:
        """The open text, if the answer is about it."""
        run = self._model.run
        return (
            run.corpus if run and answer and run.corpus.fingerprint == answer.basis.text else None
        )

    def _open_passage(self, line: int) -> None:
        run = self._model.run
        if not (self.answer and run and self._corpus_of(self.answer)):
            return
        word = _words(self.answer)[0]
        passage = self.passages.listed[line].number
        if self.passages.currentIndex().column() != WATCH:
            self.session.view.show_in_text(word, passage)
        elif (cursor := cursor_in(run, passage, run.corpus.words.index(word))) is not None:
            self.session.controller.seek(cursor)
            self.session.view.tab = "train"

    def _open_document(self, line: int) -> None:
        """At the passage in it with the largest share."""
        answer = self.answer
        if answer and self._corpus_of(answer) and "documents" in answer.details:
            passage = answer.details["documents"]["passage_number"][line]
            self.session.view.show_in_text(_words(answer)[0], passage)

    def _go_along(self, place: float) -> None:
        """To the listed passage that is nearest to a place in the text."""
        corpus = self._corpus_of(self.answer)
        if corpus and self.passages.isVisible():
            starts = corpus.passages.starts[[each.number for each in self.passages.listed]]
            line = int(np.abs(starts / len(corpus) - place).argmin())
            self.passages.setCurrentIndex(self.passages.model().index(line, TEXT))


def _words(answer: Answer) -> tuple[str, str]:
    return str(answer.facts["a"]), str(answer.facts["b"])
