"""The query box, and its ranked answer."""

from typing import Any

from engine.analysis.explain import MATRICES, RARE
from engine.base.i18n import tr
from w2v_gui.explore.subject import Subject
from w2v_gui.widgets import controls
from w2v_gui.widgets.table import TableCard
from w2v_gui.widgets.word_box import WordBox


class QueryCard(TableCard):
    """A word or a sum, and the words nearest to it."""

    def __init__(self, subject: Subject) -> None:
        super().__init__(tr("Ask"), tr("A word, or a sum: king - man + woman"))
        self._subject, self._asked = subject, ""
        self.box = WordBox(tr("A word or a sum"), subject.session.jobs)
        self.box.entered.connect(subject.ask)
        self.matrix = controls.choice(
            tr("Which vectors"),
            {name: name for name in MATRICES},
            lambda: subject.choose(self.matrix.currentData()),
        )
        self.matrix.setToolTip(tr("V holds the centre vectors, and U the outside vectors"))
        help = tr("Analogies look better than they are if inputs are left out")
        self.keep_inputs = controls.switch(tr("Leave the inputs in"), help)
        self.keep_inputs.clicked.connect(self._keep_inputs)
        self.note = controls.Note()
        self.add_above(controls.row(self.box, self.matrix))
        self.add_above(self.keep_inputs)
        self.add(self.note)
        self.table.word_columns = (0,)
        self.in_text = controls.tool(
            tr("Text"), tr("Show this word in the text"), self._show_in_text
        )
        self.header.insertWidget(1, self.in_text)
        self.table.chosen.connect(lambda line: self.box.enter(self.table.rows[line][0]))
        subject.answered.connect(self._show)
        subject.replaced.connect(self._restore)

    def _show_in_text(self) -> None:
        answer = self._subject.answer
        self._subject.session.show_in_text(answer.terms[0].word if answer else self.box.text())

    def _restore(self) -> None:
        self.box.history = self._subject.state.history
        self.keep_inputs.setChecked(self._subject.state.keep_inputs)

    def _keep_inputs(self, keep: bool) -> None:
        self._subject.state.keep_inputs = keep
        self._subject.ask(self._subject.state.query)

    def _show(self) -> None:
        subject, answer, whole = self._subject, self._subject.answer, self._subject.whole
        self.box.vectors = vectors = subject.vectors
        if subject.state.query != self._asked:  # a refresh must not undo what is being typed
            self._asked = subject.state.query
            self.box.setText(subject.state.query)
        self.in_text.setVisible(subject.run is not None)
        self.matrix.setEnabled(whole is not None and whole.outside is not None)
        controls.select(self.matrix, subject.state.matrix)
        if answer is None or vectors is None or not answer.words:
            self.say(subject.problem or tr("There are no other words to list."))
            self.note.say()
            return
        headings, notes = [tr("Word"), tr("Cosine")], list(answer.notes)
        rows: list[list[Any]] = [
            list(r) for r in zip(answer.words, answer.cosines.tolist(), strict=True)
        ]
        if vectors.counts is not None:
            headings += [tr("Count"), ""]
            for row, count in zip(rows, vectors.counts[answer.rows].tolist(), strict=True):
                row += [count, tr("rare") if count < RARE else ""]
            message = tr("“{word}” is rare (count {count}), so do not trust its neighbours far.")
            rare = [row for row in answer.inputs if vectors.counts[row] < RARE]
            notes += [
                message.format(word=vectors.words[r], count=vectors.counts[r]) for r in rare[:1]
            ]
        self.fill(headings, rows, answer.cosines.tolist())
        self.note.say(" ".join(notes))
