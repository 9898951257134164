"""This step's gradient by calculus, beside finite differences."""

from PySide6.QtWidgets import QWidget

from engine.i18n import tr
from engine.watch.frame import Observer
from engine.watch.step import Slope, check_gradient
from w2v_gui import widgets
from w2v_gui.controller import Controller
from w2v_gui.dialogs.base import Dialog
from w2v_gui.views.table import Table


class GradientDialog(Dialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, tr("Gradient check"), 48, 34)
        self.cancel.setText(tr("Close"))
        how = tr("Each number of θ is nudged by ±h, with h = 0.00001, giving (J₊ − J₋) / 2h.")
        self.table, self.verdict = Table(tr("Gradient check"), ".8g"), widgets.Note("heading")
        self.add(widgets.label(how, wrap=True))
        self.add(self.table, 1)
        self.add(self.verdict)
        controller.pause()
        slopes = controller.inspect(_slopes)
        self.jobs.start(
            "check", tr("Checking"), lambda _: slopes.result(), self._show, self.problem.say
        )

    def _show(self, slopes: list[tuple[str, Slope]]) -> None:
        rows = [
            [f"{s.matrix}[{word}][{s.column + 1}]", s.analytic, s.numeric] for word, s in slopes
        ]
        self.table.fill([tr("Number of θ"), tr("By calculus"), tr("By nudging")], rows)
        largest = max(slope.difference for _, slope in slopes)
        self.verdict.say(tr("The largest difference is {size:.1e}.").format(size=largest))


def _slopes(observer: Observer) -> list[tuple[str, Slope]]:
    trainer = observer.trainer
    slopes = check_gradient(trainer.V, trainer.U, observer.window())
    return [(trainer.corpus.words[slope.row], slope) for slope in slopes]
