"""Has the kernels compiled in the background, at the first launch after they have changed."""

from subprocess import Popen

from PySide6.QtCore import QObject, QSettings, QTimer

from engine.training import warm_up

_KEY = "compiled kernels"
_MILLISECONDS = 500  # before it begins, so that the first frame is not held up, and between looks


class BackgroundCompiler(QTimer):
    """Starts the compiler's process, and records in `store` when that has succeeded."""

    def __init__(self, parent: QObject, store: QSettings) -> None:
        super().__init__(parent, interval=_MILLISECONDS)
        self._store = store
        self._process: Popen[bytes] | None = None
        self.timeout.connect(self._look)
        self.start()

    def _look(self) -> None:
        if self._process is None:
            if self._store.value(_KEY) == warm_up.stamp():
                self.stop()
            else:
                self._process = warm_up.start()
        elif (status := self._process.poll()) is not None:
            self.stop()
            if status == 0:
                self._store.setValue(_KEY, warm_up.stamp())

    def end(self) -> None:
        """Kernels that are finished stay in the cache, and the next launch does the rest."""
        self.stop()
        if self._process:
            self._process.kill()
            self._process.wait()
