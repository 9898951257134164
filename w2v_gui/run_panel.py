"""The choice of text and settings. A change never touches a run that has begun until confirmed."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QSizePolicy

from engine.errors import UserError
from engine.examples import EXAMPLES
from engine.i18n import tr
from engine.settings import DECLARATIONS, Settings
from w2v_gui import widgets
from w2v_gui.session import Session
from w2v_gui.settings_form import SettingsForm
from w2v_gui.views.card import Card

TYPE, OPEN, CURRENT = "type", "open", "current"  # in the list of texts, after the examples


class RunPanel(Card):
    text_asked = Signal(str)
    crowded = Signal(bool)
    discard_asked = Signal(object)  # with what to do if the user agrees

    def __init__(self, session: Session) -> None:
        super().__init__(tr("Run"), plain=True)
        self._session, self._controller = session, session.controller
        self._settings: Settings | None = None
        self.text = widgets.choice(tr("Text"), {}, self._choose_text)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.basic = SettingsForm([name for name, d in DECLARATIONS.items() if d.basic])
        self.further = SettingsForm([name for name, d in DECLARATIONS.items() if not d.basic])
        self.further.hide()
        self.more = widgets.button(tr("More settings"), self._fold)
        self.more.setCheckable(True)
        self.meaning = widgets.Note()
        for form in (self.basic, self.further):
            form.edited.connect(self._edited)
            form.explained.connect(self.meaning.say)
        parts = self.text, self.basic, self.more, self.further, self.meaning, widgets.STRETCH
        self.add(widgets.scrolling(widgets.holder(widgets.column(*parts, spacing=5))), 1)

        self.warning = widgets.label(wrap=True)
        self.again = widgets.button(tr("Start again"), lambda: self._apply(fork=False), role="main")
        self.fork = widgets.button(
            tr("Fork here"),
            lambda: self._apply(fork=True),
            tr("Use the new settings from this step on"),
        )
        self.undo = widgets.button(tr("Undo"), self._reset)
        self.pending = QFrame()
        self.pending.setProperty("role", "notice")
        layout = widgets.column(
            self.warning, self.again, widgets.row(self.fork, self.undo), spacing=4
        )
        layout.setContentsMargins(6, 4, 6, 6)
        self.pending.setLayout(layout)
        self.add(self.pending)
        session.change_refused.connect(self._refuse)
        self._controller.adopted.connect(self._reset)
        self._controller.shown.connect(self._follow)
        self._reset()

    def keep_negatives_outside(self, outside: bool) -> None:
        self.further.fields["negatives_outside"].setChecked(outside)
        self._edited()

    def carry_on_from(self, old: "RunPanel") -> None:
        self.basic.show_values(old.basic.values())
        self.further.show_values(old.further.values())
        if not old.pending.isHidden():
            self._edited()

    def _offer_decision(self, offered: bool) -> None:
        self.pending.setVisible(offered)
        self.crowded.emit(offered)

    def _fold(self) -> None:
        self.further.setVisible(self.more.isChecked())

    def _choose_text(self) -> None:
        chosen = self.text.currentData()
        self._list_texts()  # until the new one has really opened
        if chosen != CURRENT:
            self.text_asked.emit(chosen)

    def _list_texts(self) -> None:
        source = self._session.run.source if self._session.run else None
        texts = {name: tr(example.title) for name, example in EXAMPLES.items()}
        if source and not source.example:
            texts[CURRENT] = source.title
        self.text.clear()
        for key, title in (texts | {TYPE: tr("Type or paste…"), OPEN: tr("Open a file…")}).items():
            self.text.addItem(title, key)
        widgets.select(self.text, source and (source.example or CURRENT))

    def _follow(self) -> None:
        """Another stretch of the run may have other settings."""
        frame = self._controller.frame
        if frame and frame.settings is not self._settings and self.pending.isHidden():
            self._reset()

    def _reset(self) -> None:
        self._offer_decision(False)
        self.problem.say()
        self._list_texts()
        if frame := self._controller.frame:
            self._settings = frame.settings
            for form in (self.basic, self.further):
                form.show_values(vars(frame.settings))
            self.further.offer_negatives(not frame.settings.softmax)

    def _wanted(self) -> Settings:
        return Settings(**self.basic.values(), **self.further.values())

    def _edited(self) -> None:
        frame = self._controller.frame
        if frame is None:
            return
        try:
            wanted = self._wanted()
        except UserError as error:
            self._refuse(error)
            return
        self.further.offer_negatives(not wanted.softmax)
        self.problem.say()
        changed = wanted.differences(frame.settings)
        if not changed:
            self._session.jobs.cancel("start")
            self._offer_decision(False)
        elif frame.furthest == 0:
            self._session.change(wanted, fork=False)
        else:
            if self._session.can_keep_unasked:
                self.warning.setText(tr("Not applied yet. This run will be kept in Compare."))
            else:
                self.warning.setText(tr("Not applied yet. The new run will replace this one."))
            self.again.setEnabled(True)
            self.fork.setEnabled(not any(DECLARATIONS[name].fixed for name in changed))
            self._offer_decision(True)

    def _refuse(self, why: object) -> None:
        self.problem.say(why)
        self.warning.setText(tr("The run is unchanged."))
        self.again.setEnabled(False)
        self.fork.setEnabled(False)
        self._offer_decision(True)

    def _apply(self, fork: bool) -> None:
        session, wanted = self._session, self._wanted()

        def change() -> None:
            session.change(wanted, fork, then=session.controller.play)

        if session.can_keep_unasked:
            session.keep(chosen=False)
            change()
        else:
            self.discard_asked.emit(change)
