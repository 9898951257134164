"""The line at the foot of the window, and the banner for what needs reading."""

import time
from collections import deque
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from engine import advice
from engine.i18n import tr
from engine.watch.frame import Frame
from w2v_gui import widgets
from w2v_gui.jobs import Jobs
from w2v_gui.session import Session
from w2v_gui.views.card import Line


class JobBar(QWidget):
    """Shows the slow job, if there is one, and lets the user cancel it."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._key = jobs, ""
        self.label, self.bar = widgets.label(role="muted"), QProgressBar(textVisible=False)
        self.bar.setAccessibleName(tr("Progress"))
        self.bar.setFixedSize(140, 12)
        self.cancel = widgets.tool(tr("Cancel"), tr("Cancel"), lambda: jobs.cancel(self._key))
        self.setLayout(widgets.row(self.label, self.bar, self.cancel))
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show)
        jobs.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        slow = [key for key in self._jobs.slow() if self._jobs.running[key].label]
        self.setVisible(bool(slow))
        if not self._jobs.running:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        if slow:
            self._key, job = slow[-1], self._jobs.running[slow[-1]]
            self.label.setText(job.label)
            self.bar.setMaximum(0 if job.fraction is None else 1000)
            self.bar.setValue(round(1000 * (job.fraction or 0)))


class StatusLine(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._controller = session.controller
        self.line, self.jobs = Line(" "), JobBar(session.jobs)
        self.line.on_page = True
        self.setLayout(widgets.row(self.line, self.jobs))
        self._recent: deque[tuple[float, int]] = deque(maxlen=8)  # times and cursors
        self._description = ""
        self._controller.shown.connect(self._show)
        self._show()

    def describe(self, description: str) -> None:
        """Show this in place of the run, or the run again if it is empty."""
        if description != self._description:
            self._description = description
            self._show()

    def _show(self) -> None:
        controller, frame, now = self._controller, self._controller.frame, time.monotonic()
        if self._description or frame is None:
            self.line.set_text(self._description)
        elif controller.seeking is not None:
            text = tr("Training up to that moment: {share:.0%}. Pause stops here.")
            self.line.set_text(text.format(share=controller.seeking))
        elif not controller.playing or controller.stage is not None:
            self._recent.clear()
            self.line.set_text(_at_rest(frame))
        elif not self._recent or now - self._recent[-1][0] > 0.3:
            self._recent.append((now, frame.cursor))
            then, cursor = self._recent[0]
            if frame.cursor > cursor:
                self.line.set_text(_under_way(frame, (frame.cursor - cursor) / (now - then)))


def _at_rest(frame: Frame) -> str:
    text = advice.summary(frame.corpus, frame.settings)
    if frame.steps:
        cost = tr("{steps:,} steps in {seconds:,.1f} s.")
        text += "  " + cost.format(steps=frame.steps, seconds=frame.seconds)
    return text


def _under_way(frame: Frame, speed: float) -> str:
    minutes, seconds = divmod(round((frame.end - frame.cursor) / speed), 60)
    text = tr("{share:.0%} done · {speed:,.0f} words a second · {minutes:,}:{seconds:02} left")
    return text.format(
        share=frame.cursor / frame.end, speed=speed, minutes=minutes, seconds=seconds
    )


class Banner(QFrame):
    """One message, with perhaps something to do about it."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self._action: Callable[[], object] | None = None
        self.label = widgets.label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button = widgets.button(tr("Show"), self._act)
        layout = widgets.row(self.label, self.button, widgets.tool("✕", tr("Dismiss"), self.say))
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 3, 4, 3)
        self.setLayout(layout)
        self.hide()

    def say(
        self, text: str = "", offer: str = "", action: Callable[[], object] | None = None
    ) -> None:
        self._action = action
        self.label.setText(text)
        self.button.setText(offer or tr("Show"))
        self.button.setVisible(bool(action))
        self.setVisible(bool(text))

    def _act(self) -> None:
        action = self._action
        self.say()
        if action:
            action()
