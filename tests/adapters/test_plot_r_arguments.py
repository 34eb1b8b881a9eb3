"""The plot arguments that have R's names."""

import numpy as np
import pytest

import rcppml_py as rml

Figure = pytest.importorskip("matplotlib.figure").Figure


@pytest.fixture(scope="module")
def counts(pbmc_mini):
    return pbmc_mini[:40, :30]


@pytest.fixture(scope="module")
def consensus(counts):
    return rml.consensus_nmf(counts, 3, reps=3, seed=1, maxit=5)


def test_show_train(counts):
    ranks = rml.nmf(counts, [1, 2], seed=1, maxit=3)
    for show_train in True, False:
        ax = rml.plot_cross_validation(ranks, show_train=show_train, ax=Figure().subplots())
        assert ("training" in [line.get_label() for line in ax.lines]) == show_train
    with pytest.raises(TypeError, match="only one"):
        rml.plot_cross_validation(ranks, train=True, show_train=False)


def test_cluster_tree_labels(counts):
    tree, labels = rml.dclust(counts, 5, seed=1), ["a"] * 10 + ["b"] * 20
    ax = rml.plot_cluster_tree(tree, labels=labels, ax=Figure().subplots())
    assert {bars.get_label(): sum(bars.datavalues) for bars in ax.containers} == {"a": 10, "b": 20}
    with pytest.raises(TypeError, match="only one"):
        rml.plot_cluster_tree(tree, labels, labels=labels)


@pytest.mark.parametrize("cluster_rows", [True, False])
@pytest.mark.parametrize("show_clusters", [True, False])
def test_consensus_order_and_clusters(consensus, cluster_rows, show_clusters):
    ax = Figure().subplots()
    rml.plot_consensus(consensus, cluster_rows=cluster_rows, show_clusters=show_clusters, ax=ax)
    clusters = np.asarray(consensus.clusters)
    order = consensus.hclust.order if cluster_rows else np.arange(len(clusters))
    expected = np.asarray(consensus.consensus)[np.ix_(order, order)]
    np.testing.assert_array_equal(ax.images[0].get_array(), expected)
    assert len(ax.patches) == (len(set(clusters)) if show_clusters and cluster_rows else 0)
    assert len(ax.child_axes) == (show_clusters and not cluster_rows)
    for strip in ax.child_axes:
        colors = strip.images[0].get_array()[0]
        np.testing.assert_array_equal((colors[:, None] == colors).all(axis=2), clusters[:, None] == clusters)
