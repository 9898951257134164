"""Checks that every library comes as a wheel wherever the set-up says so, and only there."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from systems import PYTHONS, System, dotted, oldest_systems

ROOT = Path(__file__).resolve().parents[1]

Python = tuple[int, int]
Problems = dict[tuple[System, Python], str]


def problem(system: System, python: Python) -> str:
    """The error from uv if a library has no wheel for this system and Python. Empty if all do."""
    # First the versions that pip would choose, were it free to compile.
    chosen = _resolve(system, python, ["pyproject.toml", "-c", "constraints.txt"])
    if chosen.returncode:
        return chosen.stderr
    # Exactly those must all come as wheels.
    wheels = _resolve(system, python, ["-", "--no-deps", "--only-binary=:all:"], chosen.stdout)
    return wheels.stderr if wheels.returncode else ""


def _resolve(
    system: System, python: Python, arguments: list[str], stdin: str = ""
) -> subprocess.CompletedProcess[str]:
    """Run `uv pip compile` as if on another system and Python."""
    release = "_".join(map(str, system.release))
    names = {"win32": "pc-windows-msvc", "darwin": "apple-darwin", "linux": f"manylinux_{release}"}
    command = [sys.executable, "-m", "uv", "pip", "compile", "-q", "--no-annotate", "--no-header"]
    command += ["--python-platform", f"{system.chip}-{names[system.kind]}"]
    command += ["--python", sys.executable, "--no-python-downloads"]
    command += ["--python-version", dotted(python)]
    command += arguments
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": dotted(system.release)}
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, cwd=ROOT, env=environment
    )


def _print_table(problems: Problems) -> None:
    headings = [f"{dotted(python)} |" for python in PYTHONS]
    print("| |", " ".join(headings))
    for system in oldest_systems():
        cells = ["no |" if problems[system, python] else "yes |" for python in PYTHONS]
        print(f"| {system} |", " ".join(cells))


def main() -> int:
    with ThreadPoolExecutor(4) as pool:
        futures = {
            (system, python): pool.submit(problem, system, python)
            for system, python in product(oldest_systems(), PYTHONS)
        }
        problems = {pair: future.result() for pair, future in futures.items()}
    _print_table(problems)

    # The set-up should refuse a system exactly when a wheel is missing there.
    status = 0
    for (system, python), missing_wheel in problems.items():
        if bool(missing_wheel) != bool(system.obstacle(python)):
            print(f"\n{system}, Python {python}:", missing_wheel or "refused needlessly")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
