"""This step: its formulas with the numbers put in."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QMenu, QToolButton

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.watch.frame import Frame
from engine.watch.sheets.base import Worksheet, as_latex, as_text
from engine.watch.stages import STAGE_NAMES, Stage
from engine.watch.step import SHARE, STEP, WINDOW
from w2v_gui.dialogs.gradient import GradientDialog
from w2v_gui.drawing.brush import RIGHT, Brush
from w2v_gui.drawing.canvas import OWNS_PLAIN_KEYS
from w2v_gui.drawing.theme import theme
from w2v_gui.drawing.typeset import draw_formula, typesetter
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown, reached
from w2v_gui.train.working import WorkingView
from w2v_gui.widgets import controls

_NUMBER_SIZE = 0.95


class StepCard(FrameCard):
    """A line for each stage. Enlarged, it unfolds one of them."""

    key = "step"
    heading = mark("This step")
    place = (2, 0)
    breadth = 47
    shown = Shown.AT_DESK | Shown.PRESENTING_STAGES
    applies_to = Trait.WORKSHEET
    needs = WINDOW, STEP, SHARE

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = StageLines(self)
        self.working = WorkingView(self)
        self._scroller = controls.scrolling(self.working)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scroller.setAccessibleName(self.working.accessibleName())
        self._scroller.hide()
        both = controls.row(self.canvas, self._scroller, spacing=18)
        both.setStretch(0, 2)
        both.setStretch(1, 3)
        self.add(both, 1)
        self.canvas.clicked.connect(self._unfold)
        typesetter.ready.connect(self.refresh, Qt.ConnectionType.QueuedConnection)

        self.pairs = self._menu(tr("Sum ▾"), tr("Show one outside word, or the sum of them"))
        self.pairs.menu().aboutToShow.connect(self._list_pairs)
        self.copy = self._menu(tr("Copy ▾"), tr("Copy the whole step, with its numbers"))
        self.copy.menu().addAction(tr("Copy as text"), lambda: self._copy(latex=False))
        self.copy.menu().addAction(tr("Copy as LaTeX"), lambda: self._copy(latex=True))
        check = tr("Check the gradient against finite differences")
        self.check = controls.tool(tr("Check"), check, self._check)
        self.add_tool(self.check)

    def _check(self) -> None:
        GradientDialog(self.window(), self.controller).open()

    def _menu(self, text: str, name: str) -> QToolButton:
        tool = controls.tool(text, name)
        tool.setMenu(QMenu(tool))
        tool.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.add_tool(tool)
        return tool

    def _list_pairs(self) -> None:
        menu = self.pairs.menu()
        frame = self.frame
        menu.clear()
        menu.addAction(tr("The sum over the window"), lambda: self.controller.look(pair=None))
        for pair, row in enumerate(frame[WINDOW].outside.tolist() if frame else []):
            word = frame.corpus.words[row].replace("&", "&&") if frame else ""
            menu.addAction(word, lambda pair=pair: self.controller.look(pair=pair))

    def _copy(self, latex: bool) -> None:
        if frame := self.frame:
            write = as_latex if latex else as_text
            QGuiApplication.clipboard().setText(write(frame[SHARE], frame.row_name))

    def _unfold(self, stage: object) -> None:
        if isinstance(stage, Stage):
            self.working.chosen = stage
            if self.controller.stage is not None:
                self.controller.set_stage(stage)
            if not self.enlarged:
                self.enlarge_asked.emit(self)
            self.refresh()

    def set_enlarged(self, enlarged: bool) -> None:
        self._scroller.setVisible(enlarged)
        super().set_enlarged(enlarged)
        if enlarged:
            self.canvas.setFocus()
        self.working.zoom = 0.85 if theme.presenting else 1.2

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        words = frame.corpus.words
        share = frame[SHARE]
        if frame.finished:
            caption = tr("Finished: the last window again, with α = 0")
        elif Trait.CELLS in frame.traits:
            caption = tr("Step {step:,}: the cell “{centre}”, “{outside}”")
        elif share is frame[STEP]:
            caption = tr("Step {step:,}, centre “{centre}”. Click a line to unfold it.")
        else:
            caption = tr("Step {step:,}: only the pair “{centre}”, “{outside}”")
        window = frame[WINDOW]
        pair = min(self.controller.focus.pair or 0, len(window.outside) - 1)
        names = {"centre": words[window.centre], "outside": words[window.outside[pair]]}
        self.caption.set_text(caption.format(step=frame.steps + 1, **names))
        self.pairs.setText(tr("Sum ▾") if share is frame[STEP] else tr("One pair ▾"))
        self.pairs.setVisible(not {Trait.MEAN, Trait.CELLS} & frame.traits)
        self.canvas.unfolded = self.working.stage if self.enlarged else None
        self.canvas.update()
        self.working.update()


class StageLines(FrameCanvas):
    """A line for each stage: its name, its formula and what it comes to."""

    def __init__(self, card: FrameCard) -> None:
        super().__init__(card)
        self.unfolded: Stage | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty(OWNS_PLAIN_KEYS, False)  # Up and Down go through it, and Right still steps

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self._key_region():
            following = Stage(0 if self.unfolded is None else (self.unfolded + 1) % len(Stage))
            self.clicked.emit(following)
        else:
            super().keyPressEvent(event)

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        sheet = Worksheet.of(frame[SHARE])
        em = brush.em
        c = brush.colours
        width = self.width()
        pitch = min(self.height() / len(Stage), 5 * em)
        stacked = pitch > 3.3 * em  # tall enough to put the numbers under the formula
        names = max(brush.width(tr(name), 0.92) for name in STAGE_NAMES.values()) + 1.1 * em
        for part, formula in sheet.formulas.items():
            top = part * pitch
            if part is (self.unfolded if stage is None else stage):
                brush.box(QRectF(0, top, width, pitch), c.hover if stage is None else c.lit)
            y = top + pitch / 2
            known = reached(stage, part)
            brush.text(
                0.4 * em, y, tr(STAGE_NAMES[part]), c.text if part is stage else c.muted, 0.92
            )
            room = width - names - 0.4 * em
            above = y - 0.7 * em * stacked
            ink = None if known else c.faint
            size = min(1.25, pitch / em / 1.3)
            most = room if stacked else room - (3.8 if part is Stage.LOSS else 6.5) * em
            used = draw_formula(brush, names, above, formula.latex, size, most, ink)
            if used is None:
                used = brush.text(names, above, formula.text, ink or c.text, room=most)
            if known:
                room -= 0 if stacked else used + 0.6 * em
                places = 3 if stacked else sheet.places(part)
                each = brush.width(f"−0.{'0' * places}, ", _NUMBER_SIZE)
                count = max(1, int((room - brush.width("[…]", _NUMBER_SIZE)) / each))
                text = sheet.outcome(part, count, places)
                if stacked:
                    brush.text(names, y + 0.9 * em, text, c.text, _NUMBER_SIZE, room=room)
                else:
                    brush.text(width - 0.4 * em, y, text, c.text, _NUMBER_SIZE, RIGHT, room=room)
            brush.region(0, top, width, pitch, part)
