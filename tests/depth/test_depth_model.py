"""Methods, hypothesis tests and plots of a depth model, and errors for invalid input."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from depth_cases import compute_log_pmf, simulate_depth_counts
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats

import rcppml_py as rml

COUNTS, DEPTH, _ = simulate_depth_counts(0, genes=6, cells=40)
BATCH = np.resize(list("ab"), 40)


def test_model_matches_known_values():
    model = rml.DepthModel(beta0=np.log([5, 4]), beta1=[0.6, 1], alpha=0.2, genes=["x", "y"])
    assert model.mean(3, genes="x").item() == pytest.approx(9.666, abs=5e-4)
    assert model.variance(3, genes="x").item() == pytest.approx(28.35, abs=5e-3)
    assert_allclose(model.residuals([[0, 0, 0], [3, 11, 13]], [1, 2, 4], genes="y"), [[-1, 3, -3]])
    assert model.table.loc["y"].to_dict() == {"beta0": np.log(4), "beta1": 1, "alpha": 0.2}


@pytest.mark.parametrize("alpha", [0, 1e-12, 1e-4, 0.3, 50])
def test_log_pmf_matches_scipy(alpha):
    y = np.r_[:70, 500, 3000]
    model = rml.DepthModel(beta0=2, beta1=0.5, alpha=alpha)
    assert_allclose(model.logpmf(y, 4)[0], compute_log_pmf(y, 2 * np.exp(2), alpha), rtol=1e-11)


@pytest.mark.parametrize("alpha", [0, 0.4])
def test_residuals_match_statsmodels(alpha):
    model = rml.nb_depth_model(COUNTS, DEPTH, alpha=alpha)
    family = sm.families.NegativeBinomial(alpha=alpha) if alpha else sm.families.Poisson()
    fit = sm.GLM(COUNTS[2], sm.add_constant(np.log(DEPTH)), family).fit(tol=1e-13)
    for kind in "response", "pearson", "deviance":
        assert_allclose(model.residuals(COUNTS, type=kind)[2], getattr(fit, f"resid_{kind}"), atol=1e-6)
    assert_allclose(
        model.residuals(COUNTS, type="pearson", clip=1)[2], fit.resid_pearson.clip(-1, 1), atol=1e-6
    )


def test_gene_subsets_blocks_and_new_cells_match_full_residuals(pbmc_mini):
    table = pd.DataFrame({"batch": np.resize(list("abc"), 283), "score": np.sin(np.arange(283))})
    model = rml.nb_depth_model(pbmc_mini, covariates=table)
    full = model.residuals(pbmc_mini, type="deviance")
    assert_array_equal(np.vstack(list(model.residual_blocks(pbmc_mini, size=100, type="deviance"))), full)
    subset = model.residuals(pbmc_mini, type="deviance", genes=pbmc_mini.rownames[[7, 3]], cells=slice(5, 9))
    assert_array_equal(subset, full[[7, 3], 5:9])
    assert [*subset.rownames, *subset.colnames] == [*pbmc_mini.rownames[[7, 3]], *pbmc_mini.colnames[5:9]]
    covariates = table.iloc[[8, 2], ::-1].reset_index(drop=True)
    new = model.residuals(pbmc_mini[:, [8, 2]], type="deviance", covariates=covariates)
    assert_allclose(new, full[:, [8, 2]], rtol=1e-12)


def test_likelihood_ratios_match_statsmodels():
    counts, depth, _ = simulate_depth_counts(1, genes=4)
    model, family, t = (
        rml.nb_depth_model(counts, depth, alpha=0.5),
        sm.families.NegativeBinomial(alpha=0.5),
        np.log(depth),
    )
    slopes, curves = model.test_slope(counts), model.test_curvature(counts)
    for gene, y in enumerate(counts):
        offset, line, curve = (sm.GLM(y, np.vander(t, n), family, offset=t).fit(tol=1e-13) for n in (1, 2, 3))
        assert slopes.statistic[gene] == pytest.approx(2 * (line.llf - offset.llf), abs=1e-8)
        assert curves.statistic[gene] == pytest.approx(2 * (curve.llf - line.llf), abs=1e-8)
        assert curves.curvature[gene] == pytest.approx(curve.params[0], abs=1e-6)
    assert_allclose(slopes.fdr, sm.stats.multipletests(slopes.p_value, method="fdr_bh")[1])


def test_p_values_are_uniform_under_the_null_and_small_otherwise():
    random = np.random.default_rng(2)
    depth = random.lognormal(0, 0.6, 600)
    mean = np.vstack(
        [np.tile(3 * depth, (1000, 1)), 3 * depth**0.5, 3 * depth / np.exp(0.6 * np.log(depth) ** 2)]
    )
    counts = random.negative_binomial(3, 3 / (3 + mean))
    model = rml.nb_depth_model(counts, depth, "offset")
    for table, gene in (model.test_slope(counts), 1000), (model.test_curvature(counts), 1001):
        assert stats.kstest(table.p_value[:1000], "uniform").pvalue > 0.01
        assert table.fdr[gene] < 1e-3


def test_size_factors_and_scaling(pbmc_mini):
    dense = pbmc_mini.toarray()
    factors = dense.sum(axis=0) / dense.sum(axis=0).mean()
    assert_allclose([rml.size_factors(pbmc_mini), rml.nb_depth_model(pbmc_mini).depth], [factors] * 2)
    scaled = rml.scale_by_depth(pbmc_mini)
    assert_array_equal(scaled.rownames, pbmc_mini.rownames)
    assert_allclose([scaled.toarray(), rml.scale_by_depth(dense, factors)], [dense / factors] * 2)


def test_median_ratio_is_robust_to_dominant_gene_in_sparse_counts():
    random = np.random.default_rng(3)
    depth = random.lognormal(0, 0.6, 300)
    mean = random.lognormal(-3, 1.5, (4000, 1)) * depth
    mean[0, :100] = 600 * depth[:100]
    counts = random.poisson(mean)
    robust = rml.size_factors(sparse.csc_array(counts), "median_ratio")
    assert_array_equal(robust, rml.size_factors(counts, "median_ratio"))
    assert np.log(robust / depth).std() < 0.1 < 0.3 < np.log(rml.size_factors(counts) / depth).std()


def test_plots_match_model():
    model = rml.nb_depth_model(COUNTS, DEPTH)
    ax = Figure().subplots()
    assert rml.plot_depth_gene(model, sparse.csc_array(COUNTS), 1, groups=BATCH, ax=ax) is ax
    assert_allclose(ax.collections[1].get_offsets(), np.c_[DEPTH, COUNTS[1]][BATCH == "b"])
    assert_allclose(ax.lines[0].get_ydata(), model.mean(ax.lines[0].get_xdata(), genes=1)[0])
    adjusted = rml.nb_depth_model(COUNTS, DEPTH, covariates=BATCH)
    line = rml.plot_depth_gene(adjusted, COUNTS, 1, groups=BATCH, ax=Figure().subplots()).lines[1]
    assert_allclose(line.get_ydata(), adjusted.mean(line.get_xdata(), covariates=["b"] * 200, genes=1)[0])
    for name in "beta1", "alpha":
        ax = rml.plot_depth_parameters(model, name, ax=Figure().subplots())
        assert_allclose(ax.collections[0].get_offsets(), np.c_[COUNTS.mean(axis=1), model[name]])


def replace_cells(values, value):
    values = values.astype(float)
    values[..., [3, 7]] = value
    return values


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"depth": replace_cells(DEPTH, 0)}, "zero in cells 3, 7"),
        ({"depth": replace_cells(DEPTH, -1)}, "negative in cells 3, 7"),
        ({"depth": replace_cells(DEPTH, np.nan)}, "NaN in cells 3, 7"),
        ({"depth": replace_cells(DEPTH, np.inf)}, "infinite in cells 3, 7"),
        ({"depth": replace_cells(DEPTH, 1e-300)}, "orders of magnitude, from cell 3"),
        (
            {"counts": np.ones(3000), "depth": np.arange(1, 3001), "covariates": np.arange(3000).astype(str)},
            "2999 columns",
        ),
        ({"depth": DEPTH[1:]}, "length 39, but counts has 40 cells"),
        ({"depth": np.full(40, 0.3)}, "all depths are equal"),
        ({"counts": replace_cells(COUNTS, 0), "depth": None}, "zero in cells 3, 7"),
        ({"counts": replace_cells(COUNTS, -1)}, "negative: see cells 3, 7"),
        ({"counts": sparse.csr_array(replace_cells(COUNTS, 0.5))}, "integers.*cells 3, 7"),
        ({"counts": sparse.csc_array(replace_cells(COUNTS, np.nan))}, "NaN: see cells 3, 7"),
        (
            {"counts": pd.DataFrame(replace_cells(COUNTS, np.inf)).add_prefix("c")},
            "finite: see cells 'c3', 'c7'",
        ),
        ({"covariates": {"u": BATCH, "v": BATCH}}, r"collinear.*'v\[b\]' is a function of 'u\[b\]'"),
        ({"covariates": 2 * np.log(DEPTH) + 1}, "collinear.*'log depth' is a function of 'x0'"),
        ({"covariates": np.ones(40)}, "collinear.*constant"),
        ({"covariates": np.full(40, 0.1)}, "collinear.*constant"),
        ({"covariates": np.arange(40).astype(str)}, "collinear"),
        ({"covariates": replace_cells(DEPTH, np.nan)}, "missing.*cells 3, 7"),
        ({"covariates": BATCH[1:]}, "39 rows"),
        ({"alpha": -1}, "alpha must be from 0"),
        ({"alpha": [1, 2]}, "each of 6 genes"),
        ({"slope": "fixed"}, "slope must be one of"),
    ],
)
def test_invalid_input_raises(arguments, message):
    with pytest.raises(ValueError, match=message):
        rml.nb_depth_model(**{"counts": COUNTS, "depth": DEPTH, **arguments})


def test_offset_model_supports_equal_depths():
    assert_allclose(np.exp(rml.nb_depth_model(COUNTS, np.ones(40), "offset").beta0), COUNTS.mean(axis=1))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda m: m.residuals(COUNTS[:, ::-1]), ValueError, "depth is required"),
        (lambda m: m.residuals(COUNTS[1:]), ValueError, "5 genes"),
        (lambda m: m.residuals(COUNTS, clip=3), ValueError, "clip applies"),
        (lambda m: m.residuals(COUNTS, genes="x"), KeyError, "no gene is named 'x'"),
        (lambda m: m.residuals(COUNTS, cells=40), IndexError, "40 cells"),
        (lambda m: m.mean([1, 2]), ValueError, "covariates is missing the model's columns"),
        (
            lambda m: m.mean([1, 2], covariates=["a", "z"]),
            ValueError,
            "absent from the training data in cell 1",
        ),
        (lambda m: m.test_slope(COUNTS + 1), ValueError, "fitted to"),
    ],
)
def test_invalid_method_arguments_raise(call, error, message):
    with pytest.raises(error, match=message):
        call(rml.nb_depth_model(COUNTS, DEPTH, covariates=BATCH))


def test_reordered_labels_are_paired(pbmc_mini):
    model = rml.nb_depth_model(pbmc_mini)
    np.testing.assert_array_equal(model.logpmf(pbmc_mini[::-1, :]), model.logpmf(pbmc_mini))
    refitted = rml.nb_depth_model(pbmc_mini, pd.Series(model.depth, pbmc_mini.colnames)[::-1])
    np.testing.assert_array_equal(refitted.beta1, model.beta1)
