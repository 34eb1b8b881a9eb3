"""Without constraints or missing values, every solver matches LAPACK."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from svd_data import assert_orthonormal, make_with_spectrum, simulate_counts, simulate_gaussian, standardize

import rcppml_py as rml

SHAPE = 330, 190  # too large to be densified, so sparse storage uses the Lanczos solver
RNG = np.random.default_rng(0)
NOISY = simulate_gaussian(shape=SHAPE)[1]
EDGE_CASES = {
    "noise": RNG.normal(size=SHAPE),
    "wide counts": simulate_counts(shape=SHAPE[::-1], mean=0.1),
    "very sparse": sparse.random_array(SHAPE, density=0.01, rng=0).toarray(),
    "narrow": simulate_counts(shape=(2500, 27), mean=0.2),
    "rank 2": make_with_spectrum([33, 13], SHAPE),
    "shifted": NOISY + 1e6,
    "tiny": NOISY * 1e-100,
    "huge": NOISY * 1e100,
    "rows of all sizes": NOISY * 10 ** RNG.uniform(-8, 8, (SHAPE[0], 1)),
    "graded": make_with_spectrum(10 ** -np.arange(0, 12, 0.7), SHAPE),
    "repeated values": make_with_spectrum(np.r_[np.full(10, 10), np.linspace(9, 1, 60)], SHAPE),
    "equal blocks": np.kron(np.eye(15), RNG.poisson(0.5, (22, 13))),
    "identity": np.eye(*SHAPE),
    "zeros": np.zeros(SHAPE),
}


def assert_is_svd(model, matrix, k):
    truth = np.linalg.svd(matrix, compute_uv=False)
    scale = truth[0] or 1
    np.testing.assert_allclose(model.d, truth[:k], rtol=1e-5, atol=1e-13 * scale)
    assert_orthonormal(model.u)
    assert_orthonormal(model.v)
    for residuals in (matrix @ model.v - model.u * model.d, matrix.T @ model.u - model.v * model.d):
        assert np.linalg.norm(residuals / scale, axis=0).max() < 2e-5


@pytest.mark.parametrize(
    "options", [{}, {"center": True}, {"scale": True}], ids=["raw", "centered", "scaled"]
)
@pytest.mark.parametrize("name", EDGE_CASES)
def test_singular_values_match_lapack(name, options):
    matrix = standardize(EDGE_CASES[name], **options)
    for storage in (np.asarray, sparse.csc_array):
        model = rml.svd(storage(EDGE_CASES[name]), 12, **options)
        assert_is_svd(model, matrix, 12)
        assert model.frobenius_norm_sq == pytest.approx(np.sum(matrix**2), rel=1e-6)


@pytest.mark.parametrize("shape", [(3000, 120), (120, 3000), (420, 400)])
@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray, np.float32])
def test_large_dense_arrays_match_lapack(shape, layout):
    data = layout(simulate_gaussian(shape=shape)[1] + 3)
    assert_is_svd(rml.svd(data, 7, scale=True), standardize(data.astype(float), scale=True), 7)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.integers(1, 40), st.integers(1, 40), st.floats(0, 1), st.floats(0, 1), st.booleans())
def test_any_shape_rank_and_density_matches_lapack(m, n, fraction, density, center):
    data = sparse.random_array((m, n), density=density, rng=m * n)
    k, matrix = max(1, round(fraction * min(m, n))), standardize(data.toarray(), center)
    assert_is_svd(rml.svd(data, k, center=center), matrix, k)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rcppml_py._svd.strategy.prefers_lapack", lambda *_: False)
        assert_is_svd(rml.svd(data, k, center=center), matrix, k)


def test_vectors_and_signs_are_independent_of_storage_and_seed():
    dense = rml.pca(NOISY, 5)
    for other in (rml.pca(sparse.csr_array(NOISY), 5), rml.pca(sparse.csc_array(NOISY), 5, seed=7)):
        np.testing.assert_allclose(other.u, dense.u, atol=1e-5)
        np.testing.assert_allclose(other.v, dense.v, atol=1e-5)


def test_zero_tol_reaches_double_precision():
    data = EDGE_CASES["wide counts"]
    model = rml.svd(sparse.csc_array(data), 6, tol=0)
    np.testing.assert_allclose(data @ model.v, model.u * model.d, atol=1e-12 * model.d[0])
    np.testing.assert_allclose(data.T @ model.u, model.v * model.d, atol=1e-12 * model.d[0])


def test_large_sparse_matrix_is_not_densified():
    size = 200_000
    values = np.r_[300.0, 200, np.ones(size - 2)]
    model = rml.pca(sparse.diags_array(values, format="csc"), 2)
    np.testing.assert_allclose(model.d, values[:2], rtol=1e-5)
