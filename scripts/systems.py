"""Which systems have a wheel of every library. This must load on an old Python, to say so."""

from __future__ import annotations

import platform
import sys
import sysconfig
from typing import NamedTuple

PYTHONS = (3, 11), (3, 12), (3, 13), (3, 14)
# The oldest release, and the oldest that has Qt for Python 3.14. Linux goes by its glibc.
_OLDEST = {
    ("win32", "x86_64"): ((10,), (10,)),
    ("darwin", "x86_64"): ((12, 0), (13, 0)),
    ("darwin", "aarch64"): ((12, 0), (13, 0)),
    ("linux", "x86_64"): ((2, 28), (2, 34)),
    ("linux", "aarch64"): ((2, 31), (2, 39)),
}
_NAMES = {"win32": "Windows", "darwin": "macOS", "linux": "Linux with glibc"}


class System(NamedTuple):
    """A machine, as wheels see it."""

    kind: str
    chip: str
    release: tuple[int, ...]

    @classmethod
    def here(cls) -> System:
        return cls(sys.platform, _this_chip(), _this_release())

    def __str__(self) -> str:
        return f"{_NAMES.get(self.kind, self.kind)} {dotted(self.release)} on {self.chip}"

    def obstacle(self, python: tuple[int, ...]) -> str:
        """Why the app cannot be set up on this system and Python, or "" if it can."""
        if python not in PYTHONS:
            return f"w2v-gui needs Python 3.11 to 3.14. This is {dotted(python)}."
        if (self.kind, self.chip) not in _OLDEST:
            problem = f"Some libraries are not built for {self}."
            if self.kind == "win32":
                problem += " Install the x86-64 Python, which Windows on ARM runs too."
            return problem
        oldest, oldest_for_latest = _OLDEST[self.kind, self.chip]
        if self.release < oldest:
            return f"w2v-gui needs {self._replace(release=oldest)} or later. This is {self}."
        if python == PYTHONS[-1] and self.release < oldest_for_latest:
            return f"Qt is not built for Python 3.14 and {self}. Use Python 3.13."
        return ""


def oldest_systems() -> list[System]:
    """The oldest systems that are supported, and Windows on ARM, which is not."""
    systems = []
    for (kind, chip), releases in _OLDEST.items():
        for release in releases:
            system = System(kind, chip, release)
            if system not in systems:
                systems.append(system)
    return [*systems, System("win32", "aarch64", (11,))]


def _this_chip() -> str:
    if sys.maxsize <= 2**32:
        return "32-bit"
    # Windows on ARM runs an x86-64 Python too, so there it is the Python that counts.
    built = sysconfig.get_platform() if sys.platform == "win32" else platform.machine()
    return built.split("-")[-1].replace("amd64", "x86_64").replace("arm64", "aarch64")


def _this_release() -> tuple[int, ...]:
    releases = {"win32": platform.version(), "darwin": platform.mac_ver()[0]}
    release = releases.get(sys.platform) or platform.libc_ver()[1]
    return tuple(int(part) for part in release.split(".")[:2] if part.isdigit())


def dotted(numbers: tuple[int, ...]) -> str:
    return ".".join(map(str, numbers))
