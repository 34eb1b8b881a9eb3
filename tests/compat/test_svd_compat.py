"""`svd` under compat="R": R's recorded results, and behavior that those cases do not cover."""

import numpy as np
import pytest
import r_reference
from scipy import sparse
from svd_data import make_chain_laplacian, make_mask, simulate_counts, simulate_gaussian, standardize

import rcppml_py as rml

CALLS = ("svd", "pca", "variance_explained", "reconstruct", "predict")
NOISY = simulate_gaussian()[1]


@pytest.fixture(autouse=True)
def compat_mode():
    with rml.options(compat="R"):
        yield


@pytest.mark.parametrize(
    "case",
    [case["name"] for case in r_reference.load_reference("svd-clustering")["cases"] if case["call"] in CALLS],
)
def test_svd_matches_r_reference(case):
    r_reference.assert_case_matches("svd-clustering", case)


@pytest.mark.parametrize(
    "ignored",
    [
        {"test_fraction": 0.2, "method": "irlba"},
        {"mask": sparse.csc_array(make_mask(0.2))},
        {"mask": "zeros"},
    ],
)
def test_options_ignored_by_r_have_no_effect(ignored):
    model = rml.svd(simulate_counts(), 3, **ignored)
    np.testing.assert_array_equal(model.d, rml.svd(simulate_counts(), 3).d)
    assert "test_loss" not in model.misc


def test_stored_zeros_of_mask_are_masked_and_fitted_as_zeros():
    mask = sparse.csc_array(make_mask(0.2), dtype=float)
    mask.data[::2] = 0
    model = rml.pca(NOISY + 1, 1, mask=mask, method="deflation", tol=1e-12)
    means = (NOISY + 1).mean(axis=1, keepdims=True)
    assert model.d[0] == pytest.approx(np.linalg.norm(np.where(make_mask(0.2), 0, NOISY + 1) - means, 2))
    assert model.frobenius_norm_sq == pytest.approx(np.sum((NOISY + 1 - means) ** 2))


def test_zero_mask_only_changes_holdout_correction():
    data = sparse.csc_array(simulate_counts(mean=0.5))
    baseline, masked = (rml.svd(data, 1, test_fraction=0.2, method="krylov", mask=m) for m in (None, "zeros"))
    assert baseline.d[0] * 0.8 == pytest.approx(masked.d[0] * (1 - 0.2 * data.nnz / 8000))


def test_model_ignores_row_scaling_unless_compat_is_overridden():
    data = np.where(np.arange(100)[:, None] < 20, 0.1, NOISY)
    model = rml.svd(data, 5, scale=True)
    np.testing.assert_allclose(model.row_sds[:20], np.sqrt(100 * 2.0**-23))
    np.testing.assert_allclose(model.variance_explained(), model.d**2 / 8000)
    with rml.options(compat="default"):
        fitted = (model.u * model.d) @ model.v.T
        np.testing.assert_allclose(model.reconstruct(), fitted + model.row_means[:, None])
        np.testing.assert_allclose(
            model.predict(data), standardize(data, center=True) @ model.v / model.d, atol=1e-12
        )
    np.testing.assert_allclose(model.predict(data, compat="default"), model.u, atol=1e-9)
    refined = rml.svd(data, 2, scale=True, L2=1, method="krylov")
    assert (refined.scaled, refined.row_sds) == (False, None)


def test_deflation_stops_at_zero_factor():
    model = rml.svd(NOISY, 4, L1=1e4)
    assert (model.d.tolist(), model.k_selected, model.iters_per_factor.tolist()) == ([0], 1, [1])


@pytest.mark.parametrize("name", ["L2", "L21", "angular"])
def test_krylov_gram_penalties_shrink_d(name):
    np.testing.assert_allclose(rml.svd(NOISY, 3, method="krylov", **{name: 10}).d, rml.svd(NOISY, 3).d / 11)


@pytest.mark.parametrize(
    "dense", [{"mask": make_mask(0.2)}, {"graph_V": make_chain_laplacian(80).toarray(), "graph_lambda": 1}]
)
def test_dense_masks_and_graphs_raise(dense):
    with pytest.raises(TypeError, match="must be a sparse matrix"):
        rml.svd(NOISY, 2, **dense)
