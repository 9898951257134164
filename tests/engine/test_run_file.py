import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import engine
from engine import UserError
from engine.formats.run_file import read_run, write_run
from engine.trainer import Trainer

VERSION_1 = Path(__file__).parent / "fixtures" / "version-1.w2v"


@pytest.mark.parametrize("backend", ["numpy", "compiled"])
def test_a_saved_run_goes_on_and_rewinds_as_if_never_stopped(make_trainer, tmp_path, backend):
    original = make_trainer(backend=backend)
    original.step(100)
    early, early_theta = original.cursor, original.theta.copy()
    original.step(200)
    original.fork(replace(original.settings, objective="softmax"))
    original.step(300)
    write_run(original.snapshot(), tmp_path / "run.w2v")
    reopened = Trainer.resume(read_run(tmp_path / "run.w2v"))
    assert (reopened.steps, reopened.corpus.words) == (600, original.corpus.words)
    original.train()
    reopened.train()
    assert reopened.theta.tobytes() == original.theta.tobytes()
    assert reopened.log.bins.tobytes() == original.log.bins.tobytes()
    reopened.seek(early)
    assert reopened.theta.tobytes() == early_theta.tobytes()


def test_version_1_opens_whole():
    """The fixture is never regenerated: it stands for what users have saved."""
    run = read_run(VERSION_1)
    assert run.corpus.words[:3] == ("想", "吃", "我")
    assert (run.now.steps, len(run.stretches), run.settings.objective) == (150, 2, "negative")
    trainer = Trainer.resume(run)
    trainer.seek(0)
    trainer.seek(run.now.cursor)  # today's engine must retrace the saved steps
    np.testing.assert_allclose(trainer.theta, run.now.theta, atol=1e-9)
    np.testing.assert_allclose(trainer.log.bins, run.now.log.bins, atol=1e-9)
    assert np.abs(run.now.U).max() > 0.1


def rewritten(tmp_path, **changes):
    path = tmp_path / "changed.w2v"
    with zipfile.ZipFile(VERSION_1) as source, zipfile.ZipFile(path, "w") as target:
        target.writestr("run.json", json.dumps(json.loads(source.read("run.json")) | changes))
        for name in source.namelist()[1:]:
            target.writestr(name, source.read(name))
    return path


def test_a_later_version_is_named(tmp_path):
    with pytest.raises(UserError, match="later version"):
        engine.load_run(rewritten(tmp_path, version=2))


@pytest.mark.parametrize(
    "changes",
    [{"words": ["a"]}, {"cursor": 10**9}, {"cursor": -1}, {"stretches": []}, {"steps": "many"}],
    ids=str,
)
def test_a_header_that_lies_is_refused(tmp_path, changes):
    with pytest.raises(UserError, match="damaged"):
        engine.load_run(rewritten(tmp_path, **changes))


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(where=st.floats(0, 1, exclude_max=True), byte=st.none() | st.integers(0, 255))
def test_mangling_is_refused_or_harmless(tmp_path, where, byte):
    data = bytearray(VERSION_1.read_bytes())
    at = int(where * len(data))
    data[at : None if byte is None else at + 1] = [] if byte is None else [byte]
    (tmp_path / "mangled.w2v").write_bytes(data)
    try:
        run = read_run(tmp_path / "mangled.w2v")
    except UserError as error:
        assert "damaged" in str(error)
    else:
        assert (run.now.theta == read_run(VERSION_1).now.theta).all()


def test_a_full_disk_leaves_the_earlier_run(tmp_path, monkeypatch):
    path, run = tmp_path / "run.w2v", engine.load_run(VERSION_1)
    run.save(path)
    before = path.read_bytes()

    def full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np.lib.format, "write_array", full)
    with pytest.raises(UserError, match="No space left"):
        run.train().save(path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]
