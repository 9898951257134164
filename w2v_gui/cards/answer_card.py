"""The base of every card that asks a question: it runs the request, and shows the answer."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QWidget
from shiboken6 import isValid

from engine.analysis.lists import name_and_words
from engine.base.errors import UserError
from engine.base.i18n import Count, mark, tr
from engine.base.progress import Progress
from engine.formats.word_lists import read_word_list, write_word_list
from engine.questions import ask
from engine.questions.request import Needs, Request, VectorsRequest
from engine.study.answer import Answer, AnswerTable, Asked, Basis, Use
from engine.study.study import Study
from w2v_gui.dialogs import paths
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.poller import StudyPoller
from w2v_gui.widgets import controls
from w2v_gui.widgets.list_box import ListBox, as_one_line
from w2v_gui.widgets.table import TableCard
from w2v_gui.widgets.word_box import WordBox

R = TypeVar("R", bound=Request)
UNBIDDEN_SECONDS = 20  # a slower answer waits for a click


class AnswerCard(TableCard, Generic[R]):
    """A form, and the answer to it as a verdict, a table and notices.

    The request lives in the study, and so does a slow answer. A card only adds boxes for the
    request's fields, and overrides `show_answer` if a plain table will not do.
    """

    question: type[R]
    name: ClassVar[str]  # on its tab, for `tr`
    hint: ClassVar[str] = ""  # for `tr`: what to do while there is no answer
    drawn: ClassVar[bool] = False  # it draws its answer, and keeps the table for copying

    def __init__(self, poller: StudyPoller, title: str, caption: str, form: str = ".3f") -> None:
        super().__init__(title, caption, form)
        self.poller = poller
        self.session = poller.session
        self.answer: Answer | None = None
        self.boxes: dict[str, WordBox] = {}  # by the field of the request
        self._list_boxes: dict[str, ListBox] = {}
        self._asked: tuple[Asked, Basis] | None = None  # what is shown, or under way
        self._request_shown: R | None = None

        self.stale = controls.Note("warning")
        self.verdict = controls.Note("heading")
        self.note = controls.Note()
        self.ask_button = controls.button(" ", self.ask_now, role="main")
        self.ask_button.hide()
        self._form = controls.column(spacing=4)
        self._below = controls.column(spacing=4)
        self.buttons = controls.row(self.ask_button, controls.STRETCH)
        for each in (self._form, self.stale, self.verdict):
            self.add_above(each)
        self.body.addLayout(self._below)
        self.add(self.note)
        self.add(self.buttons)

        poller.changed.connect(self.refresh)
        self.session.study.watch(self.refresh, "questions", "answers")
        self.session.view.watch(self.refresh, "matrix")
        self.session.controller.settled.connect(self.refresh)
        self.session.jobs.changed.connect(self._follow_jobs)

    # The form

    def add_form(self, *parts: QWidget | QLayout | None) -> None:
        """A row of controls above the answer. A saved picture leaves it out."""
        self._form.addWidget(controls.panel(controls.row(*parts)))

    def add_lead(self, part: QWidget) -> None:
        """Something to read before the verdict."""
        self._form.addWidget(part)

    def add_drawing(self, drawing: QWidget, stretch: int = 3) -> None:
        self.body.insertWidget(self.body.indexOf(self._below), drawing, stretch)

    def add_below(self, part: QWidget) -> None:
        self._below.addWidget(part)

    def word_box(self, field: str, name: str, hint: str = "") -> WordBox:
        """A box for a field of the request that holds a word."""
        box = WordBox(name, self.session.jobs, hint)
        box.entered.connect(lambda text: self.edit(**{field: text}))
        box.left.connect(lambda text: self.edit(**{field: text}))
        self.boxes[field] = box
        return box

    def list_box(self, field: str, name: str, hint: str) -> ListBox:
        """A box for a field of the request that holds a list of words."""
        box = self.free_list_box(name, hint)
        box.entered.connect(lambda: self.edit(**{field: box.text()}))
        self._list_boxes[field] = box
        self.boxes[field] = box.box
        return box

    def free_list_box(self, name: str, hint: str) -> ListBox:
        study = self.session.study
        box = ListBox(name, self.session.jobs, hint, lambda: study.lists)
        box.named.connect(self._name_list)
        box.open_asked.connect(self._open_list)
        box.save_asked.connect(self._save_list)
        return box

    def _name_list(self, name: str, words: str) -> None:
        self.session.study.lists = {**self.session.study.lists, name: words}

    def _open_list(self, box: ListBox) -> None:
        if path := paths.to_open(self, tr("Open a list of words")):

            def read(_: Progress) -> str:
                return f"{path.stem[:40]}: {as_one_line(read_word_list(path))}"

            self.session.jobs.start(
                Task(mark("Reading"), box), read, box.box.enter, self.problem.say
            )

    def _save_list(self, box: ListBox) -> None:
        name, words = name_and_words(box.text())
        kinds = {tr("Text"): ".txt"}
        if chosen := paths.to_save(self, tr("Save the list"), name or "words", kinds):
            self.session.writer.write([chosen[0]], lambda _: write_word_list(chosen[0], words))

    # The request

    @property
    def request(self) -> R:
        """The study's request, as this card asks it."""
        request = self.question.restored(self.session.study.questions.get(self.question.key))
        if isinstance(request, VectorsRequest):
            request = replace(request, matrix=self.poller.matrix)
        return self.adapted(request)

    def adapted(self, request: R) -> R:
        """With whatever the card decides itself, such as how many rows it lists."""
        return request

    def edit(self, **values: Any) -> None:
        self.session.study.note_question(replace(self.request, **values).as_asked())

    def is_wanted(self) -> bool:
        """Whether the answer is to be kept up to date just now."""
        return self.isVisible()

    def asks_unbidden(self, request: R, study: Study) -> bool:
        if not request.slow:
            return True
        return not self.session.controller.playing and request.seconds(study) <= UNBIDDEN_SECONDS

    def is_withheld(self, request: R) -> bool:
        """Whether to show no answer for now, and not to ask for one."""
        return False

    def may_show(self, kept: Answer, request: R) -> bool:
        """Whether an answer to another request may stand until this one is asked."""
        return True

    def answers_another(self, kept: Answer, request: R) -> bool:
        return kept.asked != request.as_asked()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        study = self.poller.study
        if study is None or not self.is_wanted():
            return
        request = self.request
        self.show_request(request)
        if self.is_withheld(request):
            self.session.jobs.cancel(*self._tasks())
            self._asked = None
            self._display(None)
            return
        try:
            wanted = (request.as_asked(), request.basis(study))
        except UserError as error:
            self._refuse(error)
            return
        kept = study.notebook.answers.get(request.key)
        if kept and (kept.asked, kept.basis) == wanted:
            self._asked = wanted
            self._display(kept)
        elif wanted == self._asked:
            return
        elif request.is_complete and self._can_ask(request, study):
            self._start(request, study, unbidden=True)
        else:
            self._wait_for_click(request, study, kept, wanted[1])

    def _can_ask(self, request: R, study: Study) -> bool:
        if request.needs is Needs.RUN and study.opened is not None:
            return True  # the answer is the reason why there is none
        return self.asks_unbidden(request, study)

    def _wait_for_click(self, request: R, study: Study, kept: Answer | None, basis: Basis) -> None:
        if self._asked is None or self._asked[0] != request.as_asked():
            self.session.jobs.cancel(*self._tasks())
        self._asked = None
        shown = kept if kept and self.may_show(kept, request) else None
        self._display(shown)
        # Halves that came later add to an answer, and take nothing from it.
        if shown and replace(shown.basis, halves=basis.halves) != basis:
            self.stale.say(_made_from(shown.basis, basis))
        elif shown and self.answers_another(shown, request):
            self.stale.say(tr("This is still the answer to what you asked before. Ask again."))
        if request.is_complete:
            self._offer_to_ask(request, study)

    def ask_now(self) -> None:
        """At the user's wish, however long it takes."""
        study = self.poller.study
        if study and self.request.is_complete:
            self.session.controller.pause()
            notebook = replace(study.notebook, answers={})  # or the kept one would come back
            self._start(self.request, replace(study, notebook=notebook), unbidden=False)

    def _tasks(self) -> tuple[Task, Task]:
        """The quick one is redone as training goes on, and the next snapshot waits for it."""
        quick = Task(self.question.activity, self.question.key, group=self.poller)
        return quick, Task(self.question.activity, self.question.key, lasting=True)

    def _start(self, request: R, study: Study, unbidden: bool) -> None:
        self._asked = (request.as_asked(), request.basis(study))
        quick, slow = self._tasks()
        jobs = self.session.jobs
        jobs.cancel(quick, slow)
        work = partial(ask, study, request)
        if not request.slow:
            jobs.start(quick, work, self._display, self._refuse)
            return
        if self.answer and not (
            self.answer.basis == self._asked[1] and self.may_show(self.answer, request)
        ):
            self._display(None)
        self._offer_to_ask(request, study)  # for after a Cancel
        by_itself = unbidden and self.is_incidental(request)
        jobs.start(slow, work, partial(self._keep, by_itself), self._refuse_slow)

    def is_incidental(self, request: R) -> bool:
        """Whether an answer that comes by itself is not worth asking about before it is lost."""
        return False

    def _keep(self, unbidden: bool, answer: Answer) -> None:
        self.session.study.note_answer(answer, unbidden)
        if isValid(self) and self._asked == (answer.asked, answer.basis):
            self._display(answer)

    def _refuse_slow(self, error: UserError) -> None:
        if isValid(self):  # a slow job outlives a change of language, and this card does not
            self._refuse(error)
        else:
            self.session.notices.complain(error)

    # The answer

    def _offer_to_ask(self, request: R, study: Study) -> None:
        text = self.asking_text()
        seconds = request.seconds(study) if study.run else 0
        if 0 < seconds < math.inf:
            text = tr("{action} (about {seconds:,.0f} s)").format(
                action=text, seconds=max(1, seconds)
            )
        self.ask_button.setText(text)
        self.ask_button.setVisible(bool(self.asking_text()))

    def asking_text(self) -> str:
        """For the button that asks a slow question. Empty if the form has one of its own."""
        return tr("Ask")

    def _follow_jobs(self) -> None:
        self.ask_button.setEnabled(self._tasks()[1] not in self.session.jobs.running)

    def _display(self, answer: Answer | None) -> None:
        self.stale.say()
        self.ask_button.hide()
        if answer is self.answer and answer is not None:
            return
        self.answer = answer
        self.verdict.say(answer.verdict if answer else "")
        self.note.say(" ".join(filter(None, self.notes(answer))) if answer else "")
        if answer is None:
            self.say(tr(self.hint) if self.hint else "")
        self.show_answer(answer)
        if self.drawn:
            self.table.hide()
            self.empty.hide()

    def _refuse(self, error: UserError) -> None:
        self._display(None)
        if self.drawn:
            self.problem.say(error)
        else:
            self.say(error)

    def notes(self, answer: Answer) -> list[str]:
        """What stands under the answer. The banner above has said that a run is untrained."""
        study = self.poller.study
        said = study.notices_on_vectors() if study and study.run and not study.run.finished else []
        return [*(notice for notice in answer.notices if notice not in said), answer.method]

    def show_request(self, request: R) -> None:
        """Bring the form up to date, without undoing what is being typed."""
        before = self._request_shown
        self._request_shown = request
        for field, box in self.boxes.items():
            box.vectors = self.poller.vectors
            value = getattr(request, field)
            if field in self._list_boxes:
                self._list_boxes[field].show_list(value)
            elif before is None or value != getattr(before, field):
                box.setText(value)

    def show_answer(self, answer: Answer | None) -> None:
        if answer:
            self.show_table(answer.table)

    def show_table(
        self, table: AnswerTable, bars: Sequence[float] = (), faint: Sequence[bool] = ()
    ) -> None:
        shown = table.only(Use.ALL, Use.JSON)
        self.fill([column.heading for column in shown.columns], shown.rows, bars, faint)


def _made_from(basis: Basis, now: Basis) -> str:
    if basis.steps is None and basis.text and basis.text == now.text:
        text = tr("This answer no longer matches the run, whose settings have changed. Ask again.")
    elif basis.steps is None:
        text = tr("This answer no longer matches what is open. It was made from {name}.")
    else:
        text = tr(
            "This answer no longer matches what is open. It was made from {name}, after "
            "{steps:step|steps}."
        )
    return text.format(name=basis.name, steps=Count(basis.steps or 0))
