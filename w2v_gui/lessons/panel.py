"""The list of lessons, and the page of the one under way."""

from collections.abc import Collection
from functools import partial
from string import ascii_uppercase

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QTextBlockFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedLayout, QWidget

from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.lessons.pages import Lesson
from engine.lessons.playing import rehearse
from engine.lessons.reading import MOST_OPTIONS, built_in_lessons, read_lesson
from w2v_gui.dialogs import paths
from w2v_gui.drawing.theme import theme
from w2v_gui.lessons.player import LessonPlayer
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.session import Session
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card

_MARKDOWN = (
    QTextDocument.MarkdownFeature.MarkdownDialectGitHub
    | QTextDocument.MarkdownFeature.MarkdownNoHTML
)
_LETTERS = ascii_uppercase[:MOST_OPTIONS]


class LessonPanel(Card):
    """Stands beside the cards, in place of the settings."""

    check_asked = Signal()

    def __init__(self, session: Session, player: LessonPlayer, cards: Collection[str]) -> None:
        """`cards` are the keys of those that a lesson can ask for."""
        super().__init__(tr("Lessons"), " ", plain=True)
        self._session, self._player, self._cards = session, player, cards
        self._lessons = built_in_lessons()
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setAccessibleName(tr("Lessons"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for number, lesson in enumerate(self._lessons, 1):
            QListWidgetItem(f"{number}. {lesson.title}", self.list)
        self.about = controls.label(role="muted", wrap=True)
        self.list.currentRowChanged.connect(
            lambda row: self.about.setText(self._lessons[row].summary)
        )
        self.list.setCurrentRow(0)
        self.list.activated.connect(self.begin)
        self.start = controls.button(tr("Start the lesson"), self.begin, role="main")
        self.open = controls.button(tr("Open a lesson file…"), self.open_file)
        check = controls.button(tr("Check my code…"), self.check_asked.emit)
        menu = controls.column(self.list, self.about, self.start, self.open, check)

        self.text = controls.reader(tr("Lesson"))
        self.text.document().setDocumentMargin(0)
        self.guesses = [
            controls.button(letter, partial(self._choose, i)) for i, letter in enumerate(_LETTERS)
        ]
        self.leave = controls.tool(
            tr("Leave"), tr("Leave the lesson, and go back to your run"), player.leave
        )
        self.header.addWidget(self.leave)
        self.previous = controls.button(tr("Previous"), player.backward)
        self.next = controls.button(tr("Next"), player.forward, role="main")
        page = controls.column(
            self.text, controls.row(*self.guesses), controls.row(self.previous, self.next)
        )
        both = QWidget()
        self._stack = QStackedLayout(both)
        for layout in (menu, page):
            self._stack.addWidget(controls.holder(layout))
        self.add(both, 1)
        player.changed.connect(self._show)
        theme.changed.connect(self._show)
        self._show()

    def begin(self) -> None:
        self._player.begin(self._lessons[self.list.currentRow()])

    def open_file(self) -> None:
        if not (path := paths.to_open(self, tr("Open a lesson"))):
            return

        def work(progress: Progress) -> Lesson:
            lesson = read_lesson(path, self._cards)
            rehearse(lesson, progress)
            return lesson

        self.problem.say()
        task = Task(mark("Trying the lesson out"))
        self._session.jobs.start(task, work, self._player.begin, self.problem.say)

    def _choose(self, option: int) -> None:
        self._player.guess = option
        self._player.forward()

    def _show(self) -> None:
        player = self._player
        size = round(theme.em * (1 if theme.presenting else 1.15))
        self.text.setStyleSheet(f"font-size: {size}px")
        self.list.setStyleSheet(f"* {{ font-size: {size}px }} ::item {{ padding: {size // 4}px }}")
        self._stack.setCurrentIndex(bool(player.lesson))
        self.leave.setVisible(bool(player.lesson))
        if not player.lesson:
            self.title.set_text(tr("Lessons"))
            self.caption.set_text(tr("Predict, run, and see. Your own run waits."))
            return
        page, pages = player.page, len(player.lesson.pages)
        self.problem.say()
        self.title.set_text(player.lesson.title)
        self.caption.set_text(
            tr("Page {page} of {pages}").format(page=player.index + 1, pages=pages)
        )
        for index, button in enumerate(self.guesses):
            button.setVisible(index < len(page.question.options) and not player.revealed)
            button.setEnabled(player.question is not None)
        self.previous.setEnabled(player.index > 0 or player.revealed)
        if page.answer and not player.revealed:
            self.next.setText(tr("Run and reveal"))
        else:
            self.next.setText(tr("Next") if player.index + 1 < pages else tr("Finish"))
        self.text.document().setMarkdown(self._markdown(), _MARKDOWN)
        everything, spacing = QTextCursor(self.text.document()), QTextBlockFormat()
        everything.select(QTextCursor.SelectionType.Document)
        spacing.setTopMargin(0.55 * theme.em)
        everything.mergeBlockFormat(spacing)
        self.text.moveCursor(
            QTextCursor.MoveOperation.End if player.answer else QTextCursor.MoveOperation.Start
        )

    def _markdown(self) -> str:
        player, page = self._player, self._player.page
        parts = [f"#### {page.heading}"]
        if player.question:
            parts.append(player.question.markdown)
            for index, (letter, option) in enumerate(
                zip(_LETTERS, player.question.options, strict=False)
            ):
                right = player.answer and index == page.right
                parts.append(f"**{letter}. {option}** ✓" if right else f"**{letter}.** {option}")
        if player.answer:
            parts.append("---")
            if player.guess is not None and page.right is not None:
                wrong = tr("You chose {chosen}; it is {right}.")
                wrong = wrong.format(chosen=_LETTERS[player.guess], right=_LETTERS[page.right])
                parts.append(
                    f"**{tr('You were right.') if player.guess == page.right else wrong}**"
                )
            parts.append(player.answer.markdown)
        elif player.revealed or not player.question:
            parts.append(f"*{tr('Running…')}*")
        return "\n\n".join(parts)
