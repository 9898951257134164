"""Two texts, or two parts of one: the words that they use differently."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.analysis.shift import STANDS_OUT, Shifts, Subcorpus, find_shifts, parted, ways_to_part
from engine.base.i18n import Count, mark, tr
from engine.base.progress import Progress, part
from engine.formats.portions import read_corpus_in
from engine.text import Reading
from engine.text.corpus import Corpus
from w2v_gui.dialogs import paths
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.session import Session
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card
from w2v_gui.widgets.passage_table import PassageTable
from w2v_gui.widgets.table import TableCard, offer_table

_COMPARING = Task(mark("Training both texts and the controls"), lasting=True)
_TAKEN_OVER = ("model", "objective", "subwords", "radius", "seed")  # the rest must suit each side

Sides = Callable[[Corpus, Progress], tuple[Subcorpus, Subcorpus]]


class SideCard(Card):
    """A word's neighbours and passages in one of the two."""

    def __init__(self, session: Session) -> None:
        super().__init__(tr("Passages"), " ")
        self._session = session
        self.near = controls.Note("")
        self.table = PassageTable(tr("Passages"))
        offer_table(self, lambda: self.table)
        self.add(self.near)
        self.add(self.table, 1)
        self.table.chosen.connect(self._open)

    def show_word(self, shifts: Shifts, side: int, word: str) -> None:
        portion = shifts.sides[side]
        passages = portion.passages_with(word)
        self.title.set_text(portion.name)
        self.caption.set_text(
            tr("“{word}” in {count:passage|passages}").format(word=word, count=Count(len(passages)))
        )
        near = ", ".join(other for other, _ in shifts.vectors[side].similar(word, top=8))
        self.near.say(tr("Nearest: {words}").format(words=near))
        self.table.show_passages(portion.corpus, passages, [word])

    def _open(self, line: int) -> None:
        """The Text tab holds only the run's own text."""
        frame = self._session.controller.frame
        if frame and frame.corpus is self.table.corpus:
            self._session.show_in_text(self.table.words[0], self.table.passages[line])


class TextsPage(QWidget):
    """The ranked words, and the chosen one on both sides."""

    key = "texts"
    name = mark("Two texts")

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._view = session.view
        self._shown: Shifts | None = None
        self._offered_for: Corpus | None = None
        self.words = TableCard(
            tr("Words that differ"),
            tr("z: how far a word moves, against texts dealt at random"),
            ".1f",
        )
        self.other = controls.button(tr("With another text…"), self._with_file)
        self.kept = controls.button(tr("With the kept run’s"), self._with_kept)
        self.condition = controls.choice(tr("The documents on one side"), {}, lambda: None)
        self.condition.setEditable(True)
        self.condition.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.condition.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.condition.setToolTip(
            controls.tooltip(tr("FIELD=VALUE, document=3-9 or passage=1-900"))
        )
        self.part = controls.button(tr("With the rest"), self._with_rest)
        parting = controls.row(self.condition, self.part)
        self.verdict = controls.Note("heading")
        parting.setStretch(0, 1)
        for above in (controls.row(self.other, self.kept, controls.STRETCH), parting, self.verdict):
            self.words.add_above(above)
        self.sides = SideCard(session), SideCard(session)
        self.cards = [self.words, *self.sides]
        self._both = controls.holder(controls.column(*self.sides, spacing=7))
        self.setLayout(
            controls.row(
                controls.splitter(Qt.Orientation.Horizontal, {self.words: 42, self._both: 58})
            )
        )
        self.words.table.chosen.connect(self._show_word)
        session.items_changed.connect(self.refresh)
        session.controller.adopted.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        frame = self._session.controller.frame
        kept = self._session.open.kept
        shifts = self._view.shifts
        if not (frame and self.isVisible()):
            return
        self.kept.setVisible(kept is not None and kept.snapshot.corpus is not frame.corpus)
        if frame.corpus is not self._offered_for:
            self._offered_for = frame.corpus
            self.condition.clear()
            self.condition.addItems(ways_to_part(frame.corpus))
        self._both.setVisible(shifts is not None)
        if shifts is None:
            self.words.say(
                tr(
                    "Compare this text with another, or one part of it with the rest. Each side "
                    "is trained alone, and so are three random re-dealings of their passages."
                )
            )
        elif shifts is not self._shown:
            self._shown = shifts
            z = shifts.z.tolist()
            rows = list(zip(shifts.words, z, *shifts.counts.T.tolist(), strict=True))
            bars = [value / max(z[0], STANDS_OUT) for value in z]
            self.words.fill(
                [tr("Word"), "z", tr("Above"), tr("Below")],
                rows,
                bars,
                [value <= STANDS_OUT for value in z],
            )
            self.verdict.say(shifts.verdict)
            self._show_word(0)

    def _show_word(self, line: int) -> None:
        if shifts := self._shown:
            self.words.table.selectRow(line)
            for side, card in enumerate(self.sides):
                card.show_word(shifts, side, shifts.words[line])

    def _with_file(self) -> None:
        def sides(corpus: Corpus, progress: Progress) -> tuple[Subcorpus, Subcorpus]:
            own = corpus.reading or Reading()
            reading = replace(own, encoding=None, column=None, where=(), phrases=corpus.terms)
            return Subcorpus.whole(corpus), Subcorpus.whole(
                read_corpus_in(files, reading, progress)[0]
            )

        if files := paths.several_to_open(self, tr("Choose the other text")):
            self._compare(sides)

    def _with_kept(self) -> None:
        if kept := self._session.open.kept:
            other = Subcorpus.whole(kept.snapshot.corpus)
            self._compare(lambda corpus, _: (Subcorpus.whole(corpus), other))

    def _with_rest(self) -> None:
        condition = self.condition.currentText()
        self._compare(lambda corpus, _: parted(corpus, condition))

    def _compare(self, sides: Sides) -> None:
        session = self._session
        frame = self._session.controller.frame
        if frame is None:
            return
        wanted = {name: getattr(frame.settings, name) for name in _TAKEN_OVER}

        def work(progress: Progress) -> Shifts:
            return find_shifts(*sides(frame.corpus, part(progress, 0, 20)), wanted, progress)

        def keep(shifts: Shifts) -> None:
            session.view.shifts = shifts
            session.items_changed.emit()

        session.controller.pause()
        session.jobs.start(_COMPARING, work, keep, session.complain)
