"""What the window has to tell the user."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine.base.errors import UserError
from engine.base.i18n import tr


class Notices(QObject):
    """Carries messages to the banner, from parts that outlive it."""

    notified = Signal(str)
    failed = Signal(str)

    def say(self, text: str) -> None:
        self.notified.emit(text)

    def complain(self, problem: UserError | str) -> None:
        self.failed.emit(str(problem))

    def announce_saved(self, *paths: Path, more: str = "") -> None:
        saved = tr("Saved {names}.").format(names=", ".join(map(str, paths)))
        self.say(f"{saved} {more}".strip())
