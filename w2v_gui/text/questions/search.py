"""Search by meaning: the passages that are about some words, or like a passage."""

from dataclasses import replace

from engine.base.i18n import mark, tr
from engine.questions.request import on_one_line
from engine.questions.search import SearchRequest
from engine.study.answer import Answer
from w2v_gui.text.questions.base import QuestionPage, TextQuestionCard, listed_passages
from w2v_gui.threads.poller import StudyPoller
from w2v_gui.widgets import controls
from w2v_gui.widgets.passage_table import WATCH, PassageTable
from w2v_gui.widgets.table import Table

_LISTED = 50


class SearchCard(TextQuestionCard[SearchRequest]):
    """The passages, the nearest first. Each leads to its page, or to others like it."""

    key = "search"
    question = SearchRequest
    hint = mark(
        "Type some words, or paste a passage. What is found need not hold any of those words."
    )

    def __init__(self, poller: StudyPoller) -> None:
        caption = tr("The passages whose words point the same way as yours")
        super().__init__(poller, tr("Search by meaning"), caption)
        about = self.word_box("text", tr("About"), tr("some words, or a passage"))
        without = self.word_box("without", tr("Without"), tr("leave out passages with these"))
        form = controls.row(
            controls.label(tr("About")), about, controls.label(tr("Without")), without
        )
        form.setStretch(1, 3)
        form.setStretch(3, 1)
        self.add_form(form)
        self.found = PassageTable(tr("Passages"), ".2f", tr("Cosine"), tr("more like this"))
        self.add_drawing(self.found)
        self.found.chosen.connect(self._choose)

    @property
    def shown_table(self) -> Table:
        return self.found

    def adapted(self, request: SearchRequest) -> SearchRequest:
        without = on_one_line(request.without)
        return replace(super().adapted(request), top=_LISTED, without=without)

    def show_answer(self, answer: Answer | None) -> None:
        self.found.setVisible(answer is not None)
        if answer:
            self.empty.hide()
            self.problem.say()
            listed = [
                passage._replace(share=cosine)
                for passage, cosine in zip(
                    listed_passages(answer.table), answer.table["cosine"], strict=True
                )
            ]
            self.found.show_passages(listed, [], self.corpus_of(answer))

    def _choose(self, line: int) -> None:
        passage = self.found.listed[line]
        if self.found.currentIndex().column() == WATCH:
            self.edit(text=passage.text)
        else:
            self.session.view.show_in_text("", passage.number)


class SearchPage(QuestionPage):
    """It needs nothing beside its card."""

    key = SearchCard.key
    name = mark("Search by meaning")

    def __init__(self, poller: StudyPoller) -> None:
        super().__init__()
        self.card = SearchCard(poller)
        self.cards = [self.card]
        self.setLayout(controls.row(self.card))
