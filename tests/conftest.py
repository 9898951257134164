import os
from pathlib import Path

import pytest
from hypothesis import settings

from engine import i18n

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The public reference files, which live beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        if os.environ.get("CI"):
            pytest.fail(f"CI needs the reference data in {folder}")
        pytest.skip("the reference data (../shared/data) is not beside this checkout")
    return folder


@pytest.fixture(autouse=True)
def english():
    yield
    i18n.set_language("en")
