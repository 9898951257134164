"""This step: its formulas with the numbers put in."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QMenu, QToolButton

from engine.i18n import tr
from engine.watch import worksheet
from engine.watch.formulas import STAGE_NAMES
from engine.watch.frame import Frame
from engine.watch.step import Stage
from w2v_gui import widgets
from w2v_gui.controller import Controller
from w2v_gui.theme import theme
from w2v_gui.views.brush import RIGHT, Brush
from w2v_gui.views.canvas import FrameCanvas, reached
from w2v_gui.views.card import FrameCard
from w2v_gui.views.typeset import draw_formula, typesetter
from w2v_gui.views.working import Working


class StepCard(FrameCard):
    check_asked = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("This step"), controller)
        self.canvas, self.working = Stages(tr("This step"), controller), Working(controller)
        self._scroller = widgets.scrolling(self.working)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scroller.setAccessibleName(self.working.accessibleName())
        self._scroller.hide()
        both = widgets.row(self.canvas, self._scroller, spacing=18)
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
        self.check = widgets.tool(tr("Check"), check, self.check_asked.emit)
        self.add_tool(self.check)

    def _menu(self, text: str, name: str) -> QToolButton:
        tool = widgets.tool(text, name)
        tool.setMenu(QMenu(tool))
        tool.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.add_tool(tool)
        return tool

    def _list_pairs(self) -> None:
        menu, frame = self.pairs.menu(), self.controller.frame
        menu.clear()
        menu.addAction(tr("The sum over the window"), lambda: self.controller.look(pair=None))
        for pair, row in enumerate(frame.window.outside.tolist() if frame else []):
            word = frame.corpus.words[row].replace("&", "&&") if frame else ""
            menu.addAction(word, lambda pair=pair: self.controller.look(pair=pair))

    def _copy(self, latex: bool) -> None:
        if frame := self.controller.frame:
            write = worksheet.as_latex if latex else worksheet.as_text
            QGuiApplication.clipboard().setText(write(frame.share, frame.corpus.words))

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
        self.working.zoom = 0.85 if theme.presenting else 1.2

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        words, share = frame.corpus.words, frame.share
        if frame.finished:
            caption = tr("Finished: the last window again, with α = 0")
        elif share is frame.step:
            caption = tr("Step {step:,}, centre “{centre}”. Click a line to unfold it.")
        else:
            caption = tr("Step {step:,}: only the pair “{centre}”, “{outside}”")
        names = {"centre": words[share.centre], "outside": words[share.rows[0]]}
        self.caption.set_text(caption.format(step=frame.steps + 1, **names))
        self.pairs.setText(tr("Sum ▾") if share is frame.step else tr("One pair ▾"))
        self.canvas.unfolded = self.working.stage if self.enlarged else None
        self.canvas.update()
        self.working.update()


class Stages(FrameCanvas):
    """A line for each stage: its name, its formula and what it comes to."""

    def __init__(self, name: str, controller: Controller) -> None:
        super().__init__(name, controller)
        self.unfolded: Stage | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            following = Stage(0 if self.unfolded is None else (self.unfolded + 1) % len(Stage))
            self.clicked.emit(following)
        else:
            super().keyPressEvent(event)

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        step, em, c, width = frame.share, brush.em, brush.colours, self.width()
        pitch = min(self.height() / len(Stage), 5 * em)
        stacked = pitch > 3.3 * em  # tall enough to put the numbers under the formula
        names = max(brush.width(tr(name), 0.92) for name in STAGE_NAMES.values()) + 1.1 * em
        for part, formula in worksheet.formulas(step).items():
            top = part * pitch
            if part is (self.unfolded if stage is None else stage):
                brush.box(QRectF(0, top, width, pitch), c.hover if stage is None else c.lit)
            y, known = top + pitch / 2, reached(stage, part)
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
                places = 2 if abs(step.v[0]) > 0.05 or frame.settings.dim <= 4 else 3
                tiny = part is Stage.PREDICT and step.predicted[step.as_outside > 0].min() < 0.01
                if stacked or tiny:
                    places = 3
                count = max(1, int((room / em - 1.5) / (0.6 * (places + 3.6))))
                text = worksheet.outcome(step, part, count, places)
                if stacked:
                    brush.text(names, y + 0.9 * em, text, c.text, 0.95, room=room)
                else:
                    brush.text(width - 0.4 * em, y, text, c.text, 0.95, RIGHT, room=room)
            brush.region(0, top, width, pitch, part)
