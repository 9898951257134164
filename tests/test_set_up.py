import runpy

import pytest

from tests.helpers import ROOT

System = runpy.run_path(str(ROOT / "scripts" / "systems.py"))["System"]


INTEL_MAC = System("darwin", "x86_64", (12, 7))
OLD_ARM_MAC = System("darwin", "aarch64", (11, 2))
LINUX = System("linux", "x86_64", (2, 36))
WINDOWS = System("win32", "x86_64", (10, 0))
ARM_WINDOWS = System("win32", "aarch64", (10, 0))


@pytest.mark.parametrize(("system", "python"), [(INTEL_MAC, (3, 13)), (WINDOWS, (3, 14))])
def test_a_supported_system_has_no_obstacle(system, python):
    assert not system.obstacle(python)


@pytest.mark.parametrize(
    ("system", "python", "message"),
    [
        (INTEL_MAC, (3, 14), "Use Python 3.13"),
        (OLD_ARM_MAC, (3, 12), "needs macOS 12.0"),
        (LINUX, (3, 8), "3.11 to 3.14"),
        (ARM_WINDOWS, (3, 13), "x86-64 Python"),
    ],
)
def test_an_unsupported_system_is_told_why(system, python, message):
    assert message in system.obstacle(python)
