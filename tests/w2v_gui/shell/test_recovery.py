"""Autosaved copies of unsaved work, and recovering them after a crash."""

import errno
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QDialog

import engine
from tests.helpers import ROOT
from w2v_gui.shell.window import MainWindow
from w2v_gui.state import recovery_folder
from w2v_gui.state.preferences import Preferences


@pytest.fixture
def root(user, tmp_path):
    """The folder in which the user's window keeps its recovery copies."""
    user.window.recovery.begin(tmp_path / "recovery")
    yield tmp_path / "recovery"
    user.window.recovery.end()


def autosave(user, window=None):
    """Write the recovery copies now, without waiting for the timer."""
    autosaver = (window or user.window).recovery.autosaver
    autosaver.timer.timeout.emit()
    user.until(lambda: not autosaver.jobs.running)


def crash(user):
    """The copies are left as a dead window leaves them, and other work is on the screen."""
    autosave(user)
    user.window.recovery.autosaver.abandon()
    user.study.update(kept=None, lists={}, questions={})
    user.start("banking")


def runs_in(root):
    return sorted(root.glob("*/*.w2v"))


def steps_saved_in(root):
    """How many steps each copied run has taken."""
    return [engine.load_run(path).steps for path in runs_in(root)]


@pytest.mark.parametrize("fatal", ["nowhere", "save", "copy", "logout"])
def test_a_killed_process_loses_neither_its_file_nor_its_run(user, story_file, fatal):
    if fatal == "logout" and sys.platform == "win32":
        pytest.skip("Windows has no SIGTERM")
    folder = story_file.parent
    rng = random.Random(os.environ.get("W2V_KILL_SEED", "") + fatal)
    where = "nowhere" if fatal == "logout" else fatal
    script = Path(__file__).with_name("doomed.py")
    command = [sys.executable, script, folder, where, str(rng.randrange(20))]

    def has_copied():
        list_copied = False
        with suppress(OSError):  # the index is being replaced
            indexes = folder.glob("recovery/*/index.json")
            list_copied = any("w1 - w2" in index.read_text() for index in indexes)
        return list_copied and runs_in(folder / "recovery")

    def ready_or_ended():
        if child.poll() is not None:
            return True
        return has_copied() and (folder / "saved.w2v").exists()

    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as child:
        try:
            user.until(ready_or_ended)
            time.sleep(rng.uniform(0.3, 0.7))
            assert child.poll() is None
            (folder / "go").touch()
            if fatal == "logout":
                child.send_signal(signal.SIGTERM)
            elif fatal == "nowhere":
                child.kill()
            ended_cleanly = child.wait(60) == 0
            assert ended_cleanly == (fatal == "logout")
        finally:
            child.kill()
    # A half-written file shows that the process died where it was meant to.
    if fatal == "save":
        assert any(folder.glob(".saved*.tmp"))
    elif fatal == "copy":
        assert any(folder.glob("recovery/*/.study*.tmp"))

    user.window.recovery.begin(folder / "recovery")
    assert "story.txt" in user.question()
    user.answer("Recover")
    user.window.recovery.end()
    assert user.frame.steps
    assert user.study.lists == {"mine": "w1 - w2"}
    saved = engine.load_run(folder / "saved.w2v")
    recovered = user.controller.snapshot().result()
    straight = engine.train(story_file, epochs=20000, dim=16, steps=0)
    found = [(saved.steps, saved.vectors), (recovered.now.steps, recovered.vectors)]
    for steps, vectors in sorted(found, key=lambda each: each[0]):
        straight.train(steps - straight.steps)
        np.testing.assert_array_equal(vectors.matrix, straight.vectors.matrix)


def test_both_runs_and_the_vectors_come_back_with_their_questions(user, root, tmp_path):
    user.start("world", 40)
    user.session.keeping.keep()
    user.settle()
    user.start("world", 90, seed=5)
    user.tab("explore")
    engine.save_vectors(engine.Vectors(list("abcd"), np.eye(4) + 0.5), tmp_path / "abcd.vec")
    user.open(tmp_path / "abcd.vec")
    user.type(user.space.explore.query.box, "b")
    crash(user)
    user.menu("Recover unsaved work…")
    user.answer("Recover")
    assert user.frame.steps == 90
    assert user.frame.settings.seed == 5
    assert user.study.kept.snapshot.now.steps == 40
    assert user.space.explore.query.box.text() == "b"
    assert len(runs_in(root)) == 1  # still there, should it die again at once
    assert not user.window.close()
    assert runs_in(root)
    user.answer("Discard")
    assert not list(root.iterdir())


def test_only_what_has_changed_is_written(user, root, tmp_path):
    autosave(user)
    assert not root.exists()
    user.go(10)
    autosave(user)
    first = runs_in(root)
    user.study.lists = {"mine": "into, as"}
    autosave(user)
    assert runs_in(root) == first
    assert "into, as" in next(root.glob("*/index.json")).read_text()
    user.go(20)
    autosave(user)
    assert steps_saved_in(root) == [20]


@pytest.mark.parametrize("kind", ["Study, with its text as written", "Study, with only its words"])
def test_recovery_does_not_depend_on_a_saved_file(user, root, tmp_path, kind):
    user.go(20)
    user.save(tmp_path / "mine.w2v", kind)
    crash(user)
    engine.train(text="another text altogether").save(tmp_path / "mine.w2v")
    user.menu("Recover unsaved work…")
    user.answer("Recover")
    assert user.frame.steps == 20
    assert user.frame.corpus.passages.documents is not None


def test_a_folder_that_release_2_left_is_recovered(user, tmp_path):
    folder = tmp_path / "recovery" / "abc"
    folder.mkdir(parents=True)
    fixtures = ROOT / "tests/engine/formats/fixtures"
    entries = []
    for role, name in (("own", "version-2.w2v"), ("kept", "version-2-glove.w2v")):
        shutil.copy(fixtures / name, folder)
        explore = {"listed": "snow, ice", "named": {role: "sun"}}
        entries.append(
            {"role": role, "name": name, "files": [name], "explore": explore, "example": ""}
        )
    (folder / "index.json").write_text(json.dumps({"entries": entries}))
    user.window.recovery.begin(folder.parent)
    user.answer("Recover")
    user.window.recovery.end()
    assert user.frame.repeats.plan.count == 3
    assert user.study.kept.snapshot.settings.model == "glove"
    assert user.study.lists == {"own": "sun", "kept": "sun"}
    assert user.study.questions["odd"].lists == ("snow, ice",)


def test_clearing_the_copies_offers_to_turn_recovery_off(user, root):
    user.go(10)
    autosave(user)
    user.menu("Clear the copies")
    user.answer("Turn it off")
    assert not runs_in(root)
    assert not user.window.recovery.autosaver.timer.isActive()


def test_later_keeps_the_work_and_discard_does_not(user, root):
    user.go(10)
    crash(user)
    for answer, left in (("Later", 1), ("Discard", 0)):
        user.menu("Recover unsaved work…")
        user.answer(answer)
        assert len(runs_in(root)) == left
    user.menu("Recover unsaved work…")
    assert "nothing to recover" in user.banner


def test_a_damaged_index_still_gives_the_run_and_a_damaged_run_says_so(user, root):
    user.go(10)
    crash(user)
    next(root.glob("*/index.json")).write_text('{"entr')
    user.menu("Recover unsaved work…")
    user.answer("Recover")
    assert user.frame.steps == 10
    crash(user)
    runs_in(root)[0].write_bytes(b"PK")
    user.menu("Recover unsaved work…")
    user.answer("Recover")
    assert "damaged" in user.banner
    assert user.frame.steps == 0


def test_two_windows_leave_each_other_alone(user, root):
    user.go(10)
    autosave(user)
    other = MainWindow(Preferences())
    other.session.runs.start_example("banking", then=lambda: other.session.controller.seek_step(30))
    other.recovery.begin(root)
    user.until(lambda: other.session.study.own and other.session.study.own.effort.cursor)
    assert not other.findChildren(QDialog)
    autosave(user, other)
    assert sorted(steps_saved_in(root)) == [10, 30]
    other.recovery.clear()
    other.close()
    other.deleteLater()
    assert steps_saved_in(root) == [10]


def test_turning_it_off_clears_it(user, root):
    user.go(10)
    crash(user)
    user.go(5)
    autosave(user)
    user.menu("Keep copies of unsaved work")
    user.answer("Delete")
    user.window.recovery.before_logout()
    assert not list(root.iterdir())
    assert not user.window.preferences.recovery
    assert not user.window.recovery.autosaver.timer.isActive()


def test_a_logout_that_closes_the_window_leaves_the_work(user, root):
    user.go(10)
    user.window.recovery.before_logout()
    user.window.close()
    assert steps_saved_in(root) == [10]


def test_a_run_past_the_limit_is_named_once(user, root, monkeypatch):
    user.start("world", 10, dim=1000)
    autosave(user)
    size = runs_in(root)[0].stat().st_size
    monkeypatch.setattr(recovery_folder, "LIMIT", int(0.8 * size))
    user.go(20)
    autosave(user)
    assert user.banner.startswith("A made-up world is not protected")
    user.space.banner.say()
    autosave(user)
    assert not user.banner
    monkeypatch.setattr(recovery_folder, "LIMIT", int(1.2 * size))
    user.go(30)
    autosave(user)
    assert steps_saved_in(root) == [30]


def test_a_full_disk_is_one_message_and_the_earlier_copy_stays(user, root, monkeypatch, tmp_path):
    def disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    user.go(10)
    autosave(user)
    said = []
    user.session.notices.notified.connect(said.append)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", disk_full)
        for steps in (20, 30):
            user.go(steps)
            autosave(user)
        assert len(said) == 1
        assert "No space left" in said[0]
        user.will_save(tmp_path / "mine.w2v")
        user.menu("Save the study…")
        assert "Free some space" in user.banner
        assert user.frame.steps == 30
    index = json.loads(next(root.glob("*/index.json")).read_text())
    (name,) = index["files"]
    assert engine.load_run(next(root.glob(f"*/{name}"))).steps == 10
    autosave(user)
    assert steps_saved_in(root) == [30]
