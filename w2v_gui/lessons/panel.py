"""The list of lessons, and the page of the one under way."""

from collections.abc import Collection

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QStackedLayout, QWidget

from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.lessons.pages import Lesson
from engine.lessons.playing import rehearse
from engine.lessons.reading import built_in_lessons, read_lesson
from w2v_gui.dialogs import paths
from w2v_gui.drawing.theme import theme
from w2v_gui.lessons.page import PageView
from w2v_gui.lessons.player import LessonPlayer
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.session import Session
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card


class LessonPanel(Card):
    """The panel of lessons, which stands beside the cards in place of the settings."""

    hand_in_asked = Signal()

    def __init__(self, session: Session, player: LessonPlayer, cards: Collection[str]) -> None:
        """`cards` are the keys of those that a lesson can ask for."""
        super().__init__(tr("Lessons"), " ", plain=True)
        self._session = session
        self._player = player
        self._cards = cards
        self._lessons = built_in_lessons()
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setAccessibleName(tr("Lessons"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.addItems([lesson.title for lesson in self._lessons])
        self.about = controls.label(role="muted", wrap=True)
        self.start = controls.button(tr("Start the lesson"), self.begin, role="main")
        self.list.currentRowChanged.connect(self._describe)
        self.list.setCurrentRow(0)
        self.list.activated.connect(self.begin)
        self.hand_in = controls.button(tr("Hand in…"), self.hand_in_asked.emit)
        menu = controls.column(self.list, self.about, controls.row(self.start, self.hand_in))

        self.page = PageView(player)
        self.leave = controls.tool(
            tr("Leave"), tr("Leave the lesson, and go back to your run"), player.leave
        )
        self.header.addWidget(self.leave)
        self.previous = controls.button(tr("Previous"), player.backward)
        self.next = controls.button(tr("Next"), self.page.go_on, role="main")
        both = QWidget()
        self._stack = QStackedLayout(both)
        lesson = controls.column(self.page, controls.row(self.previous, self.next))
        self._stack.addWidget(controls.holder(menu))
        self._stack.addWidget(controls.holder(lesson))
        self.add(both, 1)
        player.changed.connect(self._show)
        player.finished.connect(self._offer_next)
        theme.changed.connect(self._show)
        self._show()

    def begin(self) -> None:
        if self.list.currentRow() >= 0:
            self._player.begin(self._lessons[self.list.currentRow()])

    def _describe(self, row: int) -> None:
        self.about.setText(self._lessons[row].summary if row >= 0 else "")
        self.start.setEnabled(row >= 0)

    def _offer_next(self, finished: Lesson) -> None:
        """Select the next lesson, so that a clicker runs through the course and then stops."""
        keys = [lesson.key for lesson in self._lessons[:-1]]
        self.list.setCurrentRow(keys.index(finished.key) + 1 if finished.key in keys else -1)

    def open_file(self) -> None:
        path = paths.to_open(self, tr("Open a lesson"))
        if not path:
            return

        def work(progress: Progress) -> Lesson:
            lesson = read_lesson(path, self._cards)
            rehearse(lesson, progress)
            return lesson

        self.problem.say()
        task = Task(mark("Trying the lesson out"))
        self._session.jobs.start(task, work, self._player.begin, self.problem.say)

    def _show(self) -> None:
        player = self._player
        size = round(theme.em * (1 if theme.presenting else 1.15))
        self.list.setStyleSheet(f"* {{ font-size: {size}px }} ::item {{ padding: {size // 4}px }}")
        self._stack.setCurrentIndex(1 if player.lesson else 0)
        self.leave.setVisible(bool(player.lesson))
        if not player.lesson:
            self.title.set_text(tr("Lessons"))
            self.caption.set_text(tr("Predict, run, and see. Your own run waits."))
            self._show_progress()
            return
        pages = len(player.lesson.pages)
        self.problem.say()
        self.title.set_text(player.lesson.title)
        self.caption.set_text(
            tr("Page {page} of {pages}").format(page=player.index + 1, pages=pages)
        )
        self.previous.setEnabled(player.index > 0 or player.revealed)
        if player.page.answer and not player.revealed:
            self.next.setText(tr("Run and reveal"))
        else:
            self.next.setText(tr("Next") if player.index + 1 < pages else tr("Finish"))
        self.page.refresh()

    def _show_progress(self) -> None:
        records = self._player.answers.records
        for row, lesson in enumerate(self._lessons):
            record = records.get(lesson.key)
            done = ""
            if record:
                tick = "✓ " if record.finished else ""
                done = f"   {tick}{record.score}"
            self.list.item(row).setText(f"{row + 1}. {lesson.title}{done}")
        self.hand_in.setEnabled(bool(records))
