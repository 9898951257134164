"""State that announces its own changes."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

_UNSET = object()


class _Announcer(QObject):
    changed = Signal()


class Evented:
    """A base for dataclasses: giving a field another value calls whatever watches that field.

    Fields hold values that are never changed in place, or no change would be seen. Watchers are
    Qt slots, so one that belongs to a widget goes when the widget does.
    """

    def watch(self, slot: Callable[[], object], *names: str) -> None:
        """Call `slot` after a change to any of these fields."""
        announcers: dict[str, _Announcer] = vars(self).setdefault("_announcers", {})
        for name in names:
            getattr(self, name)  # a misspelt name must not go unnoticed
            if name not in announcers:
                announcers[name] = _Announcer()
            announcers[name].changed.connect(slot)

    def update(self, **values: Any) -> None:
        """Set several fields, and only then announce them, so that no watcher sees half of it."""
        state = vars(self)
        changed = [name for name, new in values.items() if _differs(state.get(name, _UNSET), new)]
        state.update(values)
        for name in changed:
            if announcer := state.get("_announcers", {}).get(name):
                announcer.changed.emit()

    def __setattr__(self, name: str, value: Any) -> None:
        self.update(**{name: value})


def _differs(old: object, new: object) -> bool:
    return old is not new and old != new
