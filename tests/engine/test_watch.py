import re

import numpy as np
import pytest

from engine.examples import EXAMPLES
from engine.watch.frame import Focus, Observer
from engine.watch.step import Stage
from engine.watch.worksheet import Worksheet, as_latex, number

OPTIONS = [
    {"objective": "softmax"},
    {"objective": "negative"},
    {"objective": "negative", "shared_negatives": True},
]


def evaluate(text):
    """Do a worked line's arithmetic as it is written."""
    python = text.replace("−", "-").replace("×", "*").replace("[", "array([").replace("]", "])")
    return eval(python, {"array": np.array, "exp": np.exp, "log": np.log})


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("pair", [None, 0])
def test_every_worked_line_adds_up(make_trainer, options, pair):
    trainer = make_trainer(EXAMPLES["chinese"].text(), dim=3, **options)
    trainer.step(502)
    sheet = Worksheet(Observer(trainer, 1).frame(Focus(pair=pair)).share, 3)
    lines = [line for stage in Stage for line in sheet.of(stage) if line.working]
    assert len(lines) > 15
    for line in lines:
        assert evaluate(line.working) == pytest.approx(evaluate(line.result), rel=2e-3, abs=2e-3)


def test_latex_keeps_words_as_text(make_trainer):
    trainer = make_trainer("a_b &amp; <s>")
    latex = as_latex(Observer(trainer, 1).frame(Focus()).step, trainer.corpus.words)
    assert r"\text{a\_b}" in latex and r"\text{\&amp;}" in latex
    assert not re.search(r"\de-?\d", latex) and latex.count("{") == latex.count("}")


@pytest.mark.parametrize(
    ("value", "places", "text"),
    [(-0.5, 2, "−0.50"), (-1e-9, 2, "0.00"), (1.5e-5, 4, "1.50e−5"), (2e30, 2, "2.0e30")],
)
def test_numbers(value, places, text):
    assert number(value, places) == text


@pytest.mark.parametrize("options", OPTIONS)
def test_the_parameters_card_shows_the_update_that_is_made(make_trainer, options):
    trainer = make_trainer(**options)
    trainer.step(900)
    before, frame = trainer.theta.copy(), Observer(trainer, 1).frame(Focus(parameter_rows=9))
    trainer.step()
    shown = frame.parameters
    assert shown.updated == pytest.approx(np.stack([trainer.V[shown.rows], trainer.U[shown.rows]]))
    assert shown.touched == np.count_nonzero(trainer.theta != before)


def test_the_map_is_exact_in_two_dimensions_and_its_arrows_add_up_to_the_move(make_trainer):
    trainer = make_trainer(EXAMPLES["banking"].text())
    trainer.step(61)
    chart = Observer(trainer, 1).frame(Focus()).word_map
    assert chart.kept is None and np.array_equal(chart.points, trainer.V)
    trainer.step()
    assert chart.points[1] + chart.pulls.sum(axis=0) + chart.push == pytest.approx(trainer.V[1])


def test_a_projected_map_never_jumps_and_finds_the_principal_plane(make_trainer):
    trainer = make_trainer(EXAMPLES["world"].text(), **EXAMPLES["world"].settings | {"epochs": 4})
    observer, last = Observer(trainer, 1), None
    while not trainer.finished:
        trainer.step(15)
        chart, centred = observer.frame(Focus()).word_map, trainer.V - trainer.V.mean(axis=0)
        if last:
            moved = np.linalg.norm(centred - last[1])
            assert np.linalg.norm(chart.points - last[0]) < 3 * moved + 1e-12
        last = chart.points, centred
    variances = np.linalg.svd(centred, compute_uv=False) ** 2
    assert chart.kept == pytest.approx(variances[:2].sum() / variances.sum(), rel=0.02)


def test_the_bars_hold_the_top_word_of_the_model_and_of_the_text(make_trainer):
    trainer = make_trainer(objective="softmax", min_count=1, radius=2)
    observer = Observer(trainer, 1)
    truth = observer.truth(trainer.schedule.settings(0))
    for _ in range(30):
        trainer.step(20)
        bars = observer.frame(Focus(bars=4)).bars
        assert (trainer.U @ trainer.V[bars.centre]).argmax() in bars.rows
        assert bars.truth.max() == truth.distribution(bars.centre).max()


@pytest.mark.parametrize("options", OPTIONS)
def test_a_brief_frame_has_the_sentence_and_bars_of_a_full_one(make_trainer, options):
    trainer = make_trainer(**options)
    observer = Observer(trainer, 1)
    old = observer.frame(Focus())
    trainer.step(500)
    brief, full = observer.brief_frame(old, Focus()), observer.frame(Focus())
    assert brief.brief and (brief.steps, brief.strip.centre) == (500, full.strip.centre)
    assert np.array_equal(brief.bars.predicted, full.bars.predicted)
