"""A text as it was understood, before training, with the choices that change that."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.models import defaults
from engine.models.settings import Settings
from engine.text import WHOLE_FILE, ColumnNeeded, Reading, ReadResult, read_corpus
from engine.training import advice
from w2v_gui.dialogs.base import Dialog, form
from w2v_gui.threads.jobs import Task
from w2v_gui.widgets import controls
from w2v_gui.widgets.table import Table

_ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5", "cp1252")
_SENTENCES, _SENTENCE_WORDS, _LISTED = 40, 60, 200


class PreviewDialog(Dialog):
    """Reads the text again whenever a choice changes."""

    def __init__(
        self,
        parent: QWidget,
        paths: list[Path],
        reading: Reading,
        wanted: dict[str, Any],
        train: Callable[[ReadResult, Reading], None],
    ) -> None:
        super().__init__(parent, tr("Preview of {name}").format(name=paths[0].name), 72, 46)
        self._paths, self._wanted = paths, wanted
        self._result: ReadResult | None = None
        self._read_as: Reading | None = None
        automatic = {None: tr("Automatic")}
        self.encoding = controls.choice(
            "", automatic | {name: name for name in _ENCODINGS}, self._read
        )
        self.encoding.setEditable(True)
        self.encoding.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.encoding.setCurrentText(reading.encoding or tr("Automatic"))
        self.column = controls.choice(
            "", automatic | {WHOLE_FILE: tr("The whole file")}, self._read
        )
        _choose(self.column, reading.column)
        rules = automatic | {"yes": tr("yes"), "no": tr("no")}
        self.lines = controls.choice("", rules, self._read)
        controls.select(
            self.lines, {True: "yes", False: "no", None: None}[reading.lines_end_sentences]
        )
        self.fold_case = QCheckBox()
        self.fold_case.setChecked(reading.fold_case)
        self.fold_case.clicked.connect(self._read)
        self.stop_words = QLineEdit(
            " ".join(reading.stop_words), placeholderText="@english, @chinese"
        )
        self.stop_words.editingFinished.connect(self._read)
        boxes = self.encoding, self.column, self.fold_case, self.stop_words, self.lines
        labelled = []
        for option, control in zip(fields(Reading), boxes, strict=True):
            control.setToolTip(controls.tooltip(tr(option.metadata["help"])))
            labelled.append((tr(option.metadata["label"]), control))
        self.add(controls.row(form(dict(labelled[:3])), form(dict(labelled[3:])), spacing=24))

        self.summary = controls.label(wrap=True)
        self.sentences = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.sentences.setAccessibleName(tr("The first sentences"))
        self.kept, self.dropped = Table(tr("Kept")), Table(tr("Dropped"))
        self.add(self.summary)
        views = controls.row(self.sentences, self.kept, self.dropped)
        for index, share in enumerate((5, 2, 2)):
            views.setStretch(index, share)
        self.add(
            controls.label(
                tr("The first sentences, split into words; dropped ones in brackets"), "muted"
            )
        )
        self.add(views, 1)

        def accept() -> None:
            if self._result and self._read_as:
                train(self._result, self._read_as)

        self.train = self.offer_and_close(tr("Train"), accept)
        self._read()
        self.cancel.setFocus()

    def _reading(self) -> Reading:
        encoding = self.encoding.currentText().strip()
        return Reading(
            encoding=None if encoding in ("", tr("Automatic")) else encoding,
            column=self.column.currentData(),
            fold_case=self.fold_case.isChecked(),
            stop_words=tuple(self.stop_words.text().split()),
            lines_end_sentences={"yes": True, "no": False}.get(self.lines.currentData()),
        )

    def _read(self) -> None:
        reading, paths, wanted = self._reading(), self._paths, self._wanted
        if reading == self._read_as and (self._result or self.jobs.running):
            return

        def work(progress: Progress) -> tuple[ReadResult, Settings]:
            result = read_corpus(paths, reading, progress)
            return result, defaults.choose(result.corpus, **wanted)

        self._read_as, self._result = reading, None
        self.train.setEnabled(False)
        self.jobs.start(Task(mark("Reading")), work, lambda read: self._show(*read), self._refuse)

    def _offer_columns(self, columns: tuple[str, ...]) -> None:
        for name in columns:
            if self.column.findData(name) < 0:
                self.column.addItem(name, name)

    def _refuse(self, error: UserError) -> None:
        if isinstance(error, ColumnNeeded):
            self._offer_columns(error.columns)
        self.problem.say(error)
        self.summary.clear()
        self.sentences.clear()
        self.kept.fill()
        self.dropped.fill()

    def _show(self, result: ReadResult, settings: Settings) -> None:
        corpus, size = result.corpus, result.corpus.vocabulary_size(settings.min_count)
        self._offer_columns(result.columns)
        dropped = tr("Dropped as rare or stop words: {words:,} different words, {tokens:,} in all.")
        dropped = dropped.format(words=len(corpus.words) - size, tokens=corpus.counts[size:].sum())
        lines = [f"{advice.understood(result)} {dropped}", advice.summary(corpus, settings)]
        self.summary.setText("\n".join(lines))
        sentences = []
        for first, stop in zip(corpus.starts[:_SENTENCES], corpus.starts[1:], strict=False):
            rows = corpus.tokens[first : min(stop, first + _SENTENCE_WORDS)].tolist()
            words = [corpus.words[row] if row < size else f"({corpus.words[row]})" for row in rows]
            sentences.append(" · ".join(words) + " …" * int(stop - first > _SENTENCE_WORDS))
        self.sentences.setPlainText("\n\n".join(sentences))
        stops = len(corpus.words) - corpus.stop_words
        left_out = [*range(stops, len(corpus.words)), *range(size, min(stops, size + _LISTED))]
        for table, heading, listed in (
            (self.kept, tr("Kept"), range(min(size, _LISTED))),
            (self.dropped, tr("Dropped"), left_out),
        ):
            table.fill(
                [heading, tr("Count")], [[corpus.words[r], int(corpus.counts[r])] for r in listed]
            )
        try:
            defaults.check_trainable(corpus, settings)
        except UserError as error:
            self.problem.say(error)
            return
        self.problem.say()
        self._result = result
        self.train.setEnabled(True)
        if self.cancel.hasFocus():
            self.train.setFocus()


def _choose(box: QComboBox, value: object) -> None:
    if value is not None and box.findData(value) < 0:
        box.addItem(str(value), value)
    controls.select(box, value)
