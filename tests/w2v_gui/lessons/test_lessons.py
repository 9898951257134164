import re

import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine.watch.step import WINDOW
from tests.helpers import theta
from w2v_gui.lessons import player as lesson_player


@pytest.fixture(autouse=True)
def quick_reveals(monkeypatch):
    monkeypatch.setattr(lesson_player, "_REVEAL_SECONDS", 0.05)


class Run:
    """The window's run, read without the lessons' own arithmetic."""

    def __init__(self, user):
        self.snapshot, self.frame = user.controller.snapshot().result(), user.frame
        self.V, self.U = self.snapshot.now.tables["V"], self.snapshot.now.tables["U"]
        self.row = self.snapshot.corpus.words.index
        self.pairs = round(self.snapshot.now.log.bins[:, 1].sum())
        self.loss = self.snapshot.loss_curve(self.snapshot.now)[2][-1] if self.frame.steps else None

    def scores(self, centre):
        return self.U @ self.V[self.row(centre)]

    def y(self, centre, word):
        return np.exp(self.scores(centre))[self.row(word)] / np.exp(self.scores(centre)).sum()

    def cos(self, a, b):
        a, b = self.V[self.row(a)], self.V[self.row(b)]
        return a @ b / np.linalg.norm(a) / np.linalg.norm(b)

    def rows_touched(self):
        return len({*self.frame[WINDOW].outside, *self.frame[WINDOW].negatives.ravel()})


# For each page: the right option, and something that its revealed answer must quote.
ANSWERS = [
    [(1, lambda r: 1 / 11), (0, lambda r: r.y("吃", "苹果")), (1, lambda r: r.y("吃", "想"))],
    [(0, lambda r: len(r.frame[WINDOW].outside)), (1, lambda r: r.pairs), (0, lambda r: r.pairs)],
    [
        (0, lambda r: r.scores("turning")[2]),
        (2, lambda r: r.y("turning", "as")),
        (1, lambda r: 1.0),
    ],
    [
        (2, lambda r: np.log(6)),
        (1, lambda r: r.y("turning", "problems")),
        (1, lambda r: 0.8 * np.log(2)),
    ],
    [
        (1, lambda r: (1 / 6 - 1) * r.V[0, 1]),
        (0, lambda r: 2 * r.y("turning", "into") - 1),
        (0, lambda r: 2 * r.y("turning", "crises") * r.V[1, 0]),
        (1, lambda r: len(r.U)),
    ],
    [
        (0, Run.rows_touched),
        (1, lambda r: (1 / (1 + np.exp(-r.scores("king")))).sum()),
        (0, Run.rows_touched),
        (1, lambda r: np.log(len(r.U))),
    ],
    [(0, lambda r: r.U.size + 2), (1, lambda r: r.loss), (1, lambda r: r.loss)],
    [
        (1, lambda r: r.cos("rice", "bread")),
        (0, lambda r: r.snapshot.vectors.similar("king", "woman", minus=["man"])[0][0]),
        (1, lambda r: r.cos("turning", "crises")),
        (1, lambda r: r.cos("noodle", "cat")),
        (0, lambda r: r.cos("nurse", "woman")),
    ],
]


@pytest.mark.parametrize("language", ["English", "简体中文"])
@pytest.mark.parametrize("number", range(8))
def test_every_lesson_plays_and_its_answers_are_the_engines(user, language, number):
    if language != "English":
        user.menu(language)
    user.tab("lessons")
    panel, player = user.space.lessons, user.window.player
    panel.list.setCurrentRow(number)
    user.click(panel.start)
    assert len(player.lesson.pages) == len(ANSWERS[number])
    for right, expected in ANSWERS[number]:
        assert user.banner == "" and player.question and not player.answer
        assert user.cards[player.part.moment.cards[0]].isVisible()
        user.click(panel.guesses[right])
        assert user.banner == "" and user.faults() == []
        assert user.controller.stage == player.part.moment.stage
        text, value = panel.text.toPlainText(), expected(Run(user))
        answer = re.split("You were right.|答对了。", text)[1]
        quoted = f"{value:.3f}".replace("-", "−") if isinstance(value, float) else str(value)
        assert quoted in answer and "{" not in text and "*" not in text
        user.press(Qt.Key_PageDown)
    assert player.lesson is None


def test_a_lesson_does_not_cost_the_user_their_run(user):
    user.start("chinese", 500, rate=0.07)
    user.go(200)
    before = theta(user.controller.snapshot().result().now)
    user.tab("lessons")
    user.press(Qt.Key_PageDown)  # a clicker starts the lesson
    panel = user.space.lessons
    user.click(panel.guesses[0])
    assert "You chose A; it is B." in panel.text.toPlainText()
    user.press(Qt.Key_PageUp)
    assert "You chose" not in panel.text.toPlainText()
    user.tab("train")
    user.click(user.space.advice.button)
    assert (user.frame.steps, user.frame.furthest, user.frame.settings.rate) == (200, 500, 0.07)
    assert np.array_equal(theta(user.controller.snapshot().result().now), before)


def test_a_reveal_is_exact_after_the_learner_has_played_about(user):
    user.tab("lessons")
    panel = user.space.lessons
    panel.list.setCurrentRow(1)
    user.click(panel.start)
    user.press(Qt.Key_Right)
    user.tab("train")
    user.type(user.space.run_panel.basic.fields["radius"], "3")
    user.click(user.space.run_panel.fork, settle=False)
    user.until(lambda: user.frame.settings.radius == 3)
    user.controller.pause()
    user.tab("lessons")
    user.click(panel.next)
    assert (user.frame.steps, user.frame.settings.radius) == (
        1,
        1,
    ) and "2 pairs" in panel.text.toPlainText()


def test_a_teachers_own_lesson(user, tmp_path):
    path = tmp_path / "mine.md"
    path.write_text("# Mine\n## First\n```set\ntext: <unk> rolls on\n```\nSee {centre} {oops}.\n")
    user.will_open(path)
    user.menu("Open a lesson file…")
    panel = user.space.lessons
    assert "mine.md, line 6" in panel.problem.text() and user.frame.corpus.name == "banking"
    path.write_text(path.read_text().replace(" {oops}", ""))
    user.click(panel.open)
    assert "See <unk>." in panel.text.toPlainText()


@pytest.mark.parametrize("at_once", [False, True])
def test_going_to_a_word_of_the_waiting_run_gets_a_notice(user, at_once):
    user.start("world")
    user.type(user.space.nearest.box, "daughter")
    user.tab("lessons")
    user.click(user.space.lessons.start, settle=not at_once)
    if at_once:
        user.controller.seek_centre("daughter")
    user.press(Qt.Key_J, Qt.ControlModifier)
    assert user.frame.corpus.name == "chinese" and (at_once or user.banner == "Type a word.")
