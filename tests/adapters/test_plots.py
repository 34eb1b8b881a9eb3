import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

import rcppml_py as rml

EDGE_CASES = ["$a_$", "_hidden", "<b>"]


@pytest.fixture(scope="module")
def counts(pbmc_mini):
    subset = pbmc_mini[:120, :90]
    subset.rownames = [f"<b>$_{name}^$" for name in subset.rownames]
    return subset


@pytest.fixture(scope="module")
def model(counts):
    return rml.nmf(counts, 3, loss="nb", seed=1)


def render_plot(plot, *arguments, **options):
    ax = Figure().subplots()
    assert plot(*arguments, **options, ax=ax) is ax
    ax.figure.savefig(io.BytesIO(), dpi=30)
    return ax


def get_strings(texts):
    return [text.get_text().replace(r"\$", "$") for text in texts]


def test_convergence_plot_matches_history(counts, model):
    np.testing.assert_array_equal(
        render_plot(rml.plot_convergence, model).lines[0].get_ydata(), model.loss_history
    )
    holdout_model = rml.nmf(counts, 2, test_fraction=0.1, seed=1)
    _, test, best = render_plot(rml.plot_convergence, holdout_model).lines
    assert best.get_xdata()[0] == holdout_model.best_iter
    np.testing.assert_array_equal(test.get_ydata(), holdout_model.test_loss_history)
    with pytest.raises(ValueError, match="no loss history"):
        rml.plot_convergence(model.predict(counts))


def test_cross_validation_plot_matches_table(counts, model):
    table = rml.nmf(counts, [1, 2, 4], loss="nb", cv_seed=[1, 2], seed=1)
    test, best = render_plot(rml.plot_cross_validation, table, train=False).lines
    np.testing.assert_allclose(test.get_ydata(), table.by_rank["loss"])
    assert best.get_xdata()[0] == table.best_k
    assert f"best_k: {table.best_k}" in table._repr_html_()
    with pytest.raises(TypeError, match="several ranks"):
        rml.plot_cross_validation(model)
    with pytest.raises(TypeError, match="stores no trials"):
        rml.plot_cross_validation(rml.nmf(counts, "auto", cv_k_range=(1, 2), maxit=2, seed=1, compat="R"))


def test_distribution_plot_matches_bic(counts):
    choice = rml.auto_nmf_distribution(counts, 2, maxit=5, seed=1)
    ax, bic = render_plot(rml.plot_distributions, choice), choice.comparison["bic"]
    assert get_strings(ax.get_yticklabels())[0] == choice.loss
    np.testing.assert_allclose([bar.get_width() for bar in ax.patches], sorted(bic - bic.min()))
    assert choice._repr_html_().count("<table") == 2


@pytest.mark.parametrize("scale", [1, 0.37])
def test_mean_variance_plot_of_poisson_counts_is_linear(scale):
    w, h = np.geomspace(1, 10, 300)[:, None], np.geomspace(1, 10, 400)[None, :]
    data = scale * np.random.default_rng(0).poisson(w @ h)
    ax = render_plot(rml.plot_mean_variance, data, rml.NMFModel(w, [scale], h))
    mean, variance = ax.collections[0].get_offsets().T
    np.testing.assert_allclose(variance, scale * mean, rtol=0.15)
    np.testing.assert_allclose(ax.lines[1].get_ydata(), scale * mean, rtol=0.02)


@pytest.mark.parametrize(("by", "axis"), [("row", 1), ("col", 0)])
@pytest.mark.parametrize("options", [{"loss": "nb", "zi": "row"}, {"loss": "mse"}], ids=str)
def test_zero_fraction_plot_matches_scipy(counts, options, by, axis):
    fit = rml.nmf(counts, 2, seed=1, maxit=10, **options)
    zero_probability = stats.poisson.pmf(0, fit.prod())
    if "zi" in options:
        size, dropout = (np.asarray(values)[:, None] for values in (fit.theta, fit.pi_row))
        zero_probability = dropout + (1 - dropout) * stats.nbinom.pmf(0, size, size / (size + fit.prod()))
    expected, observed = render_plot(rml.plot_zeros, counts, fit, by).collections[0].get_offsets().T
    np.testing.assert_allclose(expected, zero_probability.mean(axis), atol=1e-6)
    np.testing.assert_allclose(observed, (counts.toarray() == 0).mean(axis))


def test_factors_by_group_plot_matches_group_means(model):
    groups = np.resize(EDGE_CASES, 90)
    ax, means = (
        render_plot(rml.plot_factors_by_group, model, groups),
        pd.DataFrame(model.h.T).groupby(groups).mean(),
    )
    np.testing.assert_allclose(ax.images[0].get_array(), means / means.sum())
    assert get_strings(ax.get_yticklabels()) == list(means.index)


def test_top_features_plot_matches_loadings(model):
    ax = render_plot(rml.plot_top_features, model, "nmf2", 4)
    assert get_strings(ax.get_yticklabels()) == list(model.top_features(4)["nmf2"])
    assert [bar.get_width() for bar in ax.patches] == sorted(model.w[:, 1], reverse=True)[:4]
    with pytest.raises(ValueError, match="no factor 3"):
        rml.plot_top_features(model, 3)


def test_biplot_matches_factors(model):
    groups = pd.Series(np.resize(EDGE_CASES, 90), model.colnames)
    ax = render_plot(rml.biplot, model, (2, "nmf1"), "h", groups[::-1])
    assert get_strings(ax.get_legend().get_texts()) == sorted(EDGE_CASES)
    np.testing.assert_array_equal(ax.collections[0].get_offsets(), model.h[[2, 0], ::3].T)
    assert len(render_plot(rml.biplot, model, labels=3).texts) == 3


def test_html_repr_escapes_names(counts, model):
    for result in model, rml.nb_depth_model(counts):
        assert "&lt;b&gt;" in result._repr_html_()
        assert "<b>" not in result._repr_html_()
    assert "theta" in model.misc._repr_html_()


def test_cluster_tree_plot_matches_leaves(counts):
    tree = rml.dclust(counts, 10)
    groups = pd.Series(np.resize([*EDGE_CASES, None], 90), list(counts.colnames))
    ax = render_plot(rml.plot_cluster_tree, tree, groups[::-1])
    widths = np.reshape([bar.get_width() for bar in ax.patches], (4, -1))
    np.testing.assert_array_equal(widths[0], [(groups.iloc[leaf.samples] == "$a_$").sum() for leaf in tree])
    np.testing.assert_array_equal(widths.sum(axis=0), [leaf.size for leaf in tree])
    assert get_strings(ax.get_yticklabels()) == [leaf.id for leaf in tree]
    assert sorted(get_strings(ax.texts)) == sorted(f"{dist:.2f}" for dist in tree.splits.values())
    assert len(render_plot(rml.plot_cluster_tree, rml.dclust(counts, 90)).patches) == 1
    with pytest.raises(TypeError, match="result of dclust"):
        rml.plot_cluster_tree(counts)


def test_consensus_plot_matches_matrix(counts):
    result = rml.consensus_nmf(counts[:30, :], 3, 4, seed=1)
    ax, order = render_plot(rml.plot_consensus, result), result.hclust.order
    np.testing.assert_array_equal(ax.images[0].get_array(), np.asarray(result.consensus)[order][:, order])
    assert [box.get_width() for box in ax.patches] == np.bincount(result.clusters).tolist()
    assert get_strings(ax.get_yticklabels()) == result.clusters.index[order].tolist()
    with pytest.raises(TypeError, match="result of consensus_nmf"):
        rml.plot_consensus(counts)
