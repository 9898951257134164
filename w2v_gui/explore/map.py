"""The map: which words, laid out how."""

from copy import deepcopy

import numpy as np
from PySide6.QtCore import Signal

from engine.analysis import projection
from engine.analysis.groups import Groups, marking_rows
from engine.analysis.lists import find_lists
from engine.analysis.projection import Chart
from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.vectors.table import WordVectors, find
from w2v_gui.drawing.key import Key, KeyEntry
from w2v_gui.drawing.theme import COLOURED_GROUPS, group_colour, theme
from w2v_gui.explore.model import ExploreModel
from w2v_gui.explore.scatter import Scatter
from w2v_gui.state.explore import AXES, LIST, MAP_SIZES, PCA, TSNE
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

    def __init__(self, model: ExploreModel) -> None:
        super().__init__(tr("Map"), " ")
        self._model = model
        self._sought: int | None = None
        self._mapped: WordVectors | None = None
        self._groups: Groups | None = None
        self.scatter = Scatter()
        self.legend = Key()
        self.note = controls.Note()
        self.method = controls.choice(
            tr("Layout"), {PCA: "PCA", TSNE: "t-SNE", AXES: tr("My own axes")}, self._start_afresh
        )
        counts = {n: tr("{count:,} telling words").format(count=n) for n in MAP_SIZES}
        self.which = controls.choice(
            tr("Which words"), counts | {LIST: tr("The word list")}, self._start_afresh
        )
        self.search = WordBox(tr("Find"), model.session.jobs)
        self.search.entered.connect(self._find)
        self.add_tool(controls.tool(tr("Fit"), tr("Show the whole map"), self.scatter.reset_view))
        self.add(controls.row(self.method, self.which, self.search))
        for part in (self.scatter, self.legend, self.note):
            self.add(part, int(part is self.scatter))
        self.scatter.clicked.connect(self._ask)
        self.scatter.selected.connect(self._select)
        self.scatter.moved.connect(self._note_view)
        model.replaced.connect(self._restore)
        model.answered.connect(self._follow)
        model.arranged.connect(self._rearrange)
        theme.changed.connect(self._describe)

    def _restore(self) -> None:
        self._model.session.jobs.cancel(_TSNE)
        self.scatter.canvas.answer = self._sought = self._groups = None
        self.scatter.show_chart(None)
        self.search.vectors = self._model.vectors
        self.search.clear()
        self._show_choices()
        if self._model.state.layout == TSNE:
            self._lay_out()

    def _show_choices(self) -> None:
        state = self._model.state
        self.scatter.look_at(state.zoomed)
        controls.select(self.method, state.layout)
        controls.select(self.which, state.mapped)

    def _rearrange(self) -> None:
        self._show_choices()
        self._follow()

    def _note_view(self, edges: list[float]) -> None:
        self._model.state.zoomed = edges

    def _start_afresh(self) -> None:
        state = self._model.state
        state.layout = self.method.currentData()
        state.mapped = self.which.currentData()
        if state.layout == AXES and not all(state.ends[:2]):
            self._model.page_asked.emit("axis")
        self.scatter.reset_view()
        self._lay_out()

    def _follow(self) -> None:
        self.scatter.canvas.answer = self._model.on_map
        if self.method.currentData() == TSNE:  # too slow to redo for every question
            self._describe()
            self._colour()
        else:
            self._lay_out()

    def _lay_out(self) -> None:
        model = self._model
        vectors = self._model.vectors
        answer = self._model.on_map
        if vectors is None:
            return
        state = deepcopy(model.state)
        method = state.layout
        count = state.mapped
        guests = [*answer.inputs, *answer.rows[:10].tolist()] if answer and count != LIST else []

        def work(progress: Progress) -> Chart:
            rows = marking_rows(vectors, count)
            if count == LIST:
                listed = find_lists(vectors, state.listed).rows[0] if state.listed else []
                rows = np.array([row for row in listed if row < len(vectors)], np.intp)
            if method == PCA:
                return projection.pca_chart(vectors, rows, guests)
            rows = np.append(rows, np.setdiff1d(np.array(guests, np.intp), rows))
            if method == TSNE:
                return Chart(rows, projection.tsne(vectors.matrix[rows], progress))
            if not all(state.ends[:2]):
                raise UserError(tr("List the two ends of an axis, on the left."))
            return projection.axes_chart(
                vectors, rows, state.ends if all(state.ends) else state.ends[:2]
            )

        def show(chart: Chart) -> None:
            self._show(chart, vectors)

        model.session.jobs.cancel(_TSNE, model.task(self, _LAYING_OUT))
        if method == TSNE:
            self._show(None, vectors)
            model.session.jobs.start(_TSNE, work, show, self._refuse)
        else:
            model.work(self, _LAYING_OUT, work, show, self._refuse)

    def _refuse(self, error: UserError) -> None:
        self._show(None, None)
        self.problem.say(error)

    def _show(self, chart: Chart | None, vectors: WordVectors | None) -> None:
        self._mapped = vectors
        self.problem.say()
        self.scatter.show_chart(chart, () if vectors is None else vectors.words)
        self._describe()
        self._colour()

    def _colour(self) -> None:
        model = self._model
        vectors = self._mapped
        count = self._model.state.groups

        def take(groups: Groups | None) -> None:
            self._groups = groups
            self._describe()

        if vectors is not None and self.scatter.canvas.chart:
            work = mark("Grouping"), lambda _: model.groups_of(vectors, count)
            model.work(self, *work, take, lambda _: take(None))

    def _show_key(self) -> None:
        canvas = self.scatter.canvas
        groups = self._groups
        lit = self._model.lit_group
        if not (groups and canvas.chart and len(groups.of_row) == len(canvas.words)):
            canvas.groups = None
            self.legend.show_entries(())
            return
        shown = groups.of_row[canvas.chart.rows]
        if lit is None:
            canvas.groups = np.where(shown < COLOURED_GROUPS, shown, -1)
        else:
            canvas.groups = np.where(shown == lit, lit % COLOURED_GROUPS, -1)
        present = [
            g
            for g in np.unique(shown).tolist()
            if g == lit or (lit is None and 0 <= g < COLOURED_GROUPS)
        ]
        self.legend.show_entries(
            [KeyEntry(groups.names[g], group_colour(g % COLOURED_GROUPS), g) for g in present]
        )

    def _describe(self) -> None:
        chart = self.scatter.canvas.chart
        answer = self._model.on_map
        self._show_key()
        if chart is None:
            self.caption.set_text(tr("No layout yet. Choose one to start it."))
            self.note.say()
            return
        if chart.kept is not None:
            caption = tr("PCA keeps {across:.0%} of the variance across, and {up:.0%} up")
            caption = caption.format(across=chart.kept[0], up=chart.kept[1])
        elif chart.axes:
            caption = tr("Each word’s position on your axes")
        elif self._mapped is self._model.vectors:
            caption = tr("t-SNE keeps neighbours close; long distances mean nothing")
        else:
            caption = tr("Of earlier vectors. Choose t-SNE again to renew it.")
        self.caption.set_text(caption)
        note = tr("Distance on a map misleads. Lines lead to the true nearest words.")
        if not answer:
            note = tr("Distance on a map misleads. Colours and shapes are the groups.")
        elif self._model.state.page == "why":
            note = tr("Distance on a map misleads. The line joins the two words.")
        elif len(answer.inputs) > 1:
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

    def _ask(self, row: int) -> None:
        if not self._model.on_map:
            self._model.page_asked.emit("near")
        self._model.ask(self.scatter.canvas.words[row])

    def _find(self, word: str) -> None:
        def found(row: int) -> None:
            self._sought = row
            self._model.page_asked.emit("near")
            self._model.ask(word)

        if (vectors := self._model.vectors) is not None:
            label = mark("Searching")
            self._model.work(self, label, lambda _: find(vectors, word), found, self.problem.say)

    def _select(self, rows: list[int]) -> None:
        self.selected.emit(
            ", ".join(self.scatter.canvas.words[row] for row in rows[:_MOST_SELECTED])
        )
