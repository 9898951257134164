"""No trained run is lost unasked."""

import threading

import pytest
from PySide6.QtCore import Qt

import engine
from engine import UserError
from w2v_gui.shell import saving
from w2v_gui.threads import session


@pytest.fixture
def slow_disk(monkeypatch):
    """Saving waits until this event is set."""
    free = threading.Event()
    write = saving.write_run

    def held(run, path, *more):
        free.wait(60)
        if path.name == "full.w2v":
            raise UserError("No space left")
        write(run, path, *more)

    monkeypatch.setattr(saving, "write_run", held)
    yield free
    free.set()


@pytest.mark.parametrize("name", ["run.w2v", "full.w2v"])
def test_quitting_waits_for_a_save_and_stops_if_it_fails(user, tmp_path, slow_disk, name):
    user.go(300)
    user.will_save(tmp_path / name)
    user.press(Qt.Key_S, Qt.ControlModifier, settle=False)
    assert not user.window.close()
    user.until(user.space.status.jobs.isVisible)
    slow_disk.set()
    user.settle()
    if name == "run.w2v":
        assert not user.window.isVisible()
        assert engine.load_run(tmp_path / name).steps == 300
    else:
        assert user.window.isVisible()
        assert "No space" in user.banner


@pytest.mark.parametrize("reopened", [False, True])
def test_saving_an_earlier_moment_over_the_trained_run_leaves_it_unsaved(user, tmp_path, reopened):
    user.go(900)
    user.will_save(tmp_path / "run.w2v")
    user.menu("Save the run…")
    if reopened:
        user.open(tmp_path / "run.w2v")
    user.press(Qt.Key_Home)
    user.menu("Save the run…")
    assert not user.window.close()
    user.answer("Save…")
    assert not user.window.isVisible()
    assert engine.load_run(tmp_path / "run.w2v").steps == 900


def test_an_earlier_moment_under_another_name_loses_nothing(user, tmp_path):
    user.go(900)
    user.has_trained_for(60)
    for name in ("end.w2v", "start.w2v"):
        user.will_save(tmp_path / name)
        user.menu("Save the run…")
        user.press(Qt.Key_Home)
    assert user.window.close()


def test_time_spent_finishing_a_kept_run_counts_even_if_it_is_cut_short(user, monkeypatch):
    monkeypatch.setattr(session, "_FINISHING_NEWS", 0.05)
    monkeypatch.setattr("w2v_gui.state.items.WORTH_KEEPING", 0.3)
    user.start("world", 20, epochs=5000)
    user.menu("Keep this run for comparison")
    kept = user.session.open.kept
    assert not user.session.open.at_risk([kept])
    user.click(user.space.compare.runs.finish, settle=False)
    user.until(lambda: kept.seconds > 0.5)
    assert not user.window.close()
    assert "kept in Compare" in user.dialog().body.itemAt(0).layout().itemAt(0).widget().text()


def test_cancelling_a_close_leaves_a_lesson_going_and_saving_takes_the_users_run(user, tmp_path):
    user.go(900)
    user.has_trained_for(60)
    user.tab("lessons")
    user.click(user.space.lessons.start)
    assert not user.window.close()
    user.answer("Cancel")
    assert user.window.player.lesson
    assert user.frame.corpus.name == "chinese"
    user.window.close()
    user.will_save(tmp_path / "own.w2v")
    user.answer("Save…")
    assert engine.load_run(tmp_path / "own.w2v").steps == 900


def test_opening_something_else_ends_a_lesson(user):
    user.tab("lessons")
    user.click(user.space.lessons.start)
    user.menu("A made-up world")
    assert user.window.player.lesson is None
    assert len(user.session.open.items) == 1
