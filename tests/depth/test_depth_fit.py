"""The fit against glm.nb, statsmodels, SciPy and simulated parameters, and its invariants."""

import json
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from depth_cases import compute_log_likelihoods, compute_log_pmf, simulate_depth_counts
from fixture_paths import REFERENCE_DIRECTORY
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import rcppml_py as rml
from rcppml_py import _core

REFERENCE = json.loads((REFERENCE_DIRECTORY / "depth.json").read_text())


@pytest.mark.parametrize("case", REFERENCE["cases"], ids=lambda case: case["name"])
def test_matches_glm_nb(case):
    stored_input = REFERENCE["inputs"][case["args"][0]["input"]]
    counts = np.reshape(stored_input["values"], stored_input["shape"])
    model = rml.nb_depth_model(
        sparse.csc_array(counts) if stored_input["storage"] == "sparse" else counts, **case["kwargs"]
    )
    for field, expected in case["expect"].items():
        assert_allclose(model[field], expected, rtol=case["tol"], err_msg=field)


def compute_statsmodels_loglik(y, design):
    """The maximum over its Poisson and NB fits. The NB value is recomputed to be accurate at small alpha."""
    with warnings.catch_warnings(action="ignore"):
        poisson = sm.GLM(y, design, sm.families.Poisson()).fit()
        nb = sm.NegativeBinomial(y, design).fit(
            np.r_[poisson.params, 0.5], disp=0, maxiter=200, skip_hessian=True
        )
        return np.nanmax(
            [poisson.llf, compute_log_pmf(y, np.exp(design @ nb.params[:-1]), nb.params[-1]).sum()]
        )


@pytest.mark.parametrize("has_types", [False, True])
def test_pbmc3k_likelihood_is_not_below_statsmodels(pbmc3k, has_types):
    types = pd.Series(pbmc3k.attrs["cell_type"], name="type")
    model = rml.nb_depth_model(pbmc3k, covariates=types if has_types else None)
    assert model.converged[model.nonzeros > 0].all()
    design = np.c_[np.ones(len(types)), np.log(model.depth)]
    design = np.c_[design, pd.get_dummies(types, drop_first=True, dtype=float)] if has_types else design
    order = np.argsort(model.mean_count)[np.count_nonzero(model.nonzeros == 0) :]
    genes = np.r_[order[:6], order[-6:], np.random.default_rng(0).choice(order, 18)]
    rows = zip(pbmc3k[genes, :].toarray(), np.asarray(model.mean(genes=genes)), genes, strict=True)
    for y, mean, gene in rows:
        assert model.loglik[gene] == pytest.approx(
            compute_log_pmf(y, mean, model.alpha[gene]).sum(), rel=1e-9
        )
        assert model.loglik[gene] >= compute_statsmodels_loglik(y, design) * (1 + 1e-6)


@pytest.mark.parametrize("alpha", [0, 0.7])
@pytest.mark.parametrize("slope", ["estimate", "offset"])
@pytest.mark.parametrize("columns", [["batch"], ["batch", "age", "sex"], ["score", "batch", "age", "other"]])
def test_coefficients_and_errors_match_glm(alpha, slope, columns):
    counts, depth, _ = simulate_depth_counts(1, genes=3)
    random = np.random.default_rng(2)
    table = pd.DataFrame(
        {
            "batch": random.choice(list("abcd"), 400),
            "age": random.choice([31.0, 47, 62], 400),
            "sex": random.random(400) < 0.5,
            "score": random.normal(100, 3, 400),
            "other": random.random(400),
        }
    )[columns]
    model = rml.nb_depth_model(counts, depth, slope, table, alpha=alpha)
    design = pd.get_dummies(table, drop_first=True, prefix_sep="[").astype(float)
    labels = [name + "]" * ("[" in name) for name in design]
    is_offset = slope == "offset"
    design = np.c_[design, np.ones(400)] if is_offset else np.c_[design, np.ones(400), np.log(depth)]
    family = sm.families.NegativeBinomial(alpha=alpha) if alpha else sm.families.Poisson()
    beta = np.c_[model.coefficients[labels], model.beta0, model.beta1][:, : design.shape[1]]
    errors = np.c_[model.se_coefficients[labels], model.se_beta0, model.se_beta1][:, : design.shape[1]]
    for gene, y in enumerate(counts):
        fit = sm.GLM(y, design, family, offset=np.log(depth) * is_offset).fit(tol=1e-13)
        assert_allclose(beta[gene], fit.params, rtol=1e-6, atol=1e-6)
        assert_allclose(errors[gene], fit.bse, rtol=1e-6)
        assert model.loglik[gene] == pytest.approx(fit.llf, rel=1e-11)


@pytest.mark.parametrize("seed", range(6))
def test_quadrature_matches_sum_over_cells(seed):
    """Dispersed, tied and clustered depths, with slopes that exercise every quadrature rule."""
    random = np.random.default_rng(seed)
    log_depth = [
        random.normal(0, 1, 3000),
        random.integers(-40, 40, 3000) / 9,
        random.choice([-2, 0, 3], 3000) + random.normal(0, 1e-9, 3000),
    ][seed % 3]
    slopes = np.array([-3, 0, 1, 1.7, 5, 20, 80, 300])[:, None]
    mean = np.exp(np.minimum(slopes * (log_depth - np.quantile(log_depth, 0.98) * np.sign(slopes)), 3) + 1)
    counts = random.negative_binomial(0.7, 0.7 / (0.7 + mean))
    batch = random.choice(list("abc"), 3000) if seed > 2 else None
    model = rml.nb_depth_model(counts, np.exp(log_depth), covariates=batch)
    assert_allclose(model.loglik, compute_log_likelihoods(model, counts), rtol=1e-10)


def test_estimated_alpha_maximizes_likelihood():
    """The likelihood of a sparse gene with an outlier can be bimodal."""
    counts, depth, _ = simulate_depth_counts(3, genes=600, cells=60, log_means=(-4, 0))
    counts[:300, depth.argmax()] += np.arange(300) // 10
    model = rml.nb_depth_model(counts, depth)
    for alpha in [0, *np.geomspace(0.01, 300, 12)]:
        assert (rml.nb_depth_model(counts, depth, alpha=alpha).loglik <= model.loglik + 1e-6).all()


def test_intervals_cover_true_values():
    counts, depth, (beta0, beta1, alpha) = simulate_depth_counts(4, genes=3000)
    model = rml.nb_depth_model(counts, depth)
    assert 0.935 < np.mean(np.abs(model.beta0 - beta0) < 1.96 * model.se_beta0) < 0.965
    assert 0.935 < np.mean(np.abs(model.beta1 - beta1) < 1.96 * model.se_beta1) < 0.965
    assert np.median(model.alpha / alpha) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("factor", [1e-30, 7, 1e6])
def test_depth_scale_affects_only_intercept(factor):
    counts, depth, _ = simulate_depth_counts(5)
    model, scaled = rml.nb_depth_model(counts, depth), rml.nb_depth_model(counts, depth * factor)
    for field in "beta1", "alpha", "se_beta1", "loglik":
        assert_allclose(scaled[field], model[field], rtol=1e-9)
    assert_allclose(scaled.beta0, model.beta0 - model.beta1 * np.log(factor), rtol=1e-9)


def test_likelihood_is_continuous_at_poisson_limit():
    counts, depth, _ = simulate_depth_counts(6)
    poisson = rml.nb_depth_model(counts, depth, alpha=0)
    score = ((counts - np.asarray(poisson.mean())) ** 2 - counts).sum(axis=1) / 2
    for alpha in 1e-9, 1e-12, 1e-300:
        near_poisson = rml.nb_depth_model(counts, depth, alpha=alpha)
        assert_allclose(near_poisson.loglik, poisson.loglik + alpha * score, rtol=1e-11)


def test_result_is_bitwise_independent_of_storage_threads_and_blocks(pbmc_mini):
    batch = np.arange(283) % 3 == 0
    model, dense = rml.nb_depth_model(pbmc_mini, covariates=batch, threads=1), pbmc_mini.toarray()
    for counts in (
        dense,
        np.asfortranarray(dense, np.float32),
        sparse.csr_matrix(dense.astype(int)),
        pd.DataFrame(dense),
    ):
        assert_array_equal(rml.nb_depth_model(counts, covariates=batch, threads=2).table, model.table)
    assert_array_equal(
        rml.nb_depth_model(dense[5:50], model.depth, covariates=batch).table, model.table[5:50]
    )
    assert pickle.loads(pickle.dumps(model)).table.equals(model.table)


@pytest.mark.parametrize("name", _core.instruction_sets())
def test_every_instruction_set_matches_scipy_likelihood(name, use_instruction_set):
    counts, depth, _ = simulate_depth_counts(7, cells=401)
    use_instruction_set(name)
    model = rml.nb_depth_model(counts, depth, covariates=np.arange(401) % 2)
    summed = np.asarray(model.logpmf(counts)).sum(axis=1)
    assert model.converged.all()
    assert_allclose([model.loglik, summed], [compute_log_likelihoods(model, counts)] * 2, rtol=1e-11)


def test_degenerate_genes_are_flagged_and_do_not_affect_others():
    counts, depth, _ = simulate_depth_counts(8, genes=8)
    regular_genes = rml.nb_depth_model(counts[5:], depth)
    counts[:4] = 0
    counts[1, depth.argmax()] = counts[2, depth.argmin()] = counts[3, :2] = 3
    counts[4] = 2
    model = rml.nb_depth_model(counts, depth)
    assert model.status[:5].tolist() == [
        "all_zero",
        "infinite_slope",
        "infinite_slope",
        "unstable_slope",
        "ok",
    ]
    assert model.converged[:5].tolist() == [False, False, False, True, True]
    assert model.alpha[4] == 0
    assert_array_equal(model.table[5:], regular_genes.table)
    assert not model.table.isna().any(axis=None)
    assert not model.mean(genes=0).any()
    for kind in "response", "pearson", "deviance":
        assert_allclose(model.residuals(counts, type=kind, genes=[0, 1, 2]), 0, atol=1e-3)
    for test in model.test_slope, model.test_curvature:
        assert test(counts).fdr.isna().tolist() == [True] * 4 + [False] * 4


@pytest.mark.parametrize("empty", ["a", "c"])
@pytest.mark.parametrize("is_matrix", [False, True])
def test_all_zero_level_is_excluded(empty, is_matrix):
    counts, depth, _ = simulate_depth_counts(9, genes=5)
    batch = np.resize(list("abc"), 400)
    is_retained = batch != empty
    counts[:, ~is_retained] = 0
    model = rml.nb_depth_model(
        counts, depth, covariates=np.c_[batch == "b", batch == "c"] if is_matrix else batch
    )
    without_level = rml.nb_depth_model(
        counts[:, is_retained], depth[is_retained], covariates=batch[is_retained]
    )
    assert (model.empty_level & model.converged).all()
    assert np.isinf(model.se_coefficients.iloc[:, 1]).all()
    for field in "beta1", "se_beta1", "alpha", "loglik":
        assert_allclose(model[field], without_level[field], rtol=1e-7)


def test_memory_scales_with_nonzero_count():
    """As a dense array, these counts would require 320 GB."""
    size, random = 200_000, np.random.default_rng(0)
    counts = sparse.coo_array((np.ones(size), random.integers(size, size=(2, size))), (size, size))
    model = rml.nb_depth_model(counts, random.lognormal(0, 0.5, size), "offset")
    assert_allclose(
        np.exp(model.beta0[model.alpha == 0]) * model.depth.sum(), counts.sum(axis=1)[model.alpha == 0]
    )
    assert model.residuals(counts, genes=[1, 2]).shape == (2, size)
