"""The main window."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QMainWindow,
    QTabBar,
    QWidget,
)

from engine.i18n import language, tr
from engine.lessons.reading import built_in_lessons
from w2v_gui import system, widgets
from w2v_gui.app import TABS
from w2v_gui.dialogs.animation import AnimationDialog
from w2v_gui.dialogs.download import DownloadDialog
from w2v_gui.files import Files
from w2v_gui.lesson_player import LessonPlayer
from w2v_gui.menus import Menus
from w2v_gui.preferences import Preferences
from w2v_gui.session import Session
from w2v_gui.theme import theme
from w2v_gui.workspace import Workspace

_WIDTH, _HEIGHT = 1280, 720  # what the layout is made for
_LASTING_JOBS = ("open", "start", "keep", "save")  # these report to the session, not to a widget
_Key = Qt.Key
_ARROWS = (_Key.Key_Left, _Key.Key_Right, _Key.Key_Home)


class Window(QMainWindow):
    workspace: Workspace

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences, self.session = preferences, Session(self)
        self.files, self.player = Files(self, self.session, preferences), LessonPlayer(self.session)
        self._presenting = self._may_close = self._was_maximised = False
        self._rescale = QTimer(self, interval=0, singleShot=True)
        self._rescale.timeout.connect(self._restyle)
        self.setMinimumSize(1000, 600)
        self.resize(_WIDTH, _HEIGHT)
        self.restoreGeometry(QByteArray.fromBase64(preferences.geometry.encode()))
        self.setAcceptDrops(True)
        self._build()
        self._restyle()  # afterwards, as a style sheet makes building slow
        self.files.opened.connect(self.show_tab)
        self.files.replacing.connect(self.player.leave)
        self.session.controller.adopted.connect(self._name)
        self.session.imported_changed.connect(self._name)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._catch_stray_focus)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    def _build(self) -> None:
        self.workspace = Workspace(self.session, self.files, self.player, self.preferences.sizes)
        self.setCentralWidget(self.workspace)
        self.menus = Menus(self)
        self.setMenuBar(self.menus)
        self.workspace.setFocus()
        if language() == "zh":
            self.workspace.banner.say(system.font_advice())
        self._name()

    def _name(self) -> None:
        session = self.session
        name = (
            session.imported.name if session.imported else session.run and session.run.source.title
        )
        self.setWindowTitle(f"{name} – w2v-gui" if name else "w2v-gui")

    def _catch_stray_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        """Qt hands a vanished widget's focus to the next button, which Space would then press."""
        vanished = old is not None and not (old.isVisible() and old.isEnabled())
        if vanished and old and new and old.window() is new.window() is self:
            self.workspace.setFocus()

    def show_tab(self, name: str) -> None:
        self.workspace.tabs.setCurrentIndex(TABS.index(name))

    def find_word(self) -> None:
        space = self.workspace
        if space.tab == "lessons" or self._presenting:
            self.show_tab("explore")
        space.enlarger.restore()
        space.run_panel.more.setChecked(False)
        box = space.explore.query.box if space.tab == "explore" else space.nearest.box
        box.setFocus()
        box.selectAll()

    def forward(self) -> None:
        if self.workspace.tab != "lessons":
            self.session.controller.next_stage()
        elif self.player.lesson:
            self.player.forward()
        else:
            self.workspace.lessons.begin()

    def backward(self) -> None:
        if self.workspace.tab != "lessons":
            self.session.controller.previous_stage()
        elif self.player.lesson:
            self.player.backward()
        else:
            lessons = self.workspace.lessons.list
            lessons.setCurrentRow((lessons.currentRow() - 1) % lessons.count())

    def escape(self) -> None:
        if self.workspace.enlarger.card:
            self.workspace.enlarger.restore()
        elif self._presenting:
            self.toggle_presenting()
        elif focused := self.focusWidget():
            focused.clearFocus()

    def toggle_presenting(self) -> None:
        self._presenting = not self._presenting
        self.menus.setVisible(not self._presenting)
        if self._presenting:
            self._was_maximised = self.isMaximized()
            self.showFullScreen()
        elif self._was_maximised:
            self.showMaximized()
        else:
            self.showNormal()
        self._restyle()

    def set_theme(self, mode: str) -> None:
        self.preferences.theme = mode
        self._restyle()

    def set_language(self, code: str) -> None:
        self.preferences.language = code
        QTimer.singleShot(0, self, self._translate)  # not from inside the menu that it replaces

    def _translate(self) -> None:
        before, old, player = language(), self.workspace, self.player
        system.speak(self.preferences.language)
        if language() == before:
            return
        for key in [key for key in self.session.jobs.running if not key.startswith(_LASTING_JOBS)]:
            self.session.jobs.cancel(key)  # they would report to widgets that are gone
        self._build()
        self.workspace.carry_on_from(old)
        self.session.controller.redraw()
        for lesson in built_in_lessons() if player.lesson else []:
            if player.lesson and lesson.name == player.lesson.name:
                player.lesson = lesson
        if player.lesson:
            player.turn_to(min(player.index, len(player.lesson.pages) - 1))

    def _restyle(self) -> None:
        """Type grows with the window, in a few steps."""
        room = min(self.width() / _WIDTH, self.height() / _HEIGHT)
        if self._presenting:
            scale = round(1.4 * room * 13) / 13
        else:
            scale = 1.54 if room > 1.85 else 1.23 if room > 1.35 else 1.0 if room > 0.92 else 0.85
        theme.apply(self.preferences.theme, scale, self._presenting)

    def get_data(self) -> None:
        DownloadDialog(self, lambda path: self.files.open([path])).open()

    def save_animation(self) -> None:
        space = self.workspace
        if space.tab not in ("train", "lessons"):
            self.show_tab("train")
        subjects: dict[str, QWidget] = {tr("The whole window"): space, tr("All cards"): space.board}
        subjects |= {card.accessibleName(): card for card in space.cards() if card.isVisible()}
        AnimationDialog(self, self.session.controller, subjects, self.files.saver.announce).open()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(_is_for_control(self.focusWidget(), event))
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rescale.start()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        data = event.mimeData()
        if paths := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]:
            self.files.open(paths)
        elif data.hasUrls():
            self.session.failed.emit(tr("That is a link. Save the file first, and drop that here."))
        else:
            self.files.type_text(data.text())
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.files.before_losing_run(
                lambda: self.files.before_losing_kept(self._agree_to_close)
            )
        event.setAccepted(self._may_close)
        if self._may_close:
            if not self._presenting:
                self.preferences.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
            self.session.close()

    def _agree_to_close(self) -> None:
        self._may_close = True
        self.close()  # does nothing if it is closing already


def _is_for_control(focused: QWidget | None, event: QKeyEvent) -> bool:
    """Whether a plain key belongs to the control that the user has tabbed to."""
    if focused is None or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
        return False
    if event.key() == _Key.Key_Space:
        return isinstance(focused, QAbstractButton | QComboBox)
    if focused.property(widgets.OWNS_PLAIN_KEYS):
        return event.key() in (*_ARROWS, _Key.Key_Plus, _Key.Key_Equal, _Key.Key_Minus)
    return event.key() in _ARROWS and isinstance(
        focused, QAbstractSlider | QTabBar | QAbstractItemView
    )
