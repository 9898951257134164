import json

import numpy as np
import pytest

from engine import skipgram


def dense_gradients(step, V, centre):
    """The step's gradients as whole tables, with zeros in the rows that it leaves alone."""
    grad_V = np.zeros_like(V)
    grad_U = np.zeros_like(V)
    grad_V[centre] = step.grad_v
    grad_U[step.rows] = step.grad_u
    return grad_V, grad_U


@pytest.mark.parametrize("number", range(6))
def test_the_published_cs224n_cases(data, number):
    published = json.loads((data / "cs224n/skipgram-cases.json").read_text())
    case = published["cases"][number]
    words = case["vocabulary"]
    V = np.array(case["V"])
    U = np.array(case["U"])
    centre = words.index(case["centre"])
    outside = [words.index(word) for word in case["outside"]]
    step = skipgram(V, U, centre, outside, case["negatives"])
    grad_V, grad_U = dense_gradients(step, V, centre)
    assert step.loss == pytest.approx(case["expected"]["loss"], abs=1e-8)
    np.testing.assert_allclose(grad_V, case["expected"]["dV"], rtol=0, atol=1e-8)
    np.testing.assert_allclose(grad_U, case["expected"]["dU"], rtol=0, atol=1e-8)


@pytest.mark.parametrize("sampled", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_gradients_match_finite_differences(seed, sampled):
    rng = np.random.default_rng(seed)
    theta = rng.normal(size=(2, 5, 3))
    centre = int(rng.integers(5))
    outside = rng.integers(5, size=4)
    negatives = rng.integers(5, size=(4, 3)) if sampled else None

    def step_at(point):
        V, U = point
        return skipgram(V, U, centre, outside, negatives)

    numeric = np.zeros_like(theta)
    for index in np.ndindex(theta.shape):
        nudge = np.zeros_like(theta)
        nudge[index] = 1e-6
        above = step_at(theta + nudge)
        below = step_at(theta - nudge)
        numeric[index] = (above.loss - below.loss) / 2e-6
    analytic = dense_gradients(step_at(theta), theta[0], centre)
    np.testing.assert_allclose(analytic, numeric, atol=1e-7)


@pytest.mark.parametrize("negatives", [None, [[0]]])
def test_huge_scores_do_not_overflow(negatives):
    V = np.array([[100.0], [0.0]])
    U = np.array([[10.0], [-10.0]])
    assert skipgram(V, U, 0, [1], negatives).loss == pytest.approx(2000)


def test_each_outside_word_needs_its_list_of_negatives():
    with pytest.raises(ValueError, match="one list"):
        skipgram(np.ones((3, 2)), np.ones((3, 2)), 0, [1, 2], [[0]])
