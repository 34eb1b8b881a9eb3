"""The contract of a back end's single passes, against NumPy and SciPy."""

import numpy as np
import pytest
from scipy import optimize, sparse, stats

from rcppml_py import _core
from rcppml_py._core import AXES, COLUMNS, ROWS

RANK = 4


def build_objective(data, family=_core.Family.gaussian, is_likelihood=False):
    loss = _core.LossConfig()
    loss.family, loss.is_likelihood = family, is_likelihood
    return _core.Objective(data, loss)


def draw_factors(shape, seed=1):
    rng = np.random.default_rng(seed)
    return [rng.uniform(0.1, 1, (size, RANK)) for size in shape]


@pytest.mark.parametrize("axis", AXES)
@pytest.mark.parametrize("single_precision", [False, True])
def test_product_and_moments_match_numpy(backend, counts, axis, single_precision):
    objective = build_objective(backend.load(sparse.csc_array(counts), single_precision))
    oriented = counts if axis == ROWS else counts.T
    fixed = draw_factors(oriented.shape)[1]
    tolerance = 1e-5 if single_precision else 1e-12
    np.testing.assert_allclose(objective.multiply(axis, fixed), oriented @ fixed, rtol=tolerance)
    expected = np.stack([np.ones_like(oriented), oriented != 0, oriented, oriented**2]).sum(axis=2).T
    np.testing.assert_array_equal(objective.get_moments(axis), expected)


def test_least_squares_with_missing_values_matches_scipy(backend, counts):
    values = np.where(np.random.default_rng(2).random(counts.shape) < 0.2, np.nan, counts)
    w, ht = draw_factors(counts.shape)
    model = _core.Model(w, np.ones(RANK), ht)
    actual = build_objective(backend.load(values)).solve(_core.Op.least_squares, COLUMNS, model)
    expected = [optimize.nnls(w[~np.isnan(y)], y[~np.isnan(y)])[0] for y in values.T]
    np.testing.assert_allclose(actual, expected, atol=1e-8)


def test_negative_binomial_loss_with_dropout_matches_scipy(backend, counts):
    w, ht = draw_factors(counts.shape)
    sizes, dropout = np.linspace(0.5, 20, len(w)), np.linspace(0, 0.4, len(w))
    model = _core.Model(w, np.ones(RANK), ht)
    model.dispersion, model.dropout = _core.AxisParameter(ROWS, 1 / sizes), _core.AxisParameter(ROWS, dropout)
    objective = build_objective(backend.load(sparse.csc_array(counts)), _core.Family.negative_binomial, True)
    sizes, dropout = sizes[:, None], dropout[:, None]
    pmf = stats.nbinom.pmf(counts, sizes, sizes / (sizes + w @ ht.T))
    expected = -np.log((1 - dropout) * pmf + dropout * (counts == 0)).sum()
    assert objective.compute_loss(model) == pytest.approx(expected, rel=1e-9)


def test_update_over_two_terms_minimizes_their_weighted_sum(backend, counts):
    """One matrix under Poisson's loss and one under squared error share the factor of their columns."""
    if backend.name == "dask":
        counts = counts[:30, :8]
    rng = np.random.default_rng(3)
    count_w, ht = draw_factors(counts.shape)
    real_w = rng.uniform(0, 1, (9, RANK))
    reals, weight = real_w @ ht.T + rng.normal(0, 0.1, (9, len(ht))), 2.5
    count_data = backend.load(sparse.csc_array(counts))
    real_data = backend.load_beside(count_data, reals.T)
    poisson, gaussian = build_objective(count_data, _core.Family.poisson), build_objective(real_data)
    terms = [
        (poisson, COLUMNS, _core.Model(count_w, np.ones(RANK), ht), 1),
        (gaussian, ROWS, _core.Model(ht, np.ones(RANK), real_w), weight),
    ]
    options = _core.UpdateOptions()
    options.max_newton_steps = 12
    solution = _core.solve_terms(_core.Op.newton_step, terms, options)
    gradient = (1 - counts / (count_w @ solution.T + 1e-300)).T @ count_w
    gradient += weight * (real_w @ solution.T - reals).T @ real_w
    assert solution.min() >= 0
    assert gradient.min() > -1e-5
    assert np.abs(gradient * solution).max() < 1e-5


def test_model_of_another_shape_raises(backend, counts):
    w, ht = draw_factors(counts.shape)
    with pytest.raises(ValueError, match="shape of the data"):
        build_objective(backend.load(counts)).compute_loss(_core.Model(w[1:], np.ones(RANK), ht))
