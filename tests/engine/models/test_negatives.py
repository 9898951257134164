"""What negative sampling aims at: σ*, the best loss and the implied ŷ."""

import numpy as np
import pytest
from scipy.special import xlogy

from engine.base.progress import silent
from engine.text.examples import EXAMPLES
from engine.watch.frame import Focus
from engine.watch.observer import Observer
from engine.watch.prediction import PREDICTION

SENTENCE = EXAMPLES["banking"].text()
TURNING = 1
INTO = 2


def prediction(trainer, centre=TURNING):
    return Observer(trainer, 1).scene(Focus(pinned=centre))[PREDICTION]


@pytest.mark.parametrize("backend", ["numpy", "compiled"])
@pytest.mark.parametrize(("negatives", "sigma", "loss"), [(2, 0.7143, 0.6701), (5, 0.5, 1.1090)])
def test_the_worked_figures(make_trainer, backend, negatives, sigma, loss):
    trainer = make_trainer(SENTENCE, objective="negative", negatives=negatives, backend=backend)
    baselines = trainer.model.baselines(silent)
    assert baselines.best == pytest.approx(loss, abs=5e-5)
    assert not baselines.estimated
    assert prediction(trainer).sigma.marks == pytest.approx([sigma, 0, sigma, 0, 0, 0], abs=5e-5)


@pytest.mark.parametrize(("negatives", "sigma", "loss"), [(2, 0.7143, 0.6701), (5, 0.5, 1.1090)])
def test_training_gets_there_and_implies_the_true_frequencies(make_trainer, negatives, sigma, loss):
    settings = {"dim": 8, "epochs": 20_000, "rate": 0.05, "decay": True, "backend": "compiled"}
    trainer = make_trainer(SENTENCE, objective="negative", negatives=negatives, **settings)
    trainer.train()
    shown = prediction(trainer)
    assert shown.sigma.predicted[INTO] == pytest.approx(sigma, abs=0.02)
    assert shown.y_hat.predicted == pytest.approx([0.5, 0, 0.5, 0, 0, 0], abs=0.02)
    assert trainer.log.recent(trainer.cursor, 30_000) == pytest.approx(loss, abs=0.01)


def test_the_implied_prediction_starts_as_the_noise_and_sums_to_one(make_trainer):
    trainer = make_trainer()
    bars = prediction(trainer, 3).y_hat
    noise = trainer.model.output.counts**0.75
    assert bars.predicted == pytest.approx(noise[bars.rows] / noise.sum())
    assert bars.predicted.sum() + bars.rest[0] == pytest.approx(1)


@pytest.mark.parametrize(
    ("options", "tolerance"),
    [
        ({}, 0.01),
        ({"shared_negatives": True}, 0.06),
        ({"negatives_outside": True}, 0.06),
        ({"shared_negatives": True, "negatives_outside": True}, 0.06),
    ],
    ids=str,
)
def test_the_best_loss_is_that_of_the_pairs_and_draws_of_a_run(make_trainer, options, tolerance):
    trainer = make_trainer(epochs=10 if options else 30, min_count=8, subsample=0.02, **options)
    real, noise = np.zeros((2, trainer.model.size, trainer.model.size))
    steps = trainer.schedule.steps(0, trainer.end)
    for window in map(steps.window, range(len(steps))):
        np.add.at(real[window.centre], window.outside, 1)
        np.add.at(noise[window.centre], window.negatives.ravel(), 1)
    both = real + noise
    counted = (xlogy(both, both) - xlogy(real, real) - xlogy(noise, noise)).sum() / real.sum()
    baselines = trainer.model.baselines(silent)
    assert baselines.best == pytest.approx(counted, rel=tolerance)
    assert baselines.estimated == bool(options)


@pytest.mark.parametrize("barring", ["shared_negatives", "negatives_outside"])
def test_neighbours_that_are_never_drawn_can_reach_one(make_trainer, barring):
    trainer = make_trainer(SENTENCE, objective="negative", **{barring: True})
    assert prediction(trainer).sigma.marks[INTO] == 1
    assert prediction(trainer).estimated


def test_both_back_ends_count_the_same_pairs(make_trainer, monkeypatch):
    monkeypatch.setattr("engine.models.word2vec.truth._BLOCK", 300)
    monkeypatch.setattr("engine.models.word2vec.truth._KEPT_PAIRS", 200)
    plain, compiled = (
        make_trainer(backend=b).model.baselines(silent) for b in ("numpy", "compiled")
    )
    assert compiled.best == pytest.approx(plain.best)
    for centre in (0, 5, 30):
        assert compiled.truth.distribution(centre) == pytest.approx(
            plain.truth.distribution(centre)
        )
