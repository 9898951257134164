"""The map: which words, laid out how."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Signal

from engine.analysis import projection
from engine.analysis.projection import Chart
from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.vectors.query import WordList
from engine.vectors.table import Vectors, find
from w2v_gui.explore.scatter import Scatter
from w2v_gui.explore.subject import Subject
from w2v_gui.state.explore import AXES, LIST, PCA, TSNE
from w2v_gui.threads.jobs import Task
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card
from w2v_gui.widgets.word_box import WordBox

_LAYING_OUT = mark("Laying out")
_TSNE = Task(_LAYING_OUT)  # too slow for the next snapshot to wait for
_MOST_SELECTED = 100


class MapCard(Card):
    """The choice of words and layout, above the map itself."""

    selected = Signal(str)  # words, as a list to be typed

    def __init__(self, subject: Subject, word_list: Callable[[], WordList | None]) -> None:
        super().__init__(tr("Map"), " ")
        self._subject, self._word_list, jobs = subject, word_list, subject.session.jobs
        self._sought: int | None = None
        self._mapped: Vectors | None = None
        self.scatter = Scatter()
        self.method = controls.choice(
            tr("Layout"), {PCA: "PCA", TSNE: "t-SNE", AXES: tr("My own axes")}, self._start_afresh
        )
        counts = {n: tr("Top {count:,}").format(count=n) for n in (200, 1000, 10_000, 50_000)}
        self.which = controls.choice(
            tr("Which words"), counts | {LIST: tr("The word list")}, self._start_afresh
        )
        self.search = WordBox(tr("Find"), jobs)
        self.search.entered.connect(self._find)
        names = tr("Left end"), tr("Right end"), tr("Bottom end"), tr("Top end")
        self.ends = [WordBox(name, jobs) for name in names]
        for box in self.ends:
            box.entered.connect(self._start_afresh)
        self._ends_row = controls.holder(controls.row(*self.ends))
        self._ends_row.hide()
        self.note = controls.Note()
        self.add_tool(controls.tool(tr("Fit"), tr("Show the whole map"), self.scatter.reset_view))
        self.add(controls.row(self.method, self.which, self.search))
        self.add(self._ends_row)
        self.add(self.scatter, 1)
        self.add(self.note)
        self.scatter.clicked.connect(lambda row: subject.ask(self.scatter.canvas.words[row]))
        self.scatter.selected.connect(self._select)
        self.scatter.moved.connect(self._note_view)
        subject.replaced.connect(self._restore)
        subject.answered.connect(self._follow)

    def list_changed(self) -> None:
        if self.which.currentData() == LIST and self.method.currentData() != TSNE:
            self._lay_out()

    def _restore(self) -> None:
        state = self._subject.state
        self._subject.session.jobs.cancel(_TSNE)
        self.scatter.canvas.answer = self._sought = None
        self.scatter.show_chart(None)
        self.scatter.look_at(state.zoomed)
        controls.select(self.method, state.layout)
        controls.select(self.which, state.mapped)
        for box, text in zip((self.search, *self.ends), ("", *state.ends), strict=True):
            box.vectors = self._subject.vectors
            box.setText(text)
        self._ends_row.setVisible(state.layout == AXES)
        if state.layout == TSNE:
            self._lay_out()

    def _note_view(self, edges: list[float]) -> None:
        self._subject.state.zoomed = edges

    def _start_afresh(self) -> None:
        state = self._subject.state
        state.layout, state.mapped = self.method.currentData(), self.which.currentData()
        state.ends = [box.text() for box in self.ends]
        self._ends_row.setVisible(state.layout == AXES)
        self.scatter.reset_view()
        self._lay_out()

    def _follow(self) -> None:
        self.scatter.canvas.answer = self._subject.answer
        if self.method.currentData() == TSNE:  # too slow to redo for every question
            self._describe()
        else:
            self._lay_out()

    def _lay_out(self) -> None:
        subject, vectors, answer = self._subject, self._subject.vectors, self._subject.answer
        if vectors is None:
            return
        method, count, listed = (
            self.method.currentData(),
            self.which.currentData(),
            self._word_list(),
        )
        guests = [*answer.inputs, *answer.rows[:10].tolist()] if answer and count != LIST else []
        left, right, bottom, top = (box.text() for box in self.ends)

        def work(progress: Progress) -> Chart:
            rows = projection.mappable_rows(vectors, count)
            if count == LIST:
                rows = np.array(listed.rows if listed else [], np.intp)
            if method == PCA:
                return projection.pca_chart(vectors, rows, guests)
            rows = np.append(rows, np.setdiff1d(np.array(guests, np.intp), rows))
            if method == TSNE:
                return Chart(rows, projection.tsne(vectors.matrix[rows], progress))
            if not all((left, right, bottom, top)):
                raise UserError(
                    tr("Name the four ends, such as he, she, poor and rich. Press Enter.")
                )
            axes = (left, right), (bottom, top)
            return Chart(rows, projection.own_axes(vectors, rows, *axes), axes=axes)

        def show(chart: Chart) -> None:
            self._show(chart, vectors)

        subject.session.jobs.cancel(_TSNE, subject.task(self, _LAYING_OUT))
        if method == TSNE:
            self._show(None, vectors)
            subject.session.jobs.start(_TSNE, work, show, self._refuse)
        else:
            subject.work(self, _LAYING_OUT, work, show, self._refuse)

    def _refuse(self, error: UserError) -> None:
        self._show(None, None)
        self.problem.say(error)

    def _show(self, chart: Chart | None, vectors: Vectors | None) -> None:
        self._mapped = vectors
        self.problem.say()
        self.scatter.show_chart(chart, () if vectors is None else vectors.words)
        self._describe()

    def _describe(self) -> None:
        chart, answer = self.scatter.canvas.chart, self._subject.answer
        if chart is None:
            self.caption.set_text(tr("No layout yet. Choose one to start it."))
            self.note.say()
            return
        if chart.kept is not None:
            caption = tr("PCA keeps {across:.0%} of the variance across, and {up:.0%} up")
            caption = caption.format(across=chart.kept[0], up=chart.kept[1])
        elif chart.axes:
            caption = tr("Each word’s cosine with your two directions")
        elif self._mapped is self._subject.vectors:
            caption = tr("t-SNE keeps neighbours close; long distances mean nothing")
        else:
            caption = tr("Of earlier vectors. Choose t-SNE again to renew it.")
        self.caption.set_text(caption)
        note = tr("Distance on a map misleads. Lines lead to the true nearest words.")
        if answer and len(answer.inputs) > 1:
            note = tr("Distance on a map misleads. The true nearest words are in blue.")
        if answer and not all(
            map(self.scatter.canvas.has, [*answer.inputs, *answer.rows[:10].tolist()])
        ):
            note = tr(
                "Distance on a map misleads, and some of the true nearest words are not on it."
            )
        self.note.say(note)
        if self._sought is not None and self.scatter.canvas.has(self._sought):
            self.scatter.go_to(self._sought)
            self._sought = None
        self.scatter.canvas.update()

    def _find(self, word: str) -> None:
        def found(row: int) -> None:
            self._sought = row
            self._subject.ask(word)

        if (vectors := self._subject.vectors) is not None:
            label = mark("Searching")
            self._subject.work(self, label, lambda _: find(vectors, word), found, self.problem.say)

    def _select(self, rows: list[int]) -> None:
        self.selected.emit(
            ", ".join(self.scatter.canvas.words[row] for row in rows[:_MOST_SELECTED])
        )
