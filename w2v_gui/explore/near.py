"""The query box, and its ranked answer."""

from typing import Any

from engine.base.i18n import mark, tr
from engine.vectors.query import rare_among, sure_among
from engine.vectors.table import MATRICES, RARE
from w2v_gui.explore.analogy import AnalogyFigure
from w2v_gui.explore.model import ExploreModel
from w2v_gui.explore.repeats import RepeatsBar
from w2v_gui.widgets import controls
from w2v_gui.widgets.table import TableCard
from w2v_gui.widgets.word_box import WordBox


class NearCard(TableCard):
    """A word or a sum, and the words nearest to it."""

    key = "near"
    name = mark("Near")

    def __init__(self, model: ExploreModel) -> None:
        super().__init__(tr("Nearest words"), " ")
        self._model = model
        self._asked = ""
        self.box = WordBox(
            tr("A word or a sum"), model.session.jobs, tr("A word, or a sum: king - man + woman")
        )
        self.box.entered.connect(model.ask)
        self.matrix = controls.choice(
            tr("Which vectors"),
            {name: name for name in MATRICES},
            lambda: model.choose(self.matrix.currentData()),
        )
        self.matrix.setToolTip(tr("V holds the centre vectors, and U the outside vectors"))
        help = tr("Analogies look better than they are if inputs are left out")
        self.keep_inputs = controls.switch(tr("Leave the inputs in"), help)
        self.keep_inputs.clicked.connect(self._keep_inputs)
        self.note = controls.Note()
        self.figure = AnalogyFigure(model)
        self.repeats = RepeatsBar(model)
        self._why_column: int | None = None
        self.add_above(controls.row(self.box, self.keep_inputs, self.matrix))
        self.add(self.figure, 3)
        self.add(self.note)
        self.add(self.repeats)
        controls.share_evenly(self.table)
        self.figure.hide()
        self.table.word_columns = (0,)
        self.in_text = controls.tool(
            tr("Text"), tr("Show this word in the text"), self._show_in_text
        )
        self.header.insertWidget(1, self.in_text)
        self.table.chosen.connect(self._choose)
        model.answered.connect(self._show)
        model.replaced.connect(self._restore)

    def _show_in_text(self) -> None:
        answer = self._model.answer
        self._model.session.show_in_text(answer.terms[0].word if answer else self.box.text())

    def _restore(self) -> None:
        self.box.history = self._model.state.history
        self.keep_inputs.setChecked(self._model.state.keep_inputs)

    def _keep_inputs(self, keep: bool) -> None:
        self._model.state.keep_inputs = keep
        self._model.ask(self._model.state.query)

    def _show(self) -> None:
        model = self._model
        answer = self._model.answer
        whole = self._model.whole
        self.box.vectors = vectors = model.vectors
        if model.state.query != self._asked:  # a refresh must not undo what is being typed
            self._asked = model.state.query
            self.box.setText(model.state.query)
        self.keep_inputs.setVisible(
            model.state.keep_inputs or bool(answer and len(answer.terms) > 1)
        )
        self.in_text.setVisible(model.run is not None)
        self.matrix.setEnabled(whole is not None and whole.outside is not None)
        controls.select(self.matrix, model.state.matrix)
        self.figure.setVisible(bool(answer and answer.parallelogram))
        self.figure.update()
        if answer is None or vectors is None or not answer.words:
            self.caption.set_text(tr("A word, or a sum: king - man + woman"))
            self.say(model.problem or tr("There are no other words to list."))
            self.note.say()
            return
        self.caption.set_text(tr("By cosine with {query}").format(query=model.state.query))
        columns: dict[str, Any] = {tr("Word"): answer.words, tr("Cosine"): answer.cosines.tolist()}
        notes = [*answer.notes, *rare_among(vectors, answer.inputs)]
        if answer.margins is not None and (repeated := vectors.extras.repeated):
            columns["±"] = answer.margins.tolist()
            unsure = tr(
                "Words in italics are within the noise: they may drop out of the nearest {count}."
            )
            notes += [repeated.coverage, unsure.format(count=sure_among(len(vectors)))]
        faint = answer.unsure
        if answer.counts is not None and faint is None and len(vectors) > 100:
            faint = answer.counts < RARE
            notes += [tr("Words in italics occur under {count} times.").format(count=RARE)] * bool(
                faint.any()
            )
        if answer.counts is not None:
            columns[tr("Count")] = answer.counts.tolist()
        if model.run and len(answer.inputs) == len(answer.terms) == 1:
            columns[""] = [tr("why?")] * len(answer.words)
        rows = list(map(list, zip(*columns.values(), strict=True)))
        self._why_column = len(columns) - 1 if "" in columns else None
        self.fill(
            list(columns),
            rows,
            answer.cosines.tolist(),
            [] if faint is None else faint.tolist(),
        )
        self.note.say(" ".join(notes))

    def _choose(self, line: int) -> None:
        word = self.table.rows[line][0]
        model = self._model
        if self.table.currentIndex().column() == self._why_column and model.answer:
            model.state.pair = [model.answer.terms[0].word, word]
            model.page_asked.emit("why")
        else:
            self.table.scrollToTop()
            self.box.enter(word)
