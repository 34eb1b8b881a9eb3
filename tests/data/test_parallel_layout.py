"""Conversion, layout and transposition on more threads than the machine may have."""

import numpy as np
import pytest
from scipy import sparse

from rcppml_py import _core
from rcppml_py._arrays import convert
from rcppml_py._data.dataset import Dataset


@pytest.fixture(scope="module")
def uneven_matrix():
    """Its rows differ in length by three orders of magnitude, and its values fill huge pages."""
    rng = np.random.default_rng(0)
    densities = np.minimum(rng.lognormal(-1.5, 1.5, (5000, 1)), 0.9)
    return sparse.csc_array(
        (rng.random((5000, 400)) < densities) * rng.integers(1, 9, (5000, 400)), dtype=float
    )


@pytest.mark.parametrize("layout", ["csc", "csr"])
@pytest.mark.parametrize("has_stored_zero", [False, True])
def test_products_match_scipy_on_any_thread_count(uneven_matrix, layout, has_stored_zero):
    matrix = uneven_matrix.asformat(layout, copy=True)
    matrix.data[-5] *= not has_stored_zero
    factors = [np.random.default_rng(1).integers(9, size=(size, 3)).astype(float) for size in matrix.shape]
    for threads in (1, 7):
        objective = _core.Objective(Dataset.from_matrix(matrix, threads).load(), _core.LossConfig())
        np.testing.assert_array_equal(objective.multiply(_core.ROWS, factors[1]), matrix @ factors[1])
        np.testing.assert_array_equal(objective.multiply(_core.COLUMNS, factors[0]), matrix.T @ factors[0])


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int16, np.int32, np.uint64, np.float16, ">f4", ">f8"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_parallel_cast_matches_astype(dtype, order, monkeypatch):
    monkeypatch.setattr(convert, "_MIN_CAST_SIZE", 10)
    array = np.random.default_rng(0).integers(100, size=(13, 17)).astype(dtype, order)
    for data in (array, array[::2, ::-1]):
        matrix = convert.validate_matrix("data", data, 3).matrix
        assert matrix.dtype == (np.float32 if np.can_cast(dtype, np.float32) else np.float64)
        np.testing.assert_array_equal(matrix, data)
