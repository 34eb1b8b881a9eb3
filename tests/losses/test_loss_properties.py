"""Properties of every loss in the core's registry. A new loss is enrolled without an edit here."""

import math

import numpy as np
import pytest
from scipy import sparse, special, stats

import rcppml_py as rml
from rcppml_py import _core
from rcppml_py._arrays.convert import validate_matrix

RANK = 2
SHAPE = (14, 11)


@pytest.fixture(params=_core.LOSSES, ids=lambda traits: traits.loss_name)
def traits(request):
    return request.param


def get_power(traits):
    return 1.5 if math.isnan(traits.variance_power) else traits.variance_power


def draw_data(traits):
    """Noisy low-rank values in the loss's support, with zeros if it admits them."""
    rng = np.random.default_rng(0)
    means = rng.gamma(1.5, 1, (SHAPE[0], RANK)) @ rng.gamma(1.5, 0.7, (RANK, SHAPE[1]))
    if traits.zero_term == _core.ZeroTerm.impossible:
        return means * rng.gamma(20, 1 / 20, SHAPE)
    counts = rng.negative_binomial(2, 2 / (2 + means)).astype(np.float64)
    return counts if traits.is_count else counts * rng.uniform(0.8, 1.2, SHAPE)


def fit_model(traits, data, **arguments):
    return rml.nmf(data, RANK, loss=traits.loss_name, seed=1, regularize=False, threads=1, **arguments)


def build_objective(traits, values, layout):
    """The public API selects the layout from the values, so only the core can be given another."""
    view = validate_matrix("values", values, 1)[1]
    layout_options = _core.select_layout(values.size, view.stats, _core.ObservedZeros.all, 1, layout)
    loss = _core.LossConfig()
    loss.family, loss.power, loss.is_likelihood = traits.family, get_power(traits), traits.is_count
    return _core.Objective(_core.CpuBackend(1).load(view, layout_options, False), loss)


def build_core_model(traits, w, ht, theta=None):
    model = _core.Model(w, np.ones(RANK), ht)
    if traits.has_dispersion:
        model.dispersion = _core.AxisParameter(_core.ROWS, traits.from_public(theta))
    return model


def test_table_matches_the_family_enum():
    assert [(traits.name, traits.family) for traits in _core.LOSSES] == list(_core.Family.__members__.items())
    assert len({traits.loss_name for traits in _core.LOSSES}) == len(_core.LOSSES)


def test_public_dispersion_round_trips(traits):
    theta = np.array([[0.01, 1], [3, 500]])
    np.testing.assert_allclose(traits.to_public(traits.from_public(theta)), theta, rtol=1e-12)


def test_sparse_and_dense_input_give_the_same_fit(traits):
    data = draw_data(traits)
    expected, actual = (fit_model(traits, matrix, maxit=5) for matrix in (data, sparse.csc_array(data)))
    np.testing.assert_allclose(actual.prod(), expected.prod(), rtol=1e-12)
    assert actual.misc.loss == pytest.approx(expected.misc.loss, rel=1e-12)


@pytest.mark.parametrize("axis", _core.AXES)
def test_sparse_and_dense_layouts_give_the_same_loss_and_minimum(traits, axis):
    data = draw_data(traits)
    data[::3, ::4] = np.nan
    rng = np.random.default_rng(1)
    w, ht = (rng.uniform(0.5, 2, (size, RANK)) for size in SHAPE)
    theta = np.linspace(0.5, 3, SHAPE[0])
    model = build_core_model(traits, w, ht, theta)
    admits_zeros = traits.zero_term != _core.ZeroTerm.impossible
    layouts = (
        _core.Layout.dense,
        _core.Layout.implicit_zero if admits_zeros else _core.Layout.implicit_missing,
    )
    expected, actual = (build_objective(traits, data, layout) for layout in layouts)
    assert actual.compute_loss(model) == pytest.approx(expected.compute_loss(model), rel=1e-12)
    op = _core.Op.least_squares if traits.is_signed else _core.Op.newton_step

    # Single steps may differ: the line search sees a stored zero's value, but an implicit zero's tangent.
    def minimize(objective):
        factors = [w, ht]
        for _ in range(200):
            factors[axis.value] = objective.solve(op, axis, build_core_model(traits, *factors, theta))
        return factors[axis.value]

    np.testing.assert_allclose(minimize(actual), minimize(expected), atol=1e-9)


def test_fit_is_stationary(traits):
    """The finite-difference gradient vanishes at positive coefficients, and is non-negative at zeros."""
    data = draw_data(traits)
    model = fit_model(traits, data, tol=1e-13, maxit=3000)
    objective = build_objective(traits, data, _core.Layout.dense)
    scale = np.sqrt(np.asarray(model.d))
    factors = [np.asarray(model.w) * scale, np.asarray(model.h).T * scale]

    def compute_loss():
        return objective.compute_loss(build_core_model(traits, *factors, np.asarray(model.misc.theta)))

    for factor in factors:
        for index in np.ndindex(factor.shape):
            value = factor[index]
            points = max(value - 1e-6, 0), value + 1e-6
            losses = []
            for factor[index] in points:
                losses.append(compute_loss())
            factor[index] = value
            gradient = (losses[1] - losses[0]) / (points[1] - points[0])
            assert gradient > -1e-3
            assert value * gradient < 1e-3


def compute_generalized_poisson_log_pmf(y, mu, theta):
    """Consul's density: a Poisson probability at the rate a + b y, times a / (a + b y)."""
    rate = (mu + theta * y) / (1 + theta)
    return stats.poisson.logpmf(y, rate) + np.log(mu / (1 + theta) / rate)


def compute_tweedie_log_density(y, mu, phi, power=1.5):
    """A Poisson number of gamma variables."""
    rate, scale = mu ** (2 - power) / (phi * (2 - power)), phi * (power - 1) * mu ** (power - 1)
    counts = np.arange(1, 400)[:, None, None]
    gamma = stats.gamma.logpdf(np.where(y > 0, y, 1), counts * (2 - power) / (power - 1), scale=scale)
    return np.where(y > 0, special.logsumexp(stats.poisson.logpmf(counts, rate) + gamma, axis=0), -rate)


# By loss name, in the datum, the mean and the reported dispersion.
LOG_DENSITIES = {
    "mse": lambda y, mu, _: stats.norm.logpdf(y, mu, np.sqrt(np.mean((y - mu) ** 2))),
    "poisson": lambda y, mu, _: stats.poisson.logpmf(y, mu),
    "gp": compute_generalized_poisson_log_pmf,
    "nb": lambda y, mu, size: stats.nbinom.logpmf(y, size, size / (size + mu)),
    "gamma": lambda y, mu, phi: stats.gamma.logpdf(y, 1 / phi, scale=mu * phi),
    "inverse_gaussian": lambda y, mu, phi: stats.invgauss.logpdf(y, mu * phi, scale=1 / phi),
    "tweedie": compute_tweedie_log_density,
}


def test_log_likelihood_matches_scipy(traits):
    if traits.loss_name not in LOG_DENSITIES:
        pytest.skip(f"no reference density for {traits.loss_name}")
    data = draw_data(traits)
    model = fit_model(traits, data, maxit=10)
    dispersion = model.misc.theta if traits.has_dispersion else model.misc.dispersion
    dispersion = None if dispersion is None else np.asarray(dispersion)[:, None]
    means = np.maximum(model.prod(), 1e-300)
    expected = LOG_DENSITIES[traits.loss_name](data, means, dispersion).sum()
    assert rml.log_likelihood(model, data) == pytest.approx(expected, rel=1e-8)
