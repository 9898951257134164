"""The progress of a slow job."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from engine.base.i18n import tr
from w2v_gui.threads.jobs import Jobs
from w2v_gui.widgets import controls

_BAR_STEPS = 1000


class JobBar(QWidget):
    """A progress bar for the latest slow job, if there is one, with a button to cancel it."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.label = controls.label(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(tr("Progress"))
        self.bar.setFixedSize(140, 12)
        self.cancel = controls.tool(tr("Cancel"), tr("Cancel"), self._cancel_latest)
        self.setLayout(controls.row(self.label, self.bar, self.cancel))
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show)
        jobs.changed.connect(self._show)
        self._show()

    def _cancel_latest(self) -> None:
        if slow := self._jobs.slow():
            self._jobs.cancel(slow[-1])

    def _show(self) -> None:
        slow = self._jobs.slow()
        self.setVisible(bool(slow))
        if not self._jobs.running:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        if slow:
            task = slow[-1]
            fraction = self._jobs.running[task].fraction
            self.label.setText(tr(task.label))
            # With a maximum of 0, the bar only shows that something is going on.
            self.bar.setMaximum(0 if fraction is None else _BAR_STEPS)
            self.bar.setValue(round(_BAR_STEPS * (fraction or 0)))
