"""Error rates of the depth tests and coverage of the confidence intervals."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from depth_cases import simulate_depth_counts
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import rcppml_py as rml


def simulate_null(seed, cell_count, mean=50, alpha=0.2, covariate_count=0):
    """3,000 genes with slope 1, no curvature, and a coefficient of 0.3 for each covariate."""
    random = np.random.default_rng(seed)
    depth = random.lognormal(0, 0.5, cell_count)
    covariates = pd.DataFrame({"treated": np.arange(cell_count) % 2, "age": random.normal(size=cell_count)})
    covariates = covariates.iloc[:, :covariate_count]
    means = np.tile(mean * depth * np.exp(0.3 * covariates.to_numpy().sum(axis=1)), (3000, 1))
    return random.negative_binomial(1 / alpha, 1 / (1 + alpha * means)), depth, covariates


def compute_coverage(bounds, true_value):
    return ((bounds["lower"] <= true_value) & (true_value <= bounds["upper"])).mean()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("cell_count", "mean", "alpha", "covariate_count"),
    [
        (8, 50, 0.2, 0),
        (8, 50, 0.2, 1),
        (8, 50, 0.2, 2),
        (8, 500, 0.05, 2),
        (8, 10, 0.5, 1),
        (8, 50, 1, 0),
        (12, 50, 0.2, 2),
        (30, 50, 0.2, 2),
    ],
)
def test_error_rates_are_nominal_with_few_samples(seed, cell_count, mean, alpha, covariate_count):
    counts, depth, covariates = simulate_null(seed, cell_count, mean, alpha, covariate_count)
    model = rml.nb_depth_model(counts, depth, covariates=covariates)
    for table in model.test_slope(counts), model.test_curvature(counts):
        assert 0.03 <= (table.p_value.dropna() < 0.05).mean() <= 0.07
    intervals = model.compute_confidence_intervals()
    for label, true_value in ({"beta0": np.log(mean), "beta1": 1} | dict.fromkeys(covariates, 0.3)).items():
        assert compute_coverage(intervals[label], true_value) >= 0.93
    assert compute_coverage(intervals["beta1"], 1) <= 0.98


@pytest.mark.parametrize("slope", ["estimate", "offset"])
def test_large_counts_with_small_alpha_match_least_squares_of_logs(slope):
    """In this limit log(counts) is Gaussian with constant variance, so t and F statistics are exact."""
    counts, depth, covariates = simulate_null(0, 8, mean=1e8, alpha=1e-5, covariate_count=1)
    counts, log_depth = counts[:5], np.log(depth)
    model = rml.nb_depth_model(counts, depth, slope, covariates)
    slopes, curves = model.test_slope(counts), model.test_curvature(counts)
    intervals = model.compute_confidence_intervals(0.9)
    design = np.c_[np.ones(8), covariates, log_depth, log_depth**2]
    for gene, y in enumerate(np.log(counts / depth)):
        offset, linear, quadratic = (sm.OLS(y, design[:, :column_count]).fit() for column_count in (2, 3, 4))
        assert slopes.p_value[gene] == pytest.approx(linear.pvalues[-1], rel=0.02)
        assert curves.p_value[gene] == pytest.approx(quadratic.pvalues[-1], rel=0.02)
        expected = (offset if slope == "offset" else linear).conf_int(0.1)[1]
        assert_allclose(intervals["treated"].loc[gene], expected, atol=0.01 * np.ptp(expected))


def test_fixed_alpha_p_values_and_intervals_match_glm():
    counts, depth, _ = simulate_null(0, 8)
    model, family = rml.nb_depth_model(counts[:1], depth, alpha=0.2), sm.families.NegativeBinomial(alpha=0.2)
    fit = sm.GLM(counts[0], sm.add_constant(np.log(depth)), family).fit(tol=1e-13)
    assert_allclose(model.compute_confidence_intervals(0.9).iloc[0], fit.conf_int(0.1).ravel(), rtol=1e-6)
    table = model.test_slope(counts[:1])
    assert_allclose(table.p_value, stats.chi2.sf(table.statistic, 1))


def test_large_samples_approach_the_asymptotic_results():
    counts, depth, _ = simulate_depth_counts(0, genes=200, cells=2000)
    model = rml.nb_depth_model(counts, depth)
    for table in model.test_slope(counts), model.test_curvature(counts):
        assert_allclose(table.p_value, stats.chi2.sf(table.statistic, 1), atol=1e-3)
    half_width = model.compute_confidence_intervals()["beta1", "upper"] - model.beta1
    assert_allclose(half_width, stats.norm.ppf(0.975) * model.se_beta1, rtol=2e-3)


def test_unidentified_coefficients_have_unbounded_intervals():
    counts, depth, _ = simulate_depth_counts(0, genes=2, cells=20)
    counts[:] = 0
    counts[1, depth.argmax()] = 3
    intervals = rml.nb_depth_model(counts, depth).compute_confidence_intervals()
    assert_array_equal(intervals["beta0"].loc[0], [-np.inf, np.inf])
    assert_array_equal(intervals["beta1"].loc[1], [-np.inf, np.inf])
    assert not intervals.isna().any(axis=None)


def test_invalid_arguments_raise():
    counts, depth, _ = simulate_null(0, 6)
    model = rml.nb_depth_model(counts[:3], depth, covariates=list("aaabcd"))
    with pytest.raises(ValueError, match="6 cells and 6 coefficients leave no residual"):
        model.test_curvature(counts[:3])
    with pytest.raises(ValueError, match="level"):
        model.compute_confidence_intervals(95)
    with pytest.raises(ValueError, match="need standard errors"):
        rml.DepthModel(beta0=0, beta1=1, alpha=0).compute_confidence_intervals()
