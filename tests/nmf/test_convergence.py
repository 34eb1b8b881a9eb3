"""`converged`, `kkt_residual` and the warning at `maxit`."""

import warnings

import numpy as np
import pytest
from scipy import optimize
from synthetic_data import LOSSES, simulate_data

import rcppml_py as rml


def get_usages(model):
    scores = model.h * model.d[:, None]
    return scores / scores.sum(axis=0)


@pytest.mark.parametrize("seed", [2, 3])
def test_converged_factors_match_tight_tolerance_fit(pbmc3k, seed):
    default, tight = (
        rml.nmf(pbmc3k, 8, loss="gp", dispersion="none", seed=seed, tol=tol) for tol in (1e-4, 2e-6)
    )
    assert default.converged
    assert np.corrcoef(get_usages(default), get_usages(tight))[:8, 8:].max(axis=1).min() >= 0.98


def test_kkt_residual_equals_distance_to_scipy_solution():
    data = simulate_data("mse", mean=3)
    model = rml.nmf(data, 3, seed=1, tol=0, maxit=3)
    scores, optimal = model.h.T * model.d, np.array([optimize.nnls(model.w, column)[0] for column in data.T])
    assert model.kkt_residual == pytest.approx(np.abs(optimal - scores).sum() / scores.sum(), rel=1e-6)


@pytest.mark.parametrize("loss", LOSSES)
def test_kkt_residual_vanishes_at_the_optimum(loss):
    short, tight = (
        rml.nmf(simulate_data(loss, mean=3), 3, loss=loss, seed=1, tol=1e-11, maxit=maxit)
        for maxit in (2, 2000)
    )
    assert tight.kkt_residual < 1e-4 < 1e-2 < short.kkt_residual


def test_reaching_maxit_warns():
    with pytest.warns(rml.ConvergenceWarning, match="maxit=3") as caught:
        assert not rml.nmf(simulate_data("mse"), 3, seed=[1, 2], maxit=3).converged
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize("options", [{}, {"maxit": 3, "tol": 0}, {"maxit": 3, "compat": "R"}])
def test_converged_fixed_length_and_compat_fits_do_not_warn(options):
    with warnings.catch_warnings(action="error"):
        assert rml.nmf(simulate_data("mse"), 3, seed=1, **options).converged == (not options)


@pytest.mark.parametrize("seed", range(4))
def test_unregularized_divergence_is_never_reported_as_a_zero_loss(seed):
    rng = np.random.default_rng(seed)
    ratings = rng.integers(1, 6, (150, 80)) * (rng.random((150, 80)) < 0.05)
    try:
        model = rml.nmf(ratings, 5, mask="zeros", nonneg=False, regularize=False, seed=1)
    except OverflowError as error:
        message = str(error)
    else:
        message = "not finite"
        squared_error = np.sum((model.prod() - ratings)[ratings != 0] ** 2)
        assert model.loss == pytest.approx(squared_error, abs=1e-3 * np.sum(ratings**2))
    assert "not finite" in message


def test_exact_robust_fit_converges():
    assert rml.nmf(np.outer(np.arange(1.0, 9), np.arange(1.0, 11)), 3, seed=1, robust=True).converged


def test_kkt_residual_of_a_penalized_fit_vanishes():
    assert rml.nmf(simulate_data("mse", mean=3), 3, L2=0.01, seed=1, tol=1e-9, maxit=5000).kkt_residual < 1e-4
