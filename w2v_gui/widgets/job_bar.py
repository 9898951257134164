"""The progress of a slow job."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from engine.base.i18n import tr
from w2v_gui.threads.jobs import Jobs
from w2v_gui.widgets import controls


class JobBar(QWidget):
    """Shows the slow job, if there is one, and lets the user cancel it."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.label = controls.label(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(tr("Progress"))
        self.bar.setFixedSize(140, 12)
        self.cancel = controls.tool(
            tr("Cancel"), tr("Cancel"), lambda: jobs.cancel(*jobs.slow()[-1:])
        )
        self.setLayout(controls.row(self.label, self.bar, self.cancel))
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show)
        jobs.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        slow = self._jobs.slow()
        self.setVisible(bool(slow))
        if not self._jobs.running:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        if slow:
            job = self._jobs.running[slow[-1]]
            self.label.setText(tr(slow[-1].label))
            self.bar.setMaximum(0 if job.fraction is None else 1000)
            self.bar.setValue(round(1000 * (job.fraction or 0)))
