"""The Compare tab: two runs, two texts and several models."""

import numpy as np
import pytest

import engine
from engine.formats.studies.study_file import read_study
from engine.text.examples import EXAMPLES
from tests.helpers import theta
from w2v_gui.drawing.theme import theme


def rows(card):
    """The cells of a card's table, by the heading of their row."""
    return {row[0]: row[1:] for row in card.table.rows}


def test_keep_change_and_compare(user):
    user.go(1200)
    user.controller.set_speed(None)
    user.tab("compare")
    tab = user.space.compare.runs
    panel = user.space.run_panel
    assert "Keep this run" in tab.runs.empty.text()
    user.click(tab.keep)
    user.choose(panel.basic.fields["objective"], "negative")
    user.click(panel.again)
    assert rows(tab.runs)["Objective"] == ["Softmax", "Negative sampling"]
    assert rows(tab.runs)["Steps"] == ["1,200", "1,200"]
    assert "cannot be compared" in tab.loss.note.text()
    assert "Approximate" in tab.common.note.text()
    kept, this = (curve.getData()[1] for curve in tab.common.curves)
    assert kept[0] == pytest.approx(np.log(6))
    assert this[0] == pytest.approx(np.log(6))
    assert kept[-1] == pytest.approx(0.557, abs=0.005)
    assert 0.5545 < this[-1] < 1.3
    assert {row[0] for row in tab.word.table.rows[:2]} == {"problems", "into"}
    assert user.share_of(tab.common.plot, theme.colours.below_zero) > 0.001
    assert user.faults() == []
    user.type(tab.box, "nothing")
    assert "not in the text" in tab.word.problem.text()

    user.click(panel.more)
    panel.further.fields["negatives_outside"].click()
    user.click(panel.again)
    assert "Not shown" in tab.common.note.text()
    assert rows(tab.runs)["Cross-entropy"][1] == ""
    assert len(tab.common.curves[1].getData()[1]) == 0
    assert rows(tab.runs)["Objective"][0] == "Softmax"  # the chosen run is still the kept one


def test_a_fork_shares_the_past_and_the_old_run_is_kept_and_finished(user, make_trainer):
    user.go(60)
    user.controller.set_speed(None)
    panel = user.space.run_panel
    user.type(panel.basic.fields["rate"], "0.05")
    user.click(panel.fork)
    user.tab("compare")
    tab = user.space.compare.runs
    assert rows(tab.runs)["Learning rate α"] == ["0.2", "0.05"]
    assert rows(tab.runs)["Settings changed at epoch"] == ["0", "10"]
    straight = make_trainer(EXAMPLES["banking"].text())
    straight.train()
    assert np.array_equal(theta(user.study.kept.snapshot.now), theta(straight))
    kept_curve, this_curve = tab.loss.curves
    epochs, kept = kept_curve.getData()
    _, this = this_curve.getData()
    assert np.array_equal(kept[epochs <= 10], this[epochs <= 10])
    assert this[20] > kept[20]
    user.click(tab.forget)
    assert tab.runs.table.isHidden()


def test_a_long_run_that_went_to_compare_is_not_lost(user, tmp_path):
    user.go(600)
    user.has_trained_for(60)
    user.controller.set_speed(None)
    panel = user.space.run_panel
    for epochs, notice in (("2", "will be kept"), ("3", "will replace")):
        user.type(panel.basic.fields["epochs"], epochs)
        assert notice in panel.warning.text()
        user.click(panel.again)
    assert user.study.kept.snapshot.now.steps == 600
    assert user.frame.steps == 18
    assert not user.window.close()
    user.answer("Cancel")
    user.tab("compare")
    user.click(user.space.compare.runs.keep)
    user.will_save(tmp_path / "kept.w2v")
    user.answer("Save…")
    assert read_study(tmp_path / "kept.w2v").kept.now.steps == 1200
    assert user.study.kept.snapshot.now.steps == 18


def test_swap_goes_back_to_the_kept_run_and_a_slow_one_is_finished_only_on_request(user):
    user.start("world", 20, epochs=200)
    user.menu("Keep this run for comparison")
    tab = user.space.compare.runs
    user.start("chinese", 30)
    assert rows(tab.runs)["Text"] == ["A made-up world", "我想吃… (Chinese)"]
    assert rows(tab.runs)["Steps"] == ["20", "30"]
    assert tab.finish.isVisible()
    assert tab.word.problem.text().startswith("Kept run: “苹果” is not in the text")
    user.click(tab.swap)
    assert user.frame.corpus.name == "world"
    assert user.frame.steps == 20
    assert user.study.kept.snapshot.corpus.name == "chinese"


def test_whole_words_fit_the_tables(user):
    user.start("world", 10**9)
    user.tab("compare")
    user.click(user.space.compare.runs.keep)
    user.start("world", 10**9, objective="negative")
    assert any("daughter" in row for row in user.space.compare.runs.word.table.rows)
    assert user.faults() == []


def test_several_models_in_one_action(user, tmp_path):
    user.start("chinese")
    user.tab("compare")
    user.turn_to(user.space.compare.pages, "models")
    card = user.space.compare.models
    for name in ("tree", "subwords", "glove"):
        user.tick(card.ticks[name])
    user.click(card.train)
    (tmp_path / "pairs.txt").write_text("苹果 米饭 9\n苹果 我 1\n面条 饺子 8\n", "utf-8")
    user.will_open(tmp_path / "pairs.txt")
    user.click(card.score)
    assert list(card.table.model().headings[1:]) == ["Skip-gram", "CBOW", "PPMI-SVD"]
    settings = user.frame.settings
    ppmi_svd = engine.train(
        text=EXAMPLES["chinese"].text(), model="ppmi-svd", dim=settings.dim, radius=settings.radius
    )
    nearest, _ = ppmi_svd.vectors.similar("苹果")[0]
    assert rows(card)["Nearest to 苹果"][2] == nearest
    assert all(rows(card)["pairs.txt"])
    assert all(cell.endswith("%") for cell in rows(card)["Neighbour stability"])
