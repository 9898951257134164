"""Random use raises nothing, on any thread, and leaves no widgets behind."""

import gc

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from engine.models.registry import MODELS
from tests.w2v_gui.monkey import Monkey
from w2v_gui.state.view import TABS

STARTS = [{"model": model} for model in MODELS]


@pytest.mark.parametrize(("seed", "settings"), list(enumerate(STARTS)), ids=str)
def test_random_clicks_and_keys_raise_nothing(user, monkeypatch, story_file, seed, settings):
    user.start("world", 30, **settings)
    monkey = Monkey(user.window, seed, story_file.parent, monkeypatch.setattr)
    for _ in range(55):
        monkey.act()
        assert "unexpectedly" not in user.banner, monkey.done[-10:]
    assert len(set(monkey.done)) > 20


def test_changing_language_leaves_no_widgets_behind(user):
    def widgets_after_a_tour():
        for language in ("简体中文", "English"):
            for tab in TABS:
                user.tab(tab)
            user.menu(language)
        QApplication.sendPostedEvents(None, QEvent.DeferredDelete)
        gc.collect()
        return len(QApplication.allWidgets())

    after_one_tour = widgets_after_a_tour()
    after_two_tours = widgets_after_a_tour()
    assert after_two_tours <= after_one_tour
