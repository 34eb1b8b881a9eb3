"""Defects of R's `svd` are absent. Those of its solver are also absent under compat="R"."""

import numpy as np
import pytest
from scipy import sparse
from svd_data import (
    assert_orthonormal,
    compute_mse,
    make_mask,
    make_with_spectrum,
    simulate_counts,
    simulate_gaussian,
    standardize,
)

import rcppml_py as rml
from rcppml_py._fitting.holdout import Holdout

SIGNAL, NOISY = simulate_gaussian()
COUNTS = simulate_counts()
METHODS = ("auto", "lanczos", "irlba", "randomized", "krylov", "deflation")
in_both_modes = pytest.mark.parametrize("compat", ["default", "R"])


def make_holdout_mask(seed, fraction):
    return Holdout.from_fraction(seed, fraction).contains(*np.indices(NOISY.shape))


@in_both_modes
def test_low_rank_matrix_has_exact_singular_values(compat):
    model = rml.svd(make_with_spectrum([32.86, 13.63], (40, 30)), 4, compat=compat)
    np.testing.assert_allclose(model.d, [32.86, 13.63, 0, 0], atol=1e-12)


@in_both_modes
@pytest.mark.parametrize("data", [COUNTS[:, :4], COUNTS[:, :4].T], ids=["tall", "wide"])
def test_narrow_matrix_has_all_singular_values(data, compat):
    truth = np.linalg.svd(data, compute_uv=False)
    np.testing.assert_allclose(rml.svd(data, 4, method="lanczos", compat=compat).d, truth)
    with pytest.warns(UserWarning, match="reduced from 10 to 4"):
        np.testing.assert_allclose(rml.svd(data, compat=compat).d, truth)


@in_both_modes
@pytest.mark.parametrize("method", METHODS)
def test_every_method_matches_lapack_above_signal_rank(method, compat):
    u, d, _ = np.linalg.svd(NOISY)
    model = rml.svd(NOISY, 10, method=method, compat=compat)
    np.testing.assert_allclose(model.d, d[:10])
    np.testing.assert_allclose(np.abs(model.u), np.abs(u[:, :10]), atol=1e-8)


def test_non_convergence_warns():
    data = sparse.random_array((3000, 2000), density=0.002, rng=0)
    with pytest.warns(UserWarning, match="not converged"):
        assert not rml.pca(data, 3, tol=1e-12, maxit=1).converged


@in_both_modes
@pytest.mark.parametrize(
    "options", [{}, {"nonneg": True}, {"method": "krylov", "L2": 1}, {"k": "auto"}], ids=str
)
def test_result_is_scale_equivariant(options, compat):
    unscaled, tiny = (rml.svd(COUNTS * scale, **{"k": 3} | options, compat=compat) for scale in (1, 1e-7))
    np.testing.assert_allclose(tiny.d, unscaled.d * 1e-7, rtol=1e-6)


@in_both_modes
def test_unmasked_nan_raises(compat):
    is_missing = make_mask(0.01)
    data = np.where(is_missing, np.nan, NOISY)
    for mask in (None, "zeros", sparse.csc_array(np.triu(is_missing))):
        with pytest.raises(ValueError, match="NaN"):
            rml.svd(data, 3, mask=mask, compat=compat)
    model = rml.svd(data, 3, mask=sparse.csc_array(is_missing), method="deflation", compat=compat)
    np.testing.assert_allclose(model.d, rml.svd(NOISY, 3).d, rtol=0.03)


@in_both_modes
@pytest.mark.parametrize("shift", [1e3, 1e4, 1e8])
def test_moments_are_shift_invariant(shift, compat):
    model, expected = (rml.svd(data, 5, scale=True, compat=compat) for data in (NOISY + shift, NOISY))
    np.testing.assert_allclose(model.row_sds, NOISY.std(axis=1), rtol=1e-7)
    np.testing.assert_allclose(model.variance_explained(), expected.variance_explained(), rtol=1e-7)


@pytest.mark.parametrize("method", ["deflation", "krylov"])
def test_nonneg_fit_is_nonnegative_and_matches_nmf_error(method):
    model = rml.svd(COUNTS, 5, nonneg=True, method=method)
    assert min(model.u.min(), model.v.min()) == 0
    assert np.all(np.diff(model.d) <= 0)
    assert compute_mse(model.reconstruct(), COUNTS) < 1.005 * compute_mse(
        rml.nmf(COUNTS, 5, seed=1).prod(), COUNTS
    )


@pytest.mark.parametrize("mask", [None, make_mask(0.2)], ids=["complete", "masked"])
def test_l1_factors_are_sparse_and_d_is_least_squares(mask):
    model = rml.pca(COUNTS, 4, L1=10, method="deflation", mask=mask)
    assert (model.u == 0).mean(axis=0).min() > 0.2
    is_observed = np.ones(COUNTS.shape, bool) if mask is None else ~mask
    terms = np.einsum("ia,ja->ija", model.u, model.v)[is_observed]
    best = np.linalg.lstsq(terms, (COUNTS - model.row_means[:, None])[is_observed])[0]
    np.testing.assert_allclose(model.d, best, rtol=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_nonneg_factors_are_nonzero_for_any_initial_sign(seed):
    assert rml.svd(simulate_counts(seed), 8, nonneg=True, seed=seed).d.min() > 10


def test_zero_factor_warns():
    with pytest.warns(UserWarning, match="have d = 0"):
        model = rml.svd(COUNTS, 5, L1=60)
    assert model.d[-1] == 0 < model.d[0]


@pytest.mark.parametrize("options", [{}, {"nonneg": True}, {"L1": 20}], ids=str)
def test_upper_bound_holds_for_unit_vectors(options):
    model = rml.svd(COUNTS, 3, upper_bound=(0.12, 0.15), **options)
    assert (np.abs(model.u).max(), np.abs(model.v).max()) == (0.12, 0.15)
    np.testing.assert_allclose(np.linalg.norm(np.r_[model.u, model.v], axis=0), np.sqrt(2))
    with pytest.raises(ValueError, match=r"upper_bound for u must be at least 0\.1:"):
        rml.svd(COUNTS, 3, upper_bound=0.05, **options)


@pytest.mark.parametrize("method", ["deflation", "krylov"])
@pytest.mark.parametrize("ridge", ["L2", "L21"])
def test_ridge_shrinkage_is_independent_of_method(ridge, method):
    np.testing.assert_allclose(rml.svd(NOISY, 5, method=method, **{ridge: 10}).d, rml.svd(NOISY, 5).d / 11)


def test_masked_entries_do_not_affect_fit_or_moments():
    mask = make_mask(0.2)
    model, clean = (rml.svd(data, 5, scale=True, mask=mask) for data in (np.where(mask, 1e3, NOISY), NOISY))
    np.testing.assert_array_equal(model.reconstruct(), clean.reconstruct())
    assert compute_mse(model.reconstruct()[mask], SIGNAL[mask]) < 0.05
    # The row means are fitted, so they are closer to the complete data's than the observed means are.
    assert compute_mse(model.row_means, NOISY.mean(axis=1)) < compute_mse(
        NOISY.mean(axis=1, where=~mask), NOISY.mean(axis=1)
    )
    np.testing.assert_allclose(model.row_sds, NOISY.std(axis=1, where=~mask))
    for method in ("lanczos", "irlba", "randomized"):
        with pytest.raises(ValueError, match="does not support a mask"):
            rml.svd(NOISY, 5, mask=mask, method=method)


@pytest.mark.parametrize(("fraction", "error"), [(0.3, 0.02), (0.7, 0.07)])
def test_masked_zeros_are_missing(fraction, error):
    model = rml.svd(sparse.csc_array(NOISY * ~make_mask(fraction)), 5, mask="zeros")
    assert compute_mse(model.reconstruct(), SIGNAL) < error


@pytest.mark.parametrize(("shift", "center"), [(0, False), (20, True)])
def test_auto_selects_true_rank_and_refits(shift, center):
    for seed in range(4):
        data = simulate_gaussian(seed)[1] + shift
        model = rml.svd(data, "auto", center=center, seed=seed)
        assert (model.k_selected, len(model.test_loss), model.auto_rank) == (5, 8, True)
        assert model.test_loss[4] < 0.13
        np.testing.assert_array_equal(model.d, rml.svd(data, 5, center=center).d)


def test_holdout_entries_are_masked_and_scored_on_standardized_scale():
    is_holdout, options = (
        make_holdout_mask(3, 0.3),
        {"k": 5, "scale": True, "test_fraction": 0.3, "cv_seed": 3},
    )
    assert is_holdout.mean() == pytest.approx(0.3, abs=0.015)
    model, perturbed = (rml.svd(data, **options) for data in (NOISY, NOISY + 5 * is_holdout))
    np.testing.assert_array_equal(model.u, perturbed.u)
    for rank in range(1, 6):
        errors = (model[:rank].reconstruct() - NOISY) / model.row_sds[:, None]
        assert model.test_loss[rank - 1] == pytest.approx(np.mean(errors[is_holdout] ** 2))


def test_sparse_holdout_loss_includes_zeros():
    data = simulate_counts(mean=0.5)
    model = rml.svd(sparse.csc_array(data), 2, test_fraction=0.1, cv_seed=3)
    assert model.test_loss[-1] == pytest.approx(
        np.mean((model.reconstruct() - data)[make_holdout_mask(3, 0.1)] ** 2)
    )


def test_sparse_and_dense_holdouts_agree():
    data, options = simulate_counts(mean=0.5), {"center": True, "test_fraction": 0.1, "mask": make_mask(0.1)}
    from_sparse, from_dense = rml.svd(sparse.csr_array(data), 2, **options), rml.svd(data, 2, **options)
    np.testing.assert_allclose(from_sparse.test_loss, from_dense.test_loss, rtol=1e-9)


def test_holdout_preserves_explicit_k():
    model = rml.svd(NOISY, 10, test_fraction=0.1)
    assert (len(model.d), len(model.test_loss), np.argmin(model.test_loss)) == (10, 10, 4)
    with pytest.raises(ValueError, match="test_fraction"):
        rml.svd(NOISY, 10, test_fraction=0.1, method="lanczos")


@pytest.mark.parametrize("outlier", [30, 1e4])
@pytest.mark.parametrize(
    "options", [{"robust": True}, {"robust": "mae"}, {"robust": 2, "center": True}], ids=str
)
def test_robust_ignores_outliers(options, outlier):
    signal, noisy = simulate_gaussian(rank=3)
    model = rml.svd(np.where(make_mask(0.02), outlier, noisy), 3, **options)
    assert compute_mse(model.reconstruct(), signal) < 0.015
    assert_orthonormal(model.u)


@pytest.mark.parametrize("options", [{}, {"L2": 1e-9, "method": "krylov"}], ids=str)
def test_reconstruct_and_predict_apply_row_scaling(options):
    model = rml.svd(NOISY, 5, scale=True, **options)
    assert model.scaled
    assert compute_mse(model.reconstruct(), NOISY) < 0.09
    np.testing.assert_allclose(model.predict(NOISY), model.u, atol=1e-8)


def test_variance_explained_with_constant_rows():
    data = np.where(np.arange(100)[:, None] < 20, 0.1, NOISY)
    model = rml.svd(data, 5, scale=True)
    squares = np.linalg.svd(standardize(data[20:], scale=True), compute_uv=False) ** 2
    np.testing.assert_allclose(model.variance_explained(), squares[:5] / squares.sum())
    np.testing.assert_allclose(model.reconstruct()[:20], 0.1)


@pytest.mark.parametrize("options", [{"nonneg": True}, {"L2": 1}, {"nonneg": True, "mask": make_mask(0.3)}])
def test_variance_explained_equals_error_decrease(options):
    is_observed = ~options.get("mask", make_mask(0))
    full = rml.svd(COUNTS, 4, **options)
    for model in (full, full[[3, 0]]):
        fits = [0, *(model[: rank + 1].reconstruct() for rank in range(len(model.d)))]
        errors = np.array([np.sum((COUNTS - fit)[is_observed] ** 2) for fit in fits])
        np.testing.assert_allclose(model.variance_explained(), -np.diff(errors) / errors[0])


def test_dim_depends_on_compat():
    assert rml.svd(NOISY, 5).dim == (100, 80, 5)
    assert rml.svd(NOISY, 5, compat="R").dim == (100, 5, 5)


@in_both_modes
@pytest.mark.parametrize("rule", ["global", "loss"])
def test_unsupported_convergence_rule_raises(rule, compat):
    with pytest.raises(ValueError, match="convergence must be one of 'factor'"):
        rml.svd(NOISY, 2, convergence=rule, compat=compat)
