import numpy as np
import pytest

from engine.analysis.projection import axes_chart, pca, tsne
from engine.base.errors import Cancelled, UserError
from engine.vectors.table import WordVectors


@pytest.mark.parametrize("shape", [(200, 6), (4, 30)])
def test_pca_agrees_with_scikit_learn(shape):
    PCA = pytest.importorskip("sklearn.decomposition").PCA
    matrix = np.random.default_rng(0).normal(3, 1, shape) * np.arange(1, shape[1] + 1)
    ours = pca(matrix)
    peer = PCA(2).fit(matrix)
    assert ours.coordinates == pytest.approx(peer.transform(matrix))
    assert ours.kept == pytest.approx(peer.explained_variance_ratio_)
    assert pca(matrix[::-1]).axes == pytest.approx(ours.axes)


@pytest.mark.parametrize(
    ("matrix", "kept"), [([[1, 2, 3]], 0), ([[0, 0], [0, 0]], 0), ([[1], [2], [4]], 1)]
)
def test_pca_of_degenerate_points(matrix, kept):
    result = pca(np.array(matrix))
    assert result.coordinates[:, 1].tolist() == [0] * len(matrix)
    assert result.kept.tolist() == [kept, 0]


def test_own_axes_are_cosines_with_the_two_directions():
    matrix = np.array([[-1, 0], [3, 0], [0, -1], [0, 2], [3, -4], [0, 0]])
    vectors = WordVectors(["he", "she", "poor", "rich", "maid", "zero"], matrix, np.arange(6))
    chart = axes_chart(vectors, np.array([4]), ["he", "she", "poor", "rich"])
    assert chart.points[0] == pytest.approx([0.6, -0.8])


def test_tsne_keeps_clusters_apart():
    labels = np.arange(45) % 3
    matrix = np.eye(10)[labels] + np.random.default_rng(0).normal(0, 0.05, (45, 10))
    reports = []
    layout = tsne(matrix, reports.append)
    apart = np.linalg.norm(layout[:, None] - layout, axis=2) + 1e9 * np.eye(45)
    assert (labels[apart.argmin(axis=1)] == labels).all()
    assert reports == sorted(reports)
    assert reports[-1] == pytest.approx(1)


def test_tsne_of_tiny_inputs():
    assert np.isfinite(tsne(np.ones((5, 1)))).all()
    with pytest.raises(UserError, match="Use PCA"):
        tsne(np.eye(4))


def test_tsne_can_be_cancelled():
    def cancel(fraction):
        if fraction > 0.2:
            raise Cancelled

    with pytest.raises(Cancelled):
        tsne(np.eye(20), cancel)
