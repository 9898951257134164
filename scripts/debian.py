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
    "libdbus-1-3",
    "libegl1",
    "libfontconfig1",
    "libgl1",
    "libglib2.0-0",
    "libxcb-cursor0",
    "libxcb-icccm4",
    "libxcb-image0",
    "libxcb-keysyms1",
    "libxcb-randr0",
    "libxcb-render-util0",
    "libxcb-shape0",
    "libxcb-xkb1",
    "libxkbcommon-x11-0",
    "fonts-dejavu-core",
    "fonts-noto-cjk",
)
TEST_PACKAGES = ("xauth", "xvfb")
_INSTALL = ("install", "-y", "--no-install-recommends")
# Each variable, the unpacked folders to add to it, and what it stands for when it is unset.
_SEARCH_PATHS = (
    ("LD_LIBRARY_PATH", "**/lib/*-linux-gnu", ""),
    ("XDG_DATA_DIRS", "usr/share", "/usr/local/share:/usr/share"),
)


def provide(packages: tuple[str, ...], unpack_to: Path) -> None:
    """Install the packages that are missing or, without the right to, unpack them."""
    if not shutil.which("apt-get"):
        return
    present = _installed_names()
    needed = packages if find_spec("ensurepip") else (*packages, "python3-venv")
    missing = [name for name in needed if name not in present]
    if not missing:
        return

    print("Getting system packages:", *missing, flush=True)
    try:
        if os.geteuid() == 0:
            _install(missing, sudo=False)
        elif _can_sudo():
            _install(missing, sudo=True)
        else:
            _unpack(missing, unpack_to)
    except subprocess.CalledProcessError:
        print("Going on without them. If one is needed, the window will name it.", flush=True)


def _installed_names() -> set[str]:
    """The names of the installed packages, and the other names that they provide."""
    fields = "${db:Status-Status} ${Package} ${Provides}\n"
    listing = subprocess.check_output(["dpkg-query", "-W", "-f", fields], text=True)
    installed = [line for line in listing.splitlines() if line.startswith("installed")]
    return set(" ".join(installed).replace(",", " ").split())


def _can_sudo() -> bool:
    """Whether sudo works without a password, which a student may not have."""
    if not shutil.which("sudo"):
        return False
    return subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0


def _install(packages: list[str], sudo: bool) -> None:
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]
    if sudo:
        apt.insert(0, "sudo")
    subprocess.call([*apt, "update"])
    subprocess.check_call([*apt, *_INSTALL, *packages])


def _unpack(packages: list[str], destination: Path) -> None:
    """Download the packages and what they depend on, and unpack them, all without root."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "partial").mkdir()
        apt = ["apt-get", "-q", "-o", f"Dir::State::Lists={folder}", "-o", f"Dir::Cache={folder}"]
        subprocess.call([*apt, "update"])

        # A simulated install lists the dependencies that are missing too.
        plan = subprocess.check_output([*apt, "-s", *_INSTALL, *packages], text=True)
        planned = re.findall(r"(?m)^Inst (\S+) \(", plan)
        subprocess.check_call([*apt, "download", *planned], cwd=folder)
        for package in Path(folder).glob("*.deb"):
            subprocess.check_call(["dpkg", "-x", package, destination])


def environment_with(unpacked: Path) -> dict[str, str]:
    """This process's environment, with the unpacked libraries and fonts on its search paths."""
    environment = dict(os.environ)
    for name, pattern, default in _SEARCH_PATHS:
        found = [str(path) for path in unpacked.glob(pattern)]
        if found:
            current = environment.get(name) or default
            folders = [current, *found] if current else found
            environment[name] = os.pathsep.join(folders)
    return environment
