"""Everything below the menu: the controls, the tabs and the messages."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtWidgets import QMenu, QTabBar, QWidget

from engine.analysis.methods import methods
from engine.base.i18n import mark, tr
from engine.formats.spreadsheet import Rows
from engine.models.traits import Trait
from engine.text.examples import EXAMPLES
from engine.watch.frame import Frame
from w2v_gui.dialogs.animation import AnimationDialog
from w2v_gui.dialogs.download import DownloadDialog
from w2v_gui.dialogs.gradient import GradientDialog
from w2v_gui.dialogs.small import TrainOnDialog
from w2v_gui.dialogs.unsaved import UnsavedWorkPrompt
from w2v_gui.drawing.brush import shortened
from w2v_gui.drawing.canvas import Canvas
from w2v_gui.drawing.theme import theme
from w2v_gui.lessons.player import LessonPlayer
from w2v_gui.shell import system
from w2v_gui.shell.appearance import Appearance
from w2v_gui.shell.opening import OPENING, Opener
from w2v_gui.shell.recovery import Recovery
from w2v_gui.shell.saving import Saver
from w2v_gui.shell.status import Banner, StatusLine
from w2v_gui.state.view import TABS
from w2v_gui.text.model import TextTabModel
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.session import STARTING, Session
from w2v_gui.train.board import CardBoard
from w2v_gui.train.nearest import NearestCard
from w2v_gui.train.run_panel import TYPE, RunPanel
from w2v_gui.train.transport import Transport
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card
from w2v_gui.widgets.enlarging import Enlarger
from w2v_gui.widgets.table import Table

if TYPE_CHECKING:
    from w2v_gui.compare.tab import CompareTab
    from w2v_gui.explore.tab import ExploreTab
    from w2v_gui.lessons.panel import LessonPanel
    from w2v_gui.text.tab import TextTab

W = TypeVar("W", bound=QWidget)


@dataclass(frozen=True)
class Services:
    """The parts of the window that outlast its widgets."""

    session: Session
    opener: Opener
    saver: Saver
    prompt: UnsavedWorkPrompt
    text_model: TextTabModel
    player: LessonPlayer
    appearance: Appearance
    recovery: Recovery


class Workspace(QWidget):
    """Built anew for another language, from the session's state."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services = services
        self._session, self._player = session, player = services.session, services.player
        sizes = services.appearance.preferences.sizes
        self._standing: tuple[object, ...] = ()
        self.setAccessibleName(tr("The whole window"))
        controller = session.controller
        self.transport = Transport(controller)
        self.status = StatusLine(session)
        self.banner = Banner()  # what just happened, and what still holds
        self.advice = Banner()
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName(tr("Tabs"))
        for name in (tr("Text"), tr("Train"), tr("Explore"), tr("Compare"), tr("Lessons")):
            self.tabs.addTab(name)
        self.run_panel = RunPanel(session)
        self.nearest = NearestCard(session)
        side = controls.column(self.run_panel, self.nearest, spacing=7)
        side.setStretch(0, 1)
        side.setStretch(1, 1)
        self._side = controls.holder(side)
        self.board = CardBoard(session, sizes)
        self._row = controls.row(self._side, spacing=7)
        self._area = controls.holder(self._row)
        controls.share_evenly(self._area)
        self.enlarger = Enlarger(self._area)
        self._adopt(self.board)
        top = controls.row(self.transport, self.tabs)
        layout = controls.column(top, self.banner, self.advice, self._area, self.status, spacing=5)
        layout.setStretch(3, 1)
        layout.setContentsMargins(9, 5, 9, 3)
        self.setLayout(layout)

        self.tabs.setCurrentIndex(TABS.index(session.view.tab))
        self.nearest.setHidden(session.view.more_settings)
        self.tabs.currentChanged.connect(self._arrange)
        self.enlarger.restored.connect(self.board.arrange)
        self.transport.train_on_asked.connect(self.train_on)
        self.run_panel.text_asked.connect(self._choose_text)
        self.run_panel.discard_asked.connect(self._before_changing)
        self.run_panel.more.toggled.connect(self.nearest.setHidden)
        self.run_panel.crowded.connect(lambda crowded: side.setStretch(0, 2 if crowded else 1))
        session.failed.connect(self.banner.say)
        session.notified.connect(self.banner.say)
        session.items_changed.connect(self._advise)
        session.jobs.changed.connect(self._forget_old_problem)
        controller.shown.connect(self._advise)
        player.changed.connect(self._arrange)
        session.passages_asked.connect(self._show_text)
        session.step_asked.connect(self._show_train)
        self.transport.train_asked = self._train_waiting_text
        theme.changed.connect(self._follow_theme)
        self._arrange()

    # The other tabs are built when they are first wanted, so that the window opens sooner.
    @cached_property
    def text(self) -> "TextTab":
        from w2v_gui.text.tab import TextTab

        tab = TextTab(self.services.text_model)
        tab.options.train_asked.connect(self._train_on_text)
        return self._adopt(tab)

    @cached_property
    def explore(self) -> "ExploreTab":
        from w2v_gui.explore.tab import ExploreTab

        return self._adopt(ExploreTab(self._session))

    @cached_property
    def compare(self) -> "CompareTab":
        from w2v_gui.compare.tab import CompareTab

        return self._adopt(CompareTab(self._session, self.services.prompt))

    @cached_property
    def lessons(self) -> "LessonPanel":
        from w2v_gui.lessons.panel import LessonPanel

        panel = LessonPanel(self._session, self._player, self.board.cards)
        panel.hand_in_asked.connect(self.hand_in)
        panel.hide()
        self._row.insertWidget(0, panel)
        return panel

    def _adopt(self, tab: W) -> W:
        tab.hide()
        self._row.addWidget(tab, 1)
        for card in tab.findChildren(Card):
            card.enlarge_asked.connect(self.enlarger.toggle)
            card.picture_asked.connect(self._save_picture)
        for table in tab.findChildren(Table):
            table.save_asked.connect(self._save_table)
            table.word_asked.connect(self._session.show_in_text)
        return tab

    def show_tab(self, name: str) -> None:
        self.tabs.setCurrentIndex(TABS.index(name))

    def find_word(self) -> None:
        if self.tab == "lessons" or theme.presenting:
            self.show_tab("explore")
        self.enlarger.restore()
        if self.run_panel.more.isChecked():
            self.run_panel.more.click()
        box = self.nearest.box
        if self.tab == "explore":
            self.explore.pages.turn_to("near")
        if self.tab in ("text", "explore"):
            box = self.explore.query.box if self.tab == "explore" else self.text.concordance.box
        box.setFocus()
        box.selectAll()

    def forward(self) -> None:
        if self.tab != "lessons":
            self._session.controller.next_stage()
        elif self._player.lesson:
            self.lessons.page.go_on()
        else:
            self.lessons.begin()

    def backward(self) -> None:
        if self.tab != "lessons":
            self._session.controller.previous_stage()
        elif self._player.lesson:
            self._player.backward()
        else:
            lessons = self.lessons.list
            lessons.setCurrentRow(max(-1, lessons.currentRow() - 1) % lessons.count())

    def escape(self) -> None:
        if self.enlarger.card:
            self.enlarger.restore()
        elif theme.presenting:
            self.services.appearance.toggle_presenting()
        elif focused := self.window().focusWidget():
            focused.clearFocus()

    def get_data(self) -> None:
        DownloadDialog(self, lambda path: self.services.opener.open_files([path])).open()

    def save_animation(self) -> None:
        if self.tab not in ("train", "lessons"):
            self.show_tab("train")
        subjects: dict[str, QWidget] = {tr("The whole window"): self, tr("All cards"): self.board}
        subjects |= {card.accessibleName(): card for card in self.cards() if card.isVisible()}
        AnimationDialog(self, self._session.controller, subjects, self._session.announce).open()

    @property
    def tab(self) -> str:
        return TABS[self.tabs.currentIndex()]

    def cards(self) -> list[Card]:
        """Those of the current tab that can be enlarged, in reading order."""
        if self.tab in ("train", "lessons"):
            return self.board.enlargeable()
        cards: list[Card] = getattr(self, self.tab).cards
        return cards

    def enlarge(self, number: int) -> None:
        if number < len(self.cards()):
            if self.tab in ("text", "explore"):
                getattr(self, self.tab).turn_to(self.cards()[number])
            self.enlarger.toggle(self.cards()[number])

    def _show_text(self) -> None:
        self.show_tab("text")

    def _show_train(self) -> None:
        self.show_tab("train")

    def _train_to_the_end(self) -> None:
        if frame := self._session.controller.frame:
            self._session.controller.seek(frame.end)

    def _train_on_text(self) -> None:
        def play() -> None:
            self.show_tab("train")
            self._session.controller.play()

        self.services.text_model.train(play)

    def _train_waiting_text(self) -> bool:
        """On the Text tab, Play is for the reading that is shown there."""
        if waiting := self.tab == "text" and self._session.open.text is not None:
            self._train_on_text()
        return waiting

    def show_word_in_text(self) -> None:
        """The word that the current tab is about."""
        if self.tab == "explore":
            self.explore.query.in_text.click()
        else:
            view = self._session.view
            query = self._session.controller.focus.query
            self._session.show_in_text(view.compared_word if self.tab == "compare" else query)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Any word that a card draws leads to its passages."""
        for canvas in filter(Canvas.isVisible, self.findChildren(Canvas)):
            by_key = event.reason() == QContextMenuEvent.Reason.Keyboard and canvas.hasFocus()
            point = canvas.key_point() if by_key else canvas.mapFromGlobal(event.globalPos())
            word = canvas.word_at(QPointF(point)) if canvas.rect().contains(point) else None
            if word and not (self.tab == "explore" and self._session.open.imported):
                menu = QMenu(self)
                menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
                text = tr("Show “{word}” in the text").format(word=word.replace("&", "&&"))
                menu.addAction(text, partial(self._session.show_in_text, word))
                menu.popup(canvas.mapToGlobal(point))

    def train_on(self) -> None:
        TrainOnDialog(self, self._session.controller).open()

    def copy_methods(self) -> None:
        session = self._session
        moment = self._session.controller.snapshot()

        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            session.notified.emit(tr("Copied: {text}").format(text=shortened(text, 240)))

        session.jobs.start(
            Task(mark("Writing the methods"), lasting=True),
            lambda _: methods(moment.result()),
            copy,
            session.complain,
        )

    def check_gradient(self) -> None:
        GradientDialog(self, self._session.controller).open()

    def hand_in(self) -> None:
        from w2v_gui.lessons.hand_in import HandInDialog

        HandInDialog(self, self._session, self._player, self.services.appearance.preferences).open()

    def make_worksheet(self) -> None:
        from w2v_gui.lessons.worksheet import WorksheetDialog

        WorksheetDialog(self, self._session).open()

    def capture_page(self) -> None:
        """With the enlarged card, or else the first few below the window."""
        from w2v_gui.lessons.capture import CaptureDialog

        shown = [
            card for card in self.board.cards.values() if not card.isHidden() and card.place[0]
        ]
        CaptureDialog(self, self._session, [card.key for card in shown[:3]]).open()

    def check_code(self) -> None:
        from w2v_gui.dialogs.check_code import CheckCodeDialog

        CheckCodeDialog(self).open()

    def _save_picture(self, card: Card) -> None:
        self.services.saver.save_picture(card)

    def _save_table(self, rows: Rows) -> None:
        self.services.saver.save_table(rows)

    def _before_changing(self, change: object) -> None:
        assert callable(change)
        if self._player.lesson:
            change()
        else:
            self.services.prompt.before_losing_own(change)

    def _choose_text(self, key: str) -> None:
        if key in EXAMPLES:
            self.services.opener.start_example(key)
        elif key == TYPE:
            self.services.opener.type_text()
        else:
            self.services.opener.choose_files()

    def _follow_theme(self) -> None:
        enlarged = self.enlarger.card
        self._arrange()
        if enlarged:
            self.enlarger.toggle(enlarged)

    def _arrange(self) -> None:
        tab = self.tab
        player = self._player
        self._session.view.tab = tab
        self.enlarger.restore()
        wanted: list[QWidget] = [] if theme.presenting else [self._side]
        if tab == "lessons":
            self.lessons.setFixedWidth(round((23 if theme.presenting else 28) * theme.em))
            wanted = [self.lessons, self.board]
        elif tab in ("text", "explore"):
            wanted = [getattr(self, tab)]
        else:
            wanted.append(self.compare if tab == "compare" else self.board)
        if tab == "lessons":
            cards = player.part.moment.cards if player.lesson else ("prediction", "loss")
            self.board.choose(cards, cards[0] if player.lesson else "")
        else:
            self.board.choose(())
        parts = self._area.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        for part in sorted(parts, key=lambda part: part in wanted):
            part.setVisible(part in wanted)
        self._side.setFixedWidth(round(17.2 * theme.em))
        self._advise()

    def _forget_old_problem(self) -> None:
        """A message about one file or run does not outlast the wish for another."""
        jobs = self._session.jobs.running
        if (OPENING in jobs or STARTING in jobs) and self._session.open.watched:
            self.banner.say()

    def _advise(self) -> None:
        session = self._session
        frame = self._session.controller.frame
        imported = session.open.imported if self.tab == "explore" else None
        self.transport.setEnabled(imported is None)  # it would move a run that cannot be seen
        self.status.describe(imported.description if imported else "")
        standing: tuple[Any, ...] = ("",)
        if imported or self.tab == "lessons":
            pass
        elif session.open.text:
            if self.tab != "text":
                text = tr("{name} has been read in a way that this run does not use.")
                standing = (
                    text.format(name=session.open.text.source.title),
                    tr("Show"),
                    self._show_text,
                )
        elif self._player.lesson:
            text = tr("This is a lesson’s run. Your own is waiting.")
            standing = text, tr("Leave the lesson"), self._player.leave
        elif session.open.imported:
            text = tr(
                "{name} holds vectors only, with no run to watch. This is another text’s run."
            )
            text = text.format(name=session.open.imported.name)
            standing = text, tr("Close the vectors"), self._close_vectors
        elif frame and self.tab == "explore" and (warning := _untrained(frame)):
            standing = warning, tr("Train to the end"), self._train_to_the_end
        elif frame:
            standing = (_advice_on(frame),)
        if standing != self._standing:
            self._standing = standing
            self.advice.say(*standing)

    def _close_vectors(self) -> None:
        self._session.replace([self._session.open.imported])


def _untrained(frame: Frame) -> str:
    if frame.finished:
        return ""
    if frame.cursor < frame.furthest:
        return tr("The run has gone back, so these are its vectors at an earlier step.")
    if not frame.steps or Trait.DESCENT not in frame.traits:
        return tr("This run has not been trained yet, so its vectors mean nothing.")
    return ""


def _advice_on(frame: Frame) -> str:
    lines = list(frame.advice)
    if not frame.exact and frame.cursor < frame.furthest:
        lines.append(
            tr(
                "This run uses several threads, so it goes back only to its checkpoints, "
                "and takes slightly different steps from there."
            )
        )
    if frame.corpus.words[0] > "\u2e7f":  # the first code point of the Chinese scripts
        lines.append(system.font_advice())
    return " ".join(filter(None, lines))
