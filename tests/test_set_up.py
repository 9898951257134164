import runpy

import pytest

from tests.helpers import ROOT

System = runpy.run_path(str(ROOT / "scripts" / "systems.py"))["System"]


@pytest.mark.parametrize(
    ("system", "python", "said"),
    [
        (("darwin", "x86_64", (12, 7)), (3, 13), None),
        (("darwin", "x86_64", (12, 7)), (3, 14), "Use Python 3.13"),
        (("darwin", "aarch64", (11, 2)), (3, 12), "needs macOS 12.0"),
        (("linux", "x86_64", (2, 36)), (3, 8), "3.11 to 3.14"),
        (("win32", "aarch64", (10, 0)), (3, 13), "x86-64 Python"),
        (("win32", "x86_64", (10, 0)), (3, 14), None),
    ],
)
def test_what_cannot_be_served_is_told_why(system, python, said):
    obstacle = System(*system).obstacle(python)
    assert said in obstacle if said else not obstacle
