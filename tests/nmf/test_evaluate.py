"""evaluate() and log_likelihood() against direct computation."""

import numpy as np
import pytest
from densities import POWERS, compute_deviance, compute_log_density, compute_model_log_likelihood
from scipy import integrate, sparse, stats
from synthetic_data import LOSSES, simulate_data

import rcppml_py as rml
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._fitting.tweedie_density import compute_saturated_log_density
from rcppml_py._utils.random import create_r_stream

STORAGES = pytest.mark.parametrize("storage", [np.asarray, sparse.csc_array, sparse.csr_array])
MASK = np.random.default_rng(0).random((60, 40)) < 0.2


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("mode", ["per_row", "per_col", "none"])
@STORAGES
def test_log_likelihood_matches_scipy(loss, mode, storage):
    y = simulate_data(loss, mean=0.7)
    model = rml.nmf(y, 3, loss=loss, dispersion="none" if loss == "mse" else mode, seed=1, maxit=10)
    assert model.log_likelihood(storage(y)) == pytest.approx(compute_model_log_likelihood(model, y), rel=1e-9)
    expected = compute_model_log_likelihood(model, np.where(MASK, np.nan, y))
    assert rml.log_likelihood(model, storage(y), MASK) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("mean", [0.5, 5])
@pytest.mark.parametrize("storage", [np.asarray, np.asfortranarray, sparse.csc_array, sparse.csr_array])
def test_scores_include_every_partition(mean, storage):
    y = simulate_data("mse", shape=(901, 703), mean=mean)
    model = rml.nmf(y, 3, loss="gp", dispersion="none", seed=1, maxit=2)
    assert model.evaluate(storage(y), loss="mse") == pytest.approx(np.mean((y - model.prod()) ** 2), rel=1e-9)
    assert model.log_likelihood(storage(y)) == pytest.approx(compute_model_log_likelihood(model, y), rel=1e-9)


@pytest.mark.parametrize("power", [1.1, 1.5, 1.9, 2, 2.3, 3, 4.5])
@pytest.mark.parametrize("phi", [5e-5, 2e-4, 0.05, 0.8])
def test_tweedie_density_has_correct_mass_and_moments(power, phi):
    log_y = np.linspace(*np.clip(np.array([-60, 25]) * np.sqrt(phi), -60, 7), 3001)
    y = np.exp(log_y)
    deviances = np.array([compute_deviance(value, 1.0, power) for value in y])
    is_relevant = deviances < 200 * phi
    density = np.zeros_like(y)
    density[is_relevant] = np.exp(
        compute_saturated_log_density(y[is_relevant], np.full(is_relevant.sum(), phi), power)
        - deviances[is_relevant] / (2 * phi)
    )
    zero_probability = np.exp(-1 / (phi * (2 - power))) if power < 2 else 0
    moments = [integrate.simpson(density * y ** (order + 1), x=log_y) for order in range(3)]
    np.testing.assert_allclose(moments, [1 - zero_probability, 1, 1 + phi], rtol=1e-6)


def test_impossible_count_has_zero_likelihood_and_finite_score():
    y = simulate_data("nb")
    y[0] = 0
    model = rml.nmf(y, 2, loss="nb", seed=1)
    y[0, 0] = 1
    assert model.log_likelihood(y) == -np.inf
    assert all(np.isfinite(model.evaluate(y, loss=loss)) for loss in ("gp", "nb", "tweedie"))


@pytest.mark.parametrize("loss", LOSSES)
@STORAGES
def test_evaluate_equals_mean_loss(loss, storage):
    y = simulate_data(loss, mean=0.7)
    model = rml.nmf(y, 3, loss=loss, seed=1, maxit=10)
    if loss == "nb":
        expected = -compute_model_log_likelihood(model, y)
    else:
        expected = compute_deviance(y, model.prod(), POWERS.get(loss, 1)) / (2 if loss == "gp" else 1)
    assert rml.evaluate(model, storage(y), loss=loss) == pytest.approx(expected / y.size, rel=1e-6)
    assert model.evaluate(storage(y)) == pytest.approx(((y - model.prod()) ** 2).mean())


def test_nb_score_of_non_nb_model_uses_optimal_sizes():
    y = simulate_data("nb", mean=5)
    model = rml.nmf(y, 3, loss="gp", seed=1)
    grid = [
        compute_log_density("nb", y, model.prod(), size).sum(axis=1) for size in np.geomspace(0.01, 1e6, 600)
    ]
    assert model.evaluate(y, loss="nb") == pytest.approx(-np.max(grid, axis=0).sum() / y.size, rel=1e-5)


@STORAGES
@pytest.mark.parametrize("mean", [0.4, 4])
@pytest.mark.parametrize("compat", ["default", "R"])
def test_evaluate_averages_over_selected_entries(storage, mean, compat):
    y = simulate_data("mse", mean=mean)
    model = rml.nmf(y, 3, seed=1)
    y[::9, ::7] = np.nan
    squares = (y - model.prod()) ** 2
    is_test = Holdout.from_fraction(1, 0.1).contains(*np.indices(y.shape).reshape(2, -1)).reshape(y.shape)
    if compat == "R":
        indices = create_r_stream(1).sample_without_replacement(y.size, y.size // 10)
        is_test = np.isin(np.arange(y.size), indices).reshape(y.shape, order="F")
    split = {"test_fraction": 0.1, "test_seed": 1, "compat": compat}
    for arguments, selected in [
        ({"mask": "NA"}, y == y),
        ({"mask": MASK}, ~MASK),
        ({"mask": sparse.csr_array(MASK), "missing_only": True}, MASK),
        ({"mask": "zeros"}, y != 0),
        ({"mask": "zeros", "missing_only": True}, y == 0),
        ({"mask": ["zeros", MASK]}, (y != 0) & ~MASK),
        ({"mask": ["zeros", MASK], "missing_only": True}, (y == 0) | MASK),
        ({"eval_set": "test", **split}, is_test),
        ({"eval_set": "train", "mask": MASK, **split}, ~is_test & ~MASK),
        ({"eval_set": "test", "mask": "zeros", **split}, is_test & (y != 0)),
        ({"eval_set": "train", "mask": MASK, "missing_only": True, **split}, ~is_test & MASK),
        ({"eval_set": "test", "mask": "zeros", "missing_only": True, **split}, is_test & (y == 0)),
    ]:
        assert model.evaluate(storage(y), **arguments) == pytest.approx(np.nanmean(squares[selected])), (
            arguments
        )
    assert model.evaluate(storage(y), np.ones(y.shape)) == 0


def test_sampling_matches_r_sample():
    assert create_r_stream(1).sample_without_replacement(2400, 5).tolist() == [1016, 678, 2176, 929, 1532]


def test_r_model_scores_the_entries_of_r_sample():
    y = simulate_data("mse", mean=4)
    model = rml.nmf(y, 3, seed=1, compat="R")
    squares = ((y - model.prod()) ** 2).ravel(order="F")
    actual = model.evaluate(y, eval_set="test", test_fraction=5 / 2400, test_seed=1)
    assert actual == pytest.approx(squares[[1016, 678, 2176, 929, 1532]].mean())


def test_r_model_with_holdout_includes_d_in_h():
    y = simulate_data("mse", mean=4)
    model = rml.nmf(y, 3, seed=1, test_fraction=0.1, compat="R")
    assert model.evaluate(y, eval_set="test") > 1000 * model.test_loss
    corrected = rml.NMFModel(model.w, np.ones(3), model.h, model.misc)
    assert corrected.evaluate(y, eval_set="test") == pytest.approx(model.test_loss_history[-1], rel=1e-4)


def test_poisson_likelihood_matches_scipy():
    y = simulate_data("gp", mean=60)
    model = rml.nmf(y, 2, loss="gp", dispersion="none", seed=1)
    assert model.log_likelihood(y) == pytest.approx(stats.poisson.logpmf(y, model.prod()).sum(), rel=1e-12)


def test_invalid_arguments_raise():
    y = simulate_data("nb")
    model = rml.nmf(y, 2, loss="nb", seed=1, maxit=2)
    for call, message in [
        (lambda: model.evaluate(y.T), "shape"),
        (lambda: model.evaluate(y, missing_only=True), "needs a mask"),
        (lambda: model.evaluate(y, eval_set="test"), "test_fraction"),
        (lambda: model.evaluate(y, loss="gamma"), "zero"),
        (lambda: model.log_likelihood(y + 0.5), "integer counts"),
        (lambda: rml.evaluate(y, model), "must come from nmf"),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            call()
