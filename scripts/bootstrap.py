"""Sets up what the app or its tests need, with nothing but the standard library."""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import debian
from systems import System

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_UNPACKED = VENV / "system"


def prepare(for_tests: bool) -> None:
    """Make .venv and install what the app or its tests need, unless that is already done."""
    if obstacle := System.here().obstacle(sys.version_info[:2]):
        sys.exit(obstacle)
    if VENV.exists() and not _made_by_this_python():
        print("Remaking .venv, which belongs to another Python", flush=True)
        shutil.rmtree(VENV)

    stamp = VENV / ("tests.sha256" if for_tests else "app.sha256")
    checksum = _checksum_of_requirements()
    if stamp.exists() and stamp.read_text() == checksum:
        return

    VENV.mkdir(exist_ok=True)
    system_packages = debian.APP_PACKAGES
    if for_tests:
        system_packages += debian.TEST_PACKAGES
    debian.provide(system_packages, _UNPACKED)
    _install(".[dev]" if for_tests else ".")
    stamp.write_text(checksum)


def _checksum_of_requirements() -> str:
    """A checksum of the pins and the checkout's path, as an editable install cannot be moved."""
    pins = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    return hashlib.sha256(pins + bytes(ROOT)).hexdigest()


def _install(requirement: str) -> None:
    print("Installing Python packages into .venv", flush=True)
    # Debian's Python comes without pip, which can be run from its unpacked wheel.
    wheel = None if find_spec("ensurepip") else next(_UNPACKED.glob("**/pip-*.whl"), None)
    if Path(sys.prefix).resolve() != VENV.resolve():
        venv_options = ["--without-pip"] if wheel else []
        _run(sys.executable, "-m", "venv", VENV, *venv_options)
    pip = [wheel / "pip"] if wheel else ["-m", "pip"]
    pip_options = ["-q", "--only-binary=:all:", "-c", "constraints.txt"]
    _run(PYTHON, *pip, "install", *pip_options, "-e", requirement)


def hand_over(module: str, *arguments: str, **variables: str) -> None:
    """Run a module of .venv in this process's place, so that Ctrl-C is the module's to handle."""
    # -P keeps a user's own engine.py from being taken for ours.
    command = [str(PYTHON), "-P", "-m", module, *arguments]
    environment = {**debian.environment_with(_UNPACKED), **variables}
    if os.name != "nt":
        os.execve(PYTHON, command, environment)
    # Windows cannot replace a process, so this one ignores Ctrl-C and waits.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command, env=environment))


def _made_by_this_python() -> bool:
    command = [str(PYTHON), "-I", "-c", "import sys; print(sys.version)"]
    try:
        return subprocess.check_output(command, text=True).strip() == sys.version
    except (OSError, subprocess.CalledProcessError):
        return False


def _run(*command: object) -> None:
    words = [str(part) for part in command]
    if subprocess.call(words, cwd=ROOT) != 0:
        sys.exit(f"Set-up stopped, as this failed: {' '.join(words)}")
