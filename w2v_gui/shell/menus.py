"""The menus. Everything that the window does is here, most of it with a key."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from engine.base.errors import UserError
from engine.base.i18n import LANGUAGES, tr
from engine.text.examples import EXAMPLES
from w2v_gui.dialogs import help
from w2v_gui.shell import desktop
from w2v_gui.shell.workspace import Workspace
from w2v_gui.state.view import TABS

_CARD_KEYS = 9


class Menus(QMenuBar):
    """`named` finds an action by its text."""

    def __init__(self, space: Workspace) -> None:
        super().__init__()
        self._space = space
        self._services = space.services
        self.named: dict[str, QAction] = {}
        self.setAccessibleName(tr("Menu"))
        self._file_menu(self.addMenu(tr("&File")))
        self._run_menu(self.addMenu(tr("&Run")))
        self._view_menu(self.addMenu(tr("&View")))
        self._tools_menu(self.addMenu(tr("&Tools")))
        self._help_menu(self.addMenu(tr("&Help")))

    def _add(self, menu: QMenu, text: str, act: Callable[[], object], *keys: str) -> QAction:
        action = self.named[text] = menu.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: act())
        self._space.addAction(action)  # so that its key works while the menu is hidden
        return action

    def _file_menu(self, menu: QMenu) -> None:
        space = self._space
        files = self._services.opener
        saver = self._services.saver
        add = partial(self._add, menu)
        add(tr("Open…"), files.choose_files, "Ctrl+O")
        add(tr("Open a folder…"), files.choose_folder, "Ctrl+Shift+O")
        self.recent = menu.addMenu(tr("Recent"))
        self.recent.aboutToShow.connect(self._list_recent)
        examples = menu.addMenu(tr("Examples"))
        for name, example in EXAMPLES.items():
            self._add(examples, tr(example.title), partial(files.start_example, name))
        add(tr("Type or paste…"), files.type_text, "Ctrl+N")
        add(tr("Get data…"), space.get_data)
        menu.addSeparator()
        add(tr("Save the run…"), saver.save_run, "Ctrl+S")
        add(tr("Export vectors…"), saver.export_vectors, "Ctrl+E")
        add(tr("Copy methods"), space.copy_methods, "Ctrl+M")
        add(
            tr("Save a picture of the window…"),
            lambda: saver.save_picture(space.window()),
            "Ctrl+P",
        )
        add(tr("Save an animation…"), space.save_animation, "Ctrl+Shift+P")
        menu.addSeparator()
        self._recovery_menu(menu.addMenu(tr("Recovery")))
        add(tr("Quit"), lambda: space.window().close(), "Ctrl+Q")

    def _recovery_menu(self, menu: QMenu) -> None:
        recovery = self._services.recovery
        preferences = self._services.appearance.preferences
        switch = self._add(
            menu, tr("Keep copies of unsaved work"), lambda: recovery.switch(switch.isChecked())
        )
        switch.setCheckable(True)
        switch.setChecked(preferences.recovery)
        self._add(menu, tr("Recover unsaved work…"), recovery.offer)
        self._add(menu, tr("Clear the copies"), recovery.clear)

    def _list_recent(self) -> None:
        self.recent.clear()
        for names in self._services.appearance.preferences.recent:
            text = names[0].replace("&", "&&") + (f" +{len(names) - 1}" if len(names) > 1 else "")
            opener = partial(self._services.opener.open_files, [Path(name) for name in names])
            self.recent.addAction(text).triggered.connect(lambda _=False, opener=opener: opener())
        if self.recent.isEmpty():
            self.recent.addAction(tr("Nothing yet")).setEnabled(False)

    def _run_menu(self, menu: QMenu) -> None:
        space = self._space
        controller = self._services.session.controller
        add = partial(self._add, menu)
        # A clicker sends Page Down and Page Up, and B or a full stop for its blank button.
        add(tr("Play or pause"), space.transport.toggle, "Space", "B", ".")
        add(tr("Step"), controller.step, "Right")
        add(tr("Back"), lambda: controller.step(False), "Left")
        add(tr("Next stage or page"), space.forward, "PgDown", "]")
        add(tr("Previous stage or page"), space.backward, "PgUp", "[")
        add(tr("Restart"), lambda: controller.seek(0), "Home")
        add(tr("Faster"), partial(space.transport.change_speed, 1), "+", "=")
        add(tr("Slower"), partial(space.transport.change_speed, -1), "-")
        menu.addSeparator()
        add(tr("Pin the word"), space.nearest.pin_word, "Ctrl+K")
        add(tr("Go to the word’s next step"), space.nearest.jump_to_word, "Ctrl+J")
        add(tr("Train on…"), space.train_on, "Ctrl+T")
        add(tr("Keep this run for comparison"), self._keep, "Ctrl+D")

    def _keep(self) -> None:
        self._services.prompt.keep_run()
        self._space.show_tab("compare")
        self._space.compare.pages.turn_to("runs")

    def _view_menu(self, menu: QMenu) -> None:
        looks = self._services.appearance
        space = self._space
        add = partial(self._add, menu)
        for index, name in enumerate(TABS):
            add(space.tabs.tabText(index), partial(space.show_tab, name), f"Ctrl+{index + 1}")
        add(tr("Find a word"), space.find_word, "Ctrl+F")
        add(tr("Show this word in the text"), space.show_word_in_text, "Ctrl+L")
        menu.addSeparator()
        cards = menu.addMenu(tr("Enlarge a card"))
        for index in range(_CARD_KEYS):
            self._add(cards, str(index + 1), partial(space.enlarge, index), str(index + 1))
        cards.aboutToShow.connect(partial(self._name_cards, cards))
        add(tr("Present"), looks.toggle_presenting, "F5", "F11", "Shift+F5")
        add(tr("Back to the whole window"), space.escape, "Esc")
        menu.addSeparator()
        system = {"system": tr("As the system")}
        themes = system | {"light": tr("Light"), "dark": tr("Dark")}
        preferences = looks.preferences
        self._choices(menu.addMenu(tr("Theme")), themes, preferences.theme, looks.set_theme)
        languages = menu.addMenu("Language / 语言")
        self._choices(languages, system | LANGUAGES, preferences.language, looks.set_language)

    def _name_cards(self, menu: QMenu) -> None:
        for action, card in zip(
            menu.actions(), [*self._space.cards(), *[None] * _CARD_KEYS], strict=False
        ):
            action.setText(card.accessibleName() if card else "—")

    def _choices(
        self, menu: QMenu, options: Mapping[str, str], current: str, choose: Callable[[str], None]
    ) -> None:
        group = QActionGroup(menu)
        for value, text in options.items():
            action = group.addAction(self._add(menu, text, partial(choose, value)))
            action.setCheckable(True)
            action.setChecked(value == current)

    def _tools_menu(self, menu: QMenu) -> None:
        add = partial(self._add, menu)
        add(tr("Gradient check…"), self._space.check_gradient, "Ctrl+G")
        add(tr("Check my code…"), self._space.check_code)
        add(tr("Open a lesson file…"), self._open_lesson)
        menu.addSeparator()
        add(tr("Make a worksheet…"), self._space.make_worksheet)
        add(tr("Capture as a lesson page…"), self._space.capture_page)
        menu.addSeparator()
        add(tr("Add to the desktop’s menu"), self._add_to_desktop)

    def _add_to_desktop(self) -> None:
        try:
            self._services.session.announce(desktop.add_to_menu())
        except UserError as error:
            self._services.session.complain(error)

    def _help_menu(self, menu: QMenu) -> None:
        def page(title: str, text: Callable[[], str], *keys: str) -> None:
            self._add(
                menu, title, lambda: help.HelpDialog(self._space, title, text()).show(), *keys
            )

        page(tr("Guide"), partial(help.manual, "guide"), "F1")
        page(tr("Keys"), lambda: help.keys(self.named.values()))
        page(tr("Symbols"), partial(help.manual, "symbols"))
        page(tr("Version"), help.about)

    def _open_lesson(self) -> None:
        self._space.show_tab("lessons")
        self._space.lessons.open_file()
