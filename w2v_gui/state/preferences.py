"""What the window remembers between launches."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field

from PySide6.QtCore import QSettings

_MOST_RECENT = 8


@dataclass
class Preferences:
    """Each is stored as JSON under its own name."""

    language: str = "system"
    theme: str = "system"
    all_cards: bool = False  # on the Train tab, in place of the overview
    geometry: str = ""  # Qt's own record, in base 64
    sizes: dict[str, list[int]] = field(default_factory=dict)  # of the cards
    recent: list[list[str]] = field(default_factory=list)  # files that were opened together
    lessons: list[str] = field(default_factory=list)  # files that have joined the list of lessons
    student: str = ""  # the name that was last handed in under
    student_id: str = ""
    recovery: bool = True  # whether unsaved work is kept for after a crash

    @classmethod
    def load(cls, store: QSettings) -> "Preferences":
        loaded = cls()
        for name, default in asdict(loaded).items():
            with suppress(TypeError, ValueError):
                if type(value := json.loads(str(store.value(name)))) is type(default):
                    setattr(loaded, name, value)
        return loaded

    def save(self, store: QSettings, since: "Preferences | None" = None) -> None:
        """Only what has changed `since`, so that one window does not undo another's choices."""
        for name, value in asdict(self).items():
            if since is None or value != getattr(since, name):
                store.setValue(name, json.dumps(value))
        store.sync()

    def remember(self, paths: list[str]) -> None:
        self.recent = [paths, *(old for old in self.recent if old != paths)][:_MOST_RECENT]


def carry_over(others: Iterable[QSettings], store: QSettings) -> None:
    """Move what other stores hold into this one. Its own values win, and mappings are merged."""
    for other in others:
        other.setFallbacksEnabled(False)
        for key in other.allKeys():
            store.setValue(key, _merged(other.value(key), store.value(key)))
        if other.allKeys():
            store.sync()
            if store.status() == QSettings.Status.NoError:
                other.clear()


def _merged(theirs: object, ours: object) -> object:
    with suppress(TypeError, ValueError):
        return json.dumps({**json.loads(str(theirs)), **json.loads(str(ours))})
    return theirs if ours is None else ours
