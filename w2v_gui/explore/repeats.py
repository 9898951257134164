"""One click from a single seed's answers to the mean of several, with intervals."""

from PySide6.QtWidgets import QWidget

from engine.base.i18n import tr
from engine.models.settings import DECLARATIONS
from engine.training.history import RepeatPlan
from engine.training.repeats import must_resample, seconds_for_repeats
from w2v_gui.drawing.canvas import NOT_PICTURED
from w2v_gui.explore.model import ExploreModel
from w2v_gui.threads.repeating import REPEATING
from w2v_gui.widgets import controls

_USUAL = 5


class RepeatsBar(QWidget):
    """It is there for a trained run, and not for imported vectors."""

    def __init__(self, model: ExploreModel) -> None:
        super().__init__()
        self._model = model
        self._count = _USUAL
        self.train = controls.button(" ", self._train)
        self.resample = controls.switch(
            tr(DECLARATIONS["resample"].label), tr(DECLARATIONS["resample"].help)
        )
        self.resample.clicked.connect(self._refresh)
        self.drop = controls.button(tr("One seed"), self._drop, tr("Forget the other repeats"))
        self.setLayout(controls.row(self.train, self.resample, controls.STRETCH, self.drop))
        self.setProperty(NOT_PICTURED, True)
        model.changed.connect(self._follow)
        model.session.jobs.changed.connect(self._refresh)

    def _train(self) -> None:
        self._model.session.repeating.train(RepeatPlan(self._count, self.resample.isChecked()))

    def _drop(self) -> None:
        self._model.session.repeating.train(RepeatPlan())

    def _follow(self) -> None:
        if run := self._model.run:
            forced = must_resample(run.settings)
            self.resample.setEnabled(not forced)
            if forced or run.repeats or run.settings.resample:
                self.resample.setChecked(forced or (run.repeats or run.settings).resample)
        self._refresh()

    def _refresh(self) -> None:
        run = None if self._model.session.study.opened else self._model.run
        self.setVisible(bool(run and run.now.steps))
        if run is None:
            return
        had = run.repeat_plan.count
        drawn = run.repeat_plan.resample
        wanted = run.wanted_repeats.count if run.wanted_repeats.count > 1 else _USUAL
        if had == 1 or drawn != self.resample.isChecked():
            self._count = max(had, wanted)
            new = max(had, wanted) - 1
            text = tr("Is it chance? Train {count} more (about {seconds:,.0f} s)")
        else:
            self._count = min(had + _USUAL, int(DECLARATIONS["repeats"].limits[1]))
            new = self._count - had
            text = tr("Train {count} more (about {seconds:,.0f} s)")
        self.train.setText(text.format(count=new, seconds=max(1, seconds_for_repeats(run, new))))
        self.train.setEnabled(new > 0 and REPEATING not in self._model.session.jobs.running)
        self.drop.setVisible(had > 1)
