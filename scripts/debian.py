"""Qt's system libraries, on Debian and its relatives. Elsewhere the app says what it lacks."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from importlib.util import find_spec
from pathlib import Path

APP_PACKAGES = (
    *("libdbus-1-3", "libegl1", "libfontconfig1", "libgl1", "libglib2.0-0", "libxcb-cursor0"),
    *("libxcb-icccm4", "libxcb-image0", "libxcb-keysyms1", "libxcb-randr0"),
    *("libxcb-render-util0", "libxcb-shape0", "libxcb-xkb1", "libxkbcommon-x11-0"),
    *("fonts-dejavu-core", "fonts-noto-cjk"),
)
TEST_PACKAGES = ("xauth", "xvfb")
_INSTALL = ("install", "-y", "--no-install-recommends")


def provide(packages: tuple[str, ...], own: Path) -> None:
    """Install those that are missing or, without the right to, unpack them into `own`."""
    if not shutil.which("apt-get"):
        return
    fields = "${db:Status-Status} ${Package} ${Provides}\n"
    listing = subprocess.check_output(["dpkg-query", "-W", "-f", fields], text=True)
    installed = [line for line in listing.splitlines() if line.startswith("installed")]
    present = set(" ".join(installed).replace(",", " ").split())
    needed = packages if find_spec("ensurepip") else (*packages, "python3-venv")
    if not (missing := [name for name in needed if name not in present]):
        return
    print("Getting system packages:", *missing, flush=True)
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]
    try:
        if os.geteuid() == 0 or _can_sudo():
            apt = apt if os.geteuid() == 0 else ["sudo", *apt]
            subprocess.call([*apt, "update"])
            subprocess.check_call([*apt, *_INSTALL, *missing])
        else:
            _unpack(missing, own)
    except subprocess.CalledProcessError:
        print("Going on without them. If one is needed, the window will name it.", flush=True)


def _can_sudo() -> bool:
    """Without a password, which a student may not have."""
    trial = ["sudo", "-n", "true"]
    return bool(shutil.which("sudo")) and not subprocess.run(trial, capture_output=True).returncode


def _unpack(packages: list[str], own: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "partial").mkdir()
        apt = ["apt-get", "-q", "-o", f"Dir::State::Lists={folder}", "-o", f"Dir::Cache={folder}"]
        subprocess.call([*apt, "update"])
        plan = subprocess.check_output([*apt, "-s", *_INSTALL, *packages], text=True)
        subprocess.check_call(
            [*apt, "download", *re.findall(r"(?m)^Inst (\S+) \(", plan)], cwd=folder
        )
        for package in Path(folder).glob("*.deb"):
            subprocess.check_call(["dpkg", "-x", package, own])


def environment_with(own: Path) -> dict[str, str]:
    """One in which what was unpacked is found."""
    environment = dict(os.environ)
    places = {"LD_LIBRARY_PATH": "**/lib/*-linux-gnu", "XDG_DATA_DIRS": "usr/share"}
    for name, pattern in places.items():
        if found := [str(path) for path in own.glob(pattern)]:
            usual = environment.get(name) or "/usr/local/share:/usr/share" * name.startswith("XDG")
            environment[name] = os.pathsep.join(filter(None, [usual, *found]))
    return environment
