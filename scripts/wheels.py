"""Checks that every library comes as a wheel wherever the set-up says so, and only there."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from systems import PYTHONS, System, oldest_systems

ROOT = Path(__file__).resolve().parents[1]


def problem(system: System, python: tuple[int, int]) -> str:
    """The versions that pip would choose, were it free to compile, must all have wheels."""
    release = "_".join(map(str, system.release))
    names = {"win32": "pc-windows-msvc", "darwin": "apple-darwin", "linux": f"manylinux_{release}"}
    command = [sys.executable, "-m", "uv", "pip", "compile", "-q", "--no-annotate", "--no-header"]
    command += ["--python-platform", f"{system.chip}-{names[system.kind]}"]
    command += ["--python", sys.executable, "--no-python-downloads"]
    command += ["--python-version", "{}.{}".format(*python)]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": release.replace("_", ".")}
    chosen = ""
    for more in (
        ["pyproject.toml", "-c", "constraints.txt"],
        ["-", "--no-deps", "--only-binary=:all:"],
    ):
        ended = subprocess.run(
            command + more, input=chosen, capture_output=True, text=True, cwd=ROOT, env=environment
        )
        if ended.returncode:
            return ended.stderr
        chosen = ended.stdout
    return ""


def main() -> int:
    pairs = list(product(oldest_systems(), PYTHONS))
    with ThreadPoolExecutor(4) as pool:
        problems = dict(zip(pairs, pool.map(problem, *zip(*pairs, strict=True)), strict=True))
    print("| |", *("{}.{} |".format(*python) for python in PYTHONS))
    for system in oldest_systems():
        print(f"| {system} |", *("no |" if problems[system, each] else "yes |" for each in PYTHONS))
    wrong = [pair for pair in pairs if bool(problems[pair]) != bool(pair[0].obstacle(pair[1]))]
    for system, python in wrong:
        print(f"\n{system}, Python {python}:", problems[system, python] or "refused needlessly")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
