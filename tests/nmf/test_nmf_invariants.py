"""Invariants of every loss, for every storage, precision, thread count and instruction set."""

import numpy as np
import pytest
from densities import compute_model_loss
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy import sparse
from synthetic_data import LOSSES, relative_error, simulate_data

import rcppml_py as rml

VARIANTS = [
    *({"loss": loss} for loss in LOSSES),
    {"loss": "gp", "dispersion": "none"},
    {"loss": "gp", "dispersion": "per_col", "zi": "row"},
    {"loss": "gp", "dispersion": "none", "zi": "col"},
    {"loss": "nb", "dispersion": "global", "zi": "col"},
    {"loss": "nb", "dispersion": "per_col"},
    {"loss": "nb", "dispersion": "none", "zi": "row"},
]
ROBUST = [{"loss": "mse", "robust": True}, {"loss": "nb", "robust": True}]


def parametrize_variants(variants):
    return pytest.mark.parametrize("variant", variants, ids=lambda v: "-".join(map(str, v.values())))


def fit(data, variant, k=3, **options):
    return rml.nmf(data, k, **{"seed": 1, "tol": 0, "maxit": 10, "mask": "NA", **variant, **options})


@parametrize_variants(VARIANTS + ROBUST)
@pytest.mark.parametrize("mean", [0.4, 8])
def test_result_is_independent_of_storage(variant, mean):
    y = simulate_data(variant["loss"], mean=mean)
    expected = fit(y, variant)
    stored_zeros = sparse.coo_array((y.ravel(), np.indices(y.shape).reshape(2, -1)))
    for data in (sparse.csc_array(y), sparse.csr_matrix(y), stored_zeros, np.asfortranarray(y)):
        actual = fit(data, variant)
        assert actual.loss == pytest.approx(expected.loss, rel=1e-8)
        assert relative_error(actual.prod(), expected.prod()) < 1e-6


@parametrize_variants(VARIANTS)
@pytest.mark.parametrize(("mean", "missing_fraction"), [(0.4, 0), (8, 0), (0.4, 0.1), (8, 0.1), (2, 0.7)])
@pytest.mark.parametrize(("precision", "tolerance"), [("float64", 1e-9), ("float32", 2e-6)])
@pytest.mark.parametrize("regularize", [True, False])
def test_loss_matches_scipy_and_objective_is_monotone(
    variant, mean, missing_fraction, precision, tolerance, regularize, fit_results
):
    y = simulate_data(variant["loss"], shape=(70, 45), mean=mean)
    y[np.random.default_rng(0).random(y.shape) < missing_fraction] = np.nan
    model = fit(y, variant, precision=precision, regularize=regularize)
    assert model.loss == pytest.approx(compute_model_loss(model, y), rel=tolerance)
    history = model.objective_history if regularize else model.loss_history
    assert (np.diff(history) <= 0).all()
    assert history[-1] < history[0] or "zi" in variant
    # The loop rolls back any increase, so only its counts show whether the updates are descent steps.
    if precision == "float64":
        (result,) = fit_results
        assert result.trace.rollback_count == 0
        assert result.trace.overshoot_count < model.iter / 2


@parametrize_variants(VARIANTS + ROBUST)
def test_result_is_bitwise_independent_of_thread_count(variant):
    y = simulate_data(variant["loss"], shape=(1300, 230), mean=0.5)
    one_thread, two_threads = (fit(y, variant, maxit=4, threads=threads) for threads in (1, 2))
    np.testing.assert_array_equal(one_thread.w, two_threads.w)
    np.testing.assert_array_equal(one_thread.h, two_threads.h)
    np.testing.assert_array_equal(one_thread.loss_history, two_threads.loss_history)


@parametrize_variants(VARIANTS + ROBUST)
@pytest.mark.parametrize("name", ["avx2", "avx512"])
@pytest.mark.parametrize(("precision", "tolerance"), [("float64", 1e-6), ("float32", 2e-3)])
def test_instruction_set_agrees_with_baseline(variant, name, precision, tolerance, use_instruction_set):
    y, models = simulate_data(variant["loss"], shape=(1100, 50), mean=0.7), []
    y[::7, ::5] = np.nan
    for instruction_set in (name, "baseline"):
        use_instruction_set(instruction_set)
        models.append(fit(y, variant, maxit=3, precision=precision))
    assert models[0].loss == pytest.approx(models[1].loss, rel=tolerance / 20)
    assert relative_error(models[0].prod(), models[1].prod()) < tolerance


@parametrize_variants(VARIANTS + ROBUST)
@pytest.mark.parametrize("missing_fraction", [0.1, 0.8])
def test_masked_values_have_no_effect(variant, missing_fraction):
    y = simulate_data(variant["loss"], mean=0.8)
    mask = np.random.default_rng(1).random(y.shape) < missing_fraction
    expected = fit(np.where(mask, np.nan, y), variant)
    corrupted = np.where(mask, np.resize([-3.5, np.inf, 0], y.shape), y)
    for data, mask_argument in ((corrupted, sparse.csr_array(mask)), (sparse.csc_array(corrupted), mask)):
        assert relative_error(fit(data, variant, mask=mask_argument).prod(), expected.prod()) < 1e-6


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("retained_fraction", [0.3, 0.8])
def test_zero_mask_equals_nan_mask(loss, retained_fraction):
    y = simulate_data(loss, mean=30) * (np.random.default_rng(2).random((60, 40)) < retained_fraction)
    expected = fit(np.where(y == 0, np.nan, y), {"loss": loss})
    for data, options in ((y, {"mask": "zeros"}), (sparse.csc_array(y), {"sparse": True})):
        assert relative_error(fit(data, {"loss": loss}, **options).prod(), expected.prod()) < 1e-6


@pytest.mark.parametrize("loss", ["mse", "gamma", "inverse_gaussian", "tweedie"])
@pytest.mark.parametrize("scale", [1e-12, 1e12])
@pytest.mark.parametrize("options", [{}, {"robust": True}, {"precision": "float32"}])
def test_rescaling_the_data_rescales_only_d(loss, scale, options):
    y = simulate_data(loss, mean=2)
    baseline, scaled = fit(y, {"loss": loss, **options}), fit(y * scale, {"loss": loss, **options})
    assert relative_error(scaled.d / scale, baseline.d) < 1e-5
    assert relative_error(scaled.w, baseline.w) < 1e-5
    if loss != "mse":
        power = {"gamma": 2, "inverse_gaussian": 3, "tweedie": 1.5}[loss]
        assert relative_error(scaled.dispersion * scale ** (power - 2), baseline.dispersion) < 1e-5


@parametrize_variants(
    [variant for variant in VARIANTS if variant["loss"] not in ("gamma", "inverse_gaussian")]
)
@pytest.mark.parametrize("mean", [0.5, 10])
def test_empty_rows_and_columns_have_zero_factors_and_poisson_limit(variant, mean):
    y = simulate_data(variant["loss"], mean=mean)
    y[3], y[:, 7] = 0, 0
    model = fit(y, variant)
    assert not model.w[3].any()
    assert not model.h[:, 7].any()
    if model.theta is not None and model.dispersion_mode != "global":
        empty = 7 if model.dispersion_mode == "per_col" else 3
        assert model.theta[empty] == {"gp": 0, "nb": 1e6}[model.loss_type]
    assert model.pi_row is None or model.pi_row[3] == 0
    assert model.pi_col is None or model.pi_col[7] == 0


@pytest.mark.filterwarnings("ignore:.*factors are 0")
@pytest.mark.parametrize("loss", LOSSES)
def test_loss_decreases_with_rank_up_to_200(loss):
    y = simulate_data(loss, shape=(90, 70), mean=3)
    losses = [fit(y, {"loss": loss}, k=k, maxit=3).loss for k in (1, 3, 9, 17, 33, 200)]
    assert (np.diff(losses) < 0).all()


@settings(
    max_examples=150,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    variant=st.sampled_from(VARIANTS),
    shape=st.tuples(st.integers(1, 40), st.integers(1, 40)),
    k=st.integers(1, 12),
    mean=st.sampled_from([0.02, 1, 50, 1e5]),
    seed=st.integers(0, 99),
)
@pytest.mark.filterwarnings("ignore:.*factors are 0")
def test_any_small_problem_gives_a_valid_model(fit_results, variant, shape, k, mean, seed):
    y = simulate_data(variant["loss"], seed, shape, min(mean, 50) if variant["loss"] == "tweedie" else mean)
    fit_results.clear()
    model = fit(y, variant, k=k, seed=seed)
    assert all(np.isfinite(factor).all() and (factor >= 0).all() for factor in (model.w, model.d, model.h))
    assert (np.diff(model.objective_history) <= 0).all()
    # Rounding causes rollbacks at an optimum. If k reaches the rank of y, the optimum is not unique and
    # kkt_residual need not vanish there.
    if k < np.linalg.matrix_rank(y) and model.kkt_residual > 1e-4:
        (result,) = fit_results
        assert result.trace.rollback_count == 0
    absolute_tolerance = 1e-9 * (
        1 + (y**2 if variant["loss"] == "mse" else y + 1 / y.mean().clip(0.01)).sum()
    )
    assert model.loss == pytest.approx(compute_model_loss(model, y), rel=1e-6, abs=absolute_tolerance)
