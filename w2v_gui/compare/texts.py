"""Two texts, or two parts of one: the words that they use differently."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.analysis.shift import STANDS_OUT, ways_to_part
from engine.base.i18n import Count, mark, tr
from engine.questions.shift import ShiftRequest
from engine.study.answer import Answer
from engine.text.corpus import Corpus
from w2v_gui.cards.answer_card import AnswerCard
from w2v_gui.dialogs import paths
from w2v_gui.drawing.brush import shortened
from w2v_gui.threads.poller import StudyPoller
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card
from w2v_gui.widgets.passage_table import ListedPassage, PassageTable
from w2v_gui.widgets.table import offer_table


class SideCard(Card):
    """A word's neighbours and passages in one of the two."""

    def __init__(self, poller: StudyPoller, side: int) -> None:
        super().__init__(tr("Passages"), " ")
        self._poller = poller
        self._side = side
        self._is_open_text = False
        self.near = controls.Note("")
        self.table = PassageTable(tr("Passages"))
        offer_table(self, lambda: self.table)
        self.add(self.near)
        self.add(self.table, 1)
        self.table.chosen.connect(self._open)

    def show_word(self, answer: Answer, line: int) -> None:
        word, _, *counts = answer.table.rows[line]
        key = (word, self._side)
        self.title.set_text(str(answer.facts["ab"[self._side]]))
        self.caption.set_text(
            tr("“{word}”, {count:time|times}").format(
                word=word, count=Count(cast(int, counts[self._side]))
            )
        )
        near = next((row[2] for row in answer.details["nearest"].rows if row[:2] == key), None)
        self.near.say(tr("Nearest: {words}").format(words=near) if near else "")
        run = self._poller.run
        in_run_text = self._side == 0 or bool(answer.asked.arguments["by"])
        self._is_open_text = bool(
            run and in_run_text and run.corpus.fingerprint == answer.basis.text
        )
        rows: Sequence[Any] = answer.details["passages"].rows
        listed = [ListedPassage(row[4], row[2], row[3]) for row in rows if row[:2] == key]
        self.table.show_passages(
            listed, [str(word)], run.corpus if run and self._is_open_text else None
        )

    def _open(self, line: int) -> None:
        if self._is_open_text:
            self._poller.session.view.show_in_text(
                self.table.words[0], self.table.listed[line].number
            )


class ShiftCard(AnswerCard[ShiftRequest]):
    """The ranked words. The chosen one is shown on both sides."""

    question = ShiftRequest
    hint = mark(
        "Compare this text with another, or one part of it with the rest. Each side is "
        "trained alone. To see what chance would give, their passages are also shuffled"
        " between the sides three times, and trained again."
    )

    def __init__(self, poller: StudyPoller, sides: Sequence[SideCard], both: QWidget) -> None:
        caption = tr("z: how much a word’s use differs, compared with chance")
        super().__init__(poller, tr("Words that differ"), caption, ".1f")
        self._sides = sides
        self._both = both
        self._offered_for: Corpus | None = None
        self.other = controls.button(tr("With another text…"), self._with_file)
        self.kept = controls.button(
            tr("With the kept run’s text"), lambda: self._compare(kept=True)
        )
        self.condition = controls.choice(tr("The documents on one side"), {}, lambda: None)
        self.condition.setEditable(True)
        self.condition.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.condition.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.condition.setToolTip(
            controls.tooltip(tr("FIELD=VALUE, document=3-9 or passage=1-900"))
        )
        self.part = controls.button(
            tr("With the rest"), lambda: self._compare(by=self.condition.currentText())
        )
        self.add_form(self.other, self.kept, controls.STRETCH)
        self.add_form(self.condition, self.part)
        self.table.chosen.connect(self._show_word)

    def adapted(self, request: ShiftRequest) -> ShiftRequest:
        return replace(request, top=0)

    def asking_text(self) -> str:
        return ""

    def _with_file(self) -> None:
        if path := paths.to_open(self, tr("Choose the other text")):
            self._compare(other=path)

    def _compare(self, **sides: Any) -> None:
        self.edit(**{"other": "", "by": "", "kept": False, **sides})
        self.ask_now()

    def show_request(self, request: ShiftRequest) -> None:
        run = self.poller.run
        kept = self.session.study.kept
        if run is None:
            return
        self.kept.setVisible(kept is not None and kept.snapshot.corpus is not run.corpus)
        if run.corpus is not self._offered_for:
            self._offered_for = run.corpus
            self.condition.clear()
            self.condition.addItems(ways_to_part(run.corpus))

    def show_answer(self, answer: Answer | None) -> None:
        self._both.setVisible(answer is not None)
        if answer:
            z = answer.table["z"]
            bars = [value / max(z[0], STANDS_OUT) for value in z]
            sides = [shortened(str(answer.facts[side]), 16) for side in "ab"]
            headings = [tr("Word"), "z", *sides]
            self.fill(headings, answer.table.rows, bars, [value <= STANDS_OUT for value in z])
            self._show_word(0)

    def _show_word(self, line: int) -> None:
        if self.answer:
            self.table.selectRow(line)
            for card in self._sides:
                card.show_word(self.answer, line)


class TextsPage(QWidget):
    """The ranked words, and beside them the two sides."""

    key = "texts"
    name = mark("Two texts")

    def __init__(self, poller: StudyPoller) -> None:
        super().__init__()
        self.sides = [SideCard(poller, 0), SideCard(poller, 1)]
        both = controls.holder(controls.column(*self.sides, spacing=7))
        self.words = ShiftCard(poller, self.sides, both)
        self.cards = [self.words, *self.sides]
        self.setLayout(
            controls.row(controls.splitter(Qt.Orientation.Horizontal, {self.words: 42, both: 58}))
        )

    def refresh(self) -> None:
        self.words.refresh()
