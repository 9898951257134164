"""Slow work, off the GUI thread, with progress and cancel."""

import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from engine.errors import OUT_OF_MEMORY, Cancelled, UserError
from engine.i18n import tr
from engine.progress import Progress

SHOWN_AFTER = 0.5  # seconds


@dataclass(eq=False)
class Job:
    label: str
    done: Callable[[Any], None]
    failed: Callable[[UserError], None]
    began: float = field(default_factory=time.monotonic)
    fraction: float | None = None  # None until the work first reports
    cancelled: bool = False

    def report(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.fraction = fraction or self.fraction


class Jobs(QObject):
    """One job to a key: a new one cancels the old. Its callbacks run on the GUI thread."""

    changed = Signal()
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: dict[str, Job] = {}
        self._threads: list[threading.Thread] = []
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        key: str,
        label: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], None],
        failed: Callable[[UserError], None],
    ) -> None:
        self.cancel(key)
        job = self.running[key] = Job(label, done, failed)
        thread = threading.Thread(target=self._run, args=(job, work), name=key, daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()
        self.changed.emit()

    def cancel(self, key: str) -> None:
        if job := self.running.pop(key, None):
            job.cancelled = True
            self.changed.emit()

    def slow(self) -> list[str]:
        """The keys of the jobs that have run for long enough to be shown."""
        now = time.monotonic()
        return [key for key, job in self.running.items() if now - job.began > SHOWN_AFTER]

    def close(self, patience: float = 2.0) -> None:
        """Cancel everything. Compiling cannot be interrupted, so it is not waited for long."""
        for key in list(self.running):
            self.cancel(key)
        deadline = time.monotonic() + patience
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _run(self, job: Job, work: Callable[[Progress], Any]) -> None:
        result = error = None
        try:
            result = work(job.report)
        except Cancelled:
            return
        except UserError as raised:
            error = raised
        except MemoryError:
            error = UserError(tr(OUT_OF_MEMORY))
        except Exception as raised:  # a fault of ours
            sys.excepthook(*sys.exc_info())
            error = UserError(tr("This went wrong unexpectedly: {error!r}").format(error=raised))
        if not job.cancelled:
            self._ended.emit(job, result, error)

    def _deliver(self, job: Job, result: object, error: UserError | None) -> None:
        if job.cancelled:
            return
        self.running = {key: other for key, other in self.running.items() if other is not job}
        if error:
            job.failed(error)
        else:
            job.done(result)
        self.changed.emit()
