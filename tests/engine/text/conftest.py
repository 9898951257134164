import pytest

from engine.formats.opening import Inputs
from engine.text import Reading


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, **options):
        path = tmp_path / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Inputs.of([path], Reading(**options)).open().read

    return save_and_read
