"""A model and a card from outside the source tree train, save and draw with no other change."""

import numpy as np
import pytest

import engine
from engine.models import registry
from engine.models.interface import Model
from engine.watch.frame import part
from w2v_gui.train import cards
from w2v_gui.train.frame_card import FrameCanvas, FrameCard


class Letters(Model):
    """A word's vector counts its letters, in d buckets. It has three tables of three shapes."""

    key = "letters"
    title = "Letters"

    @classmethod
    def traits(cls, settings):
        return frozenset(["spelling"])

    def shapes(self):
        d = self.settings.dim
        return {"counts": (self.size, d), "lengths": (self.size, 1), "mean": (1, d)}

    def fit(self, tables, progress):
        for row, word in enumerate(self.corpus.words[: self.size]):
            np.add.at(tables["counts"][row], [ord(c) % self.settings.dim for c in word], 1)
            tables["lengths"][row] = len(word)
        tables["mean"][:] = tables["counts"].mean(axis=0)

    def word_vectors(self, tables, rows=slice(None)):
        return tables["counts"][rows] - tables["mean"]


@part("spelling")
def LONGEST(scene):
    return int(scene.tables["lengths"].max())


class LongestCard(FrameCard):
    key = "longest"
    heading = "Longest word"
    place = (1, 0)
    applies_to = "spelling"
    needs = (LONGEST,)

    def __init__(self, session):
        super().__init__(session)
        self.canvas = Count(self)
        self.add(self.canvas, 1)


class Count(FrameCanvas):
    def draw_frame(self, brush, frame, stage):
        brush.message(self.width(), self.height(), f"{frame[LONGEST]} letters")


@pytest.fixture
def toys():
    registry.register(Letters)
    cards.CARDS.append(LongestCard)
    yield
    cards.CARDS.remove(LongestCard)
    registry.unregister(Letters)


def test_a_toy_model_trains_and_saves_through_the_api(toys, tmp_path):
    engine.train(text="stop the pots here", model="letters", dim=26).save(tmp_path / "toy.w2v")
    assert engine.load_run(tmp_path / "toy.w2v").vectors.similar("stop")[0] == (
        "pots",
        pytest.approx(1),
    )


def test_a_toy_model_and_card_work_in_the_window(toys, user, tmp_path):
    panel = user.space.run_panel
    card = user.cards["longest"]
    assert card.isHidden()
    user.choose(panel.basic.fields["model"], "letters")
    assert [key for key, each in user.cards.items() if each.isVisible()] == ["longest"]
    assert not panel.basic.fields["rate"].isVisible()
    assert user.read(card.canvas) == ["0 letters"]
    user.click(user.space.transport.play)
    assert user.read(card.canvas) == ["8 letters"]
    assert user.faults() == []
    user.will_save(tmp_path / "toy.w2v")
    user.menu("Save the run…")
    user.menu("Keep this run for comparison")
    assert user.space.compare.runs.runs.table.rows
    assert user.banner.startswith("Saved")
    user.start("banking")
    user.open(tmp_path / "toy.w2v")
    assert user.read(card.canvas) == ["8 letters"]
    user.tab("explore")
    assert len(user.space.explore.query.table.rows) == 5
    user.tab("train")
    user.click(user.space.transport.back)
    assert user.read(card.canvas) == ["0 letters"]
