"""Each relative of skip-gram against a calculation that shares no code with it."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy import sparse

import engine
from engine.models.counts.svd import leading
from engine.models.word2vec.subwords import pieces_of
from engine.watch.counts import COUNTS
from engine.watch.frame import Focus
from engine.watch.observer import Observer
from tests.helpers import reference, spelled

BACKENDS = pytest.mark.parametrize("backend", ["numpy", "compiled"])


def sigma(z):
    return 1 / (1 + math.exp(-z))


def one_step(trainer):
    """The window, and V and U before it, from the middle of a run."""
    trainer.train(trainer.end // 2)
    window = trainer.schedule.next_window(trainer.cursor)
    before = trainer.tables.copy(np.float64)
    trainer.step()
    return window, before["V"], before["U"]


def judge(h, U, labelled, rate):
    """U after one step on (row, target) pairs, and h's move."""
    after = U.copy()
    move = 0 * h
    for row, target in labelled:
        error = sigma(U[row] @ h) - target
        after[row] -= rate * error * h
        move -= rate * error * U[row]
    return after, move


@BACKENDS
@pytest.mark.parametrize(
    ("model", "subwords"), [("cbow", False), ("skipgram", True), ("cbow", True)]
)
def test_a_step_on_a_mean_of_rows(make_trainer, backend, model, subwords):
    trainer = make_trainer(model=model, subwords=subwords, backend=backend)
    window, V, U = one_step(trainer)
    words = trainer.corpus.words
    names = [trainer.model.row_name("V", row) for row in range(len(V))]
    given = [window.centre]
    targets = window.outside.tolist()
    given, targets = (targets, given) if model == "cbow" else (given, targets)
    x = np.zeros(len(V))
    for word in given:
        pieces = (
            reference("gensim.models.fasttext_inner").compute_ngrams(words[word], 3, 6) * subwords
        )
        for row in (word, *(names.index(piece, trainer.model.size) for piece in pieces)):
            x[row] += 1 / (1 + len(pieces)) / len(given)
    labelled = [(row, 1) for row in targets] + [(row, 0) for row in window.negatives.ravel()]
    after, move = judge(x @ V, U, labelled, window.rate)
    assert np.abs(move).max() > 1e-4
    np.testing.assert_allclose(trainer.tables["U"], after, atol=1e-6)
    np.testing.assert_allclose(trainer.tables["V"], V + np.outer(x, move), atol=1e-6)


@BACKENDS
def test_a_step_down_the_tree(make_trainer, backend):
    trainer = make_trainer(objective="tree", backend=backend)
    window, V, U = one_step(trainer)
    routes = map(trainer.model.output.route, window.outside)
    turns = [turn for route in routes for turn in zip(route.forks, route.left, strict=True)]
    after, move = judge(V[window.centre], U, turns, window.rate)
    np.testing.assert_allclose(trainer.tables["U"], after, atol=1e-6)
    np.testing.assert_allclose(
        trainer.tables["V"][window.centre], V[window.centre] + move, atol=1e-6
    )


def test_the_tree_is_as_short_as_gensims_and_its_chances_sum_to_one(make_trainer):
    trainer = make_trainer(objective="tree")
    trainer.train()
    tree = trainer.model.output
    counts = trainer.model.output.counts
    peer = reference("gensim.models").Word2Vec(hs=1, negative=0, min_count=1, vector_size=1)
    peer.build_vocab_from_freq({str(row): count for row, count in enumerate(counts.tolist())})
    theirs = [len(peer.wv.get_vecattr(str(row), "code")) for row in range(len(counts))]
    routes = [tree.route(row) for row in range(len(counts))]
    assert counts @ [len(route.forks) for route in routes] == counts @ theirs
    scores = trainer.tables["U"] @ trainer.tables["V"][3]
    products = [
        math.prod(sigma(z if left else -z) for z, left in zip(scores[r.forks], r.left, strict=True))
        for r in routes
    ]
    assert sum(products) == pytest.approx(1)
    assert np.exp(tree.log_y_hat(scores)) == pytest.approx(products)
    for side in (True, False):
        below = [r.word for r in routes if r.left[0] == side]
        assert tree.below(0, side) == (min(below), len(below))


def test_two_threads_teach_the_tree_as_well_as_one(make_trainer):
    runs = [
        make_trainer(objective="tree", backend="compiled", epochs=60, threads=n) for n in (1, 2)
    ]
    for run in runs:
        run.train()
    one, two = (run.log.recent(run.end, run.end // 10) for run in runs)
    assert two == pytest.approx(one, rel=0.01)
    assert np.abs(runs[1].tables["U"][0]).max() > 0.01


def test_han_characters_are_pieces():
    assert sorted(pieces_of("苹果")) == sorted(
        ["苹", "果", "<苹", "苹果", "果>", "<苹果", "苹果>", "<苹果>"]
    )


def test_an_unseen_word_is_built_from_its_known_pieces(tmp_path):
    engine.train(
        text="walking dogs bark. talking cats purr.", subwords=True, repeats=2, dim=10
    ).save(tmp_path / "run.w2v")
    vectors = engine.load_run(tmp_path / "run.w2v").vectors
    assert "Walkin" not in vectors
    assert "walking" in dict(vectors.similar("Walkin", top=3))
    low, high = vectors.interval("walkin", "walking")
    assert low <= vectors.similarity("walkin", "walking") <= high
    with pytest.raises(engine.UserError, match="not in the text"):
        vectors.similar("zzz")
    single = engine.train(text="walking dogs bark", subwords=True)._trainer
    rows = [single.model.pieces.row_of[piece] for piece in ("<do", "dog", "<dog")]
    assert single.vectors()["dog"] == pytest.approx(single.tables["V"][rows].mean(axis=0))


def counted(trainer, weigh, centres=math.inf):
    words = trainer.corpus.words[: trainer.model.size]
    radius = trainer.settings.radius
    X = np.zeros((len(words),) * 2)
    for sentence in spelled(trainer.corpus).split(" | "):
        kept = [words.index(word) for word in sentence.split() if word in words]
        for i, a in enumerate(kept * (len(kept) > 1)):
            centres -= 1
            for j, b in enumerate(kept):
                X[a, b] += weigh(abs(i - j)) if 0 < abs(i - j) <= radius and centres >= 0 else 0
    return X


def plain_pmi(X):
    noise = X.sum(axis=0) ** 0.75 / (X.sum(axis=0) ** 0.75).sum()
    with np.errstate(all="ignore"):
        return np.log(X / X.sum() / np.outer(X.sum(axis=1) / X.sum(), noise))


@BACKENDS
def test_ppmi_svd_is_the_dense_calculation(make_trainer, backend):
    trainer = make_trainer(model="ppmi-svd", backend=backend)
    trainer.train()
    left, values, _ = np.linalg.svd(np.nan_to_num(plain_pmi(counted(trainer, lambda _: 1)).clip(0)))
    ours = trainer.vectors().matrix
    theirs = left[:, :6] * np.sqrt(values[:6])
    np.testing.assert_allclose(ours @ ours.T, theirs @ theirs.T, atol=1e-4)


def test_the_table_fills_as_the_window_slides(make_trainer):
    trainer = make_trainer(model="ppmi-svd")
    trainer.step(700)
    tally = Observer(trainer, 0).scene(Focus())[COUNTS]
    X, after = (counted(trainer, lambda _: 1, steps) for steps in (700, 701))
    shown = np.ix_(tally.rows, tally.rows)
    assert tally.pairs == X.sum()
    assert np.array_equal(tally.counts, X[shown])
    assert np.array_equal(tally.adding, (after - X)[shown])
    assert tally.pmi.clip(0) == pytest.approx(np.nan_to_num(plain_pmi(X)[shown]).clip(0))


def test_lanczos_finds_what_a_full_svd_does():
    values, chances = np.random.default_rng(0).random((2, 900, 900), np.float32)
    matrix = sparse.csr_array(values * (chances < 0.02))
    left, values = leading(matrix, 20, 2, lambda _: None)
    true_left, true_values, _ = np.linalg.svd(matrix.toarray())
    assert values == pytest.approx(true_values[:20], rel=1e-4)
    assert np.abs((left * true_left[:, :20]).sum(axis=0)).min() > 0.99


@BACKENDS
def test_glove_is_adagrad_on_its_cells(make_trainer, backend):
    trainer = make_trainer(model="glove", backend=backend, epochs=1)
    X = counted(trainer, lambda gap: 1 / gap)
    cells = trainer.model.cells[["row", "column"]].tolist()
    assert Counter(cells) == Counter(map(tuple, np.argwhere(X).tolist()))
    start = trainer.tables.copy(np.float64)
    v = np.hstack([start["V"], start["bias"]])
    u = np.hstack([start["U"], start["outside-bias"]])
    sums = np.ones((2, *v.shape))
    for i, j in cells:
        miss = v[i, :-1] @ u[j, :-1] + v[i, -1] + u[j, -1] - math.log(X[i, j])
        error = 2 * min(1, (X[i, j] / 100) ** 0.75) * miss
        gradients = error * np.append(u[j, :-1], 1), error * np.append(v[i, :-1], 1)
        for vector, total, gradient in zip(
            (v[i], u[j]), (sums[0, i], sums[1, j]), gradients, strict=True
        ):
            vector -= 0.05 * gradient / np.sqrt(total)
            total += gradient**2
    trainer.train()
    np.testing.assert_allclose(trainer.vectors().matrix, (v + u)[:, :-1], atol=1e-4)


def test_a_setting_that_does_not_apply_is_ignored_with_a_warning(story):
    with pytest.warns(UserWarning, match="--negatives, --subwords"):
        given = engine.train(text=story, model="ppmi-svd", negatives=9, subwords=True)
    assert np.array_equal(
        given.vectors.matrix, engine.train(text=story, model="ppmi-svd").vectors.matrix
    )


def test_shared_negatives_hold_down_the_rate_of_subwords(make_trainer):
    plain, shared = (make_trainer(subwords=True, shared_negatives=on) for on in (False, True))
    assert (plain.settings.rate, shared.settings.rate) == (0.175, 0.1)
