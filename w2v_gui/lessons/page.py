"""One page of a lesson: its text, the options or a box for a number, and then the answer."""

from functools import partial
from string import ascii_uppercase

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QWidget

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.lessons.fields import shown
from engine.lessons.homework import typed_number
from engine.lessons.reading import MOST_OPTIONS
from w2v_gui.drawing.brush import Brush
from w2v_gui.drawing.theme import blend, theme
from w2v_gui.lessons.player import LessonPlayer
from w2v_gui.lessons.prose import Prose
from w2v_gui.widgets import controls


class Option(QAbstractButton):
    """An answer that is chosen by clicking its own text."""

    def __init__(self) -> None:
        super().__init__()
        self.prose = Prose()
        self.right = False
        self.chosen = False
        self.prose.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        layout = controls.row(self.prose)
        layout.setContentsMargins(9, 4, 9, 4)
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours
        if self.right:
            fill = blend(colours.below_zero, 0.25)
        elif self.chosen:
            fill = colours.lit
        elif self.underMouse():
            fill = colours.hover
        else:
            fill = colours.card
        edge, thickness = (colours.outside, 2) if self.hasFocus() else (colours.line, 1)
        area = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            Brush(painter, theme.em).box(area, fill, edge, thickness)


class PageView(QWidget):
    """The page of the lesson under way. It scrolls to the answer once that is there."""

    def __init__(self, player: LessonPlayer) -> None:
        super().__init__()
        self._player = player
        self._page = object()
        self.question = Prose()
        self.answer = Prose()
        self.problem = controls.Note("problem")
        self.options = [Option() for _ in range(MOST_OPTIONS)]
        for index, option in enumerate(self.options):
            option.clicked.connect(partial(self._choose, index))
        self.number = QLineEdit(placeholderText=tr("Your answer"), maxLength=30)
        self.number.setAccessibleName(tr("Your answer"))
        self.number.returnPressed.connect(self.go_on)
        parts = (
            self.question,
            *self.options,
            self.number,
            self.problem,
            self.answer,
            controls.STRETCH,
        )
        self._scroller = controls.scrolling(controls.holder(controls.column(*parts, spacing=4)))
        self.setLayout(controls.row(self._scroller))
        self._scroller.verticalScrollBar().rangeChanged.connect(self._scroll)

    def _choose(self, index: int) -> None:
        self._player.answer_with(index)

    def go_on(self) -> None:
        """Go forwards, answering with the number if one has been typed."""
        if self._player.revealed or self.number.isHidden() or not self.number.text().strip():
            self._player.forward()
            return
        try:
            typed_number(self.number.text())
        except UserError as error:
            self.problem.say(error)
        else:
            self.number.clearFocus()
            self._player.answer_with(self.number.text())

    def refresh(self) -> None:
        player = self._player
        page = self._player.page
        told = self._player.question
        if told is not self._page:
            self._page = told
            self.number.clear()
        self.problem.say()
        self.question.show_markdown(f"#### {page.heading}\n\n{told.markdown if told else ''}")
        for index, option in enumerate(self.options):
            option.setVisible(bool(told) and index < len(page.question.options))
            if told and index < len(told.options):
                option.right = bool(player.answer) and index == page.right
                option.chosen = player.guess == index
                mark = ""
                if option.right:
                    mark = " ✓"
                elif option.chosen and player.answer:
                    mark = " ✗"
                letter = ascii_uppercase[index]
                option.prose.show_markdown(f"**{letter}.** {told.options[index]}{mark}")
                option.setAccessibleName(option.prose.plain)
                option.update()
        self.number.setVisible(bool(told and page.answer and page.answer.number))
        self.number.setReadOnly(player.revealed)
        if player.answer:
            reason = player.answer.reasons[player.guess] if isinstance(player.guess, int) else ""
            self.answer.show_markdown(f"{self._verdict()} {reason}\n\n{player.answer.markdown}")
        elif player.revealed or not told:
            self.answer.show_markdown(f"*{tr('Running…')}*")
        else:
            self.answer.show_markdown("")
        QTimer.singleShot(0, self, self._scroll)

    def _scroll(self) -> None:
        bar = self._scroller.verticalScrollBar()
        bar.setValue(bar.maximum() if self._player.answer else 0)

    def _verdict(self) -> str:
        player = self._player
        reply = self._player.reply
        page = self._player.page
        if not (reply and reply.given and player.answer):
            return ""
        if reply.right:
            verdict = tr("You were right.")
        elif player.answer.number is not None:
            verdict = tr("Not quite: it is {number}.").format(number=shown(player.answer.number))
        else:
            chosen = reply.given[0]  # the option's letter
            right = ascii_uppercase[page.right or 0]
            verdict = tr("You chose {chosen}; it is {right}.").format(chosen=chosen, right=right)
        return f"**{verdict}**"
