"""Sets up what the app or its tests need, with nothing but the standard library."""

import hashlib
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

APP_PACKAGES = (
    *("libdbus-1-3", "libegl1", "libfontconfig1", "libgl1", "libglib2.0-0", "libxcb-cursor0"),
    *("libxcb-icccm4", "libxcb-image0", "libxcb-keysyms1", "libxcb-randr0"),
    *("libxcb-render-util0", "libxcb-shape0", "libxcb-xkb1", "libxkbcommon-x11-0"),
    *("fonts-dejavu-core", "fonts-noto-cjk"),
)
TEST_PACKAGES = ("xauth", "xvfb")


def run(*command: object, **options: object) -> None:
    status = subprocess.run([str(part) for part in command], **options).returncode
    if status:
        sys.exit(f"Set-up stopped, as this failed: {' '.join(map(str, command))}")


def install_system_packages(packages: tuple[str, ...]) -> None:
    """On Debian and its relatives. Elsewhere Qt's wheels are enough, or the app says what lacks."""
    if not shutil.which("apt-get"):
        return
    fields = "${db:Status-Status} ${Package} ${Provides}\n"
    listing = subprocess.check_output(["dpkg-query", "-W", "-f", fields], text=True)
    installed = [line for line in listing.splitlines() if line.startswith("installed")]
    present = set(" ".join(installed).replace(",", " ").split())
    needed = packages if find_spec("ensurepip") else (*packages, "python3-venv")
    if missing := [name for name in needed if name not in present]:
        print("Installing system packages:", *missing, flush=True)
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]
        apt = apt if os.geteuid() == 0 else ["sudo", *apt]
        run(*apt, "update")
        run(*apt, "install", "-y", "--no-install-recommends", *missing)


def prepare(for_tests: bool) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything checks the version)
        sys.exit("w2v-gui needs Python 3.11 or later.")
    install_system_packages(APP_PACKAGES + TEST_PACKAGES * for_tests)
    pins = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"{'tests' if for_tests else 'app'}.sha256"
    wanted = hashlib.sha256(pins + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing Python packages into .venv", flush=True)
    run(sys.executable, "-m", "venv", VENV)
    target = ".[dev]" if for_tests else "."
    run(PYTHON, "-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", target, cwd=ROOT)
    stamp.write_text(wanted)
