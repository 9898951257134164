"""What the window does about a fault of its own: it stays, and offers a report."""

import platform
import sys
import threading
import traceback
from contextlib import suppress
from importlib import metadata
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.release import VERSION
from w2v_gui.dialogs.base import Dialog
from w2v_gui.widgets import controls

_LIBRARIES = "numpy", "numba", "scipy", "PySide6-Essentials", "pyqtgraph"


def report_on(error: BaseException) -> str:
    """Only names from code. An error's message may quote the text, and a path names its owner."""
    lines = [f"w2v-gui {VERSION}", f"Python {platform.python_version()}", platform.platform()]
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            lines.append(f"{name} {metadata.version(name)}")
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    for each in chain:
        lines += ["", type(each).__name__]
        for frame, line in list(traceback.walk_tb(each.__traceback__))[-20:]:
            lines.append(f"  {frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}")
    return "\n".join(lines)


class CrashReporter(QObject):
    """Each fault is shown once, since one in painting comes back with every frame."""

    refused = Signal(str)  # with a user's error that nothing else caught
    _happened = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._seen = set[str]()
        self._happened.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def watch(self) -> None:
        sys.excepthook = self._note
        threading.excepthook = lambda its: sys.excepthook(
            its.exc_type, its.exc_value or its.exc_type(), its.exc_traceback
        )

    def _note(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, UserError):
            self.refused.emit(str(error))
        elif (report := report_on(error.with_traceback(trace))) not in self._seen:
            self._seen.add(report)
            sys.__excepthook__(kind, error, trace)
            self._happened.emit(report)

    def _show(self, report: str) -> None:
        if not any(each.isVisible() for each in self._window.findChildren(CrashDialog)):
            CrashDialog(self._window, report).show()


class CrashDialog(Dialog):
    """It shows the whole report, so that the user can see what they would send."""

    def __init__(self, parent: QWidget, report: str) -> None:
        super().__init__(parent, tr("Something went wrong"), 44, 26)
        text = tr(
            "This is a fault in w2v-gui. Your run is still open, and can be saved. The report "
            "below helps to mend it, and holds none of your text or file names."
        )
        page = controls.reader(tr("Report"))
        page.setPlainText(report)
        self.add(controls.label(text, wrap=True))
        self.add(page, 1)
        self.cancel.setText(tr("Close"))
        self.offer_and_close(
            tr("Copy the report"), lambda: QGuiApplication.clipboard().setText(report)
        )
