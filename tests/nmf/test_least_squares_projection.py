"""A least-squares projection in one pass agrees with SciPy, and with the fit loop that a warm start takes."""

import numpy as np
import pytest
from scipy import optimize, sparse

import rcppml_py as rml


def simulate_problem(seed):
    rng = np.random.default_rng(seed)
    return rng.gamma(0.5, 1, (40, 4)), rng.poisson(0.7, (40, 25)).astype(float)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("has_zero_factor", [False, True])
def test_solution_matches_scipy(seed, has_zero_factor):
    w, data = simulate_problem(seed)
    w[:, 1] *= not has_zero_factor
    expected = np.transpose([optimize.nnls(w, column)[0] for column in data.T])
    np.testing.assert_allclose(rml.nnls(w=w, A=sparse.csc_array(data)), expected, atol=1e-10)


@pytest.mark.parametrize(
    "options",
    [{"L1": 0.3}, {"L2": 2}, {"L1": 0.3, "nonneg": False}, {"upper_bound": 0.2}, {"mask": "zeros"}],
    ids=str,
)
def test_solution_matches_fit_loop(options):
    w, data = simulate_problem(3)
    expected = rml.nnls(w=w, A=data, warm_start=np.full((4, 25), 0.1), **options)
    np.testing.assert_allclose(rml.nnls(w=w, A=data, **options), expected, atol=1e-8)
