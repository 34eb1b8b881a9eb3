"""The power losses' phi against SciPy's densities and optimizer, and the selection of the Tweedie power."""

import tracemalloc

import numpy as np
import pytest
from densities import compute_deviance, compute_log_density
from scipy import integrate, optimize
from synthetic_data import draw_tweedie, draw_values, simulate_data, simulate_means

import rcppml_py as rml
from rcppml_py._data.dataset import Dataset
from rcppml_py._fitting.dispersion import Dispersion
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._fitting.losses import ScaledLoss
from rcppml_py._fitting.tweedie_density import compute_saturated_log_density
from rcppml_py._nmf.scoring import build_core_model

FAMILIES = [("gamma", 2), ("inverse_gaussian", 3), ("tweedie", 1.2), ("tweedie", 1.5), ("tweedie", 1.8)]
TWEEDIE_POWERS = (1.1, 1.3, 1.5, 1.7)


def simulate_model(loss, power, shape=(12, 30)):
    """Data and the model that generated it."""
    rng = np.random.default_rng(0)
    w, h = rng.gamma(4, 0.2, (shape[0], 2)), rng.gamma(4, 0.3, (2, shape[1]))
    y = draw_tweedie(rng, w @ h, 1.5, power) if loss == "tweedie" else draw_values(rng, loss, w @ h)
    return y, rml.NMFModel(w, np.ones(2), h)


def estimate_phi(y, model, loss, power, mode, leverage_sum=0.0):
    data, dispersion = Dataset.from_matrix(y, 1), Dispersion.from_defaults(loss, mode)
    scaled_loss = ScaledLoss.from_deviance(loss, power, data)
    leverage_sums = np.full(y.shape[dispersion.axis.value], leverage_sum)
    return dispersion.estimate_values(
        scaled_loss.build_objective(data),
        build_core_model(model, scaled_loss),
        scaled_loss,
        0,
        data,
        None,
        leverage_sums,
    )


def maximize_likelihood(loss, power, y, mu, leverage_sum):
    def compute_objective(log_phi):
        return (
            -compute_log_density(loss, y, mu, np.exp(log_phi), power=power).sum() - leverage_sum / 2 * log_phi
        )

    return np.exp(optimize.minimize_scalar(compute_objective, bounds=(-5, 2), options={"xatol": 1e-4}).x)


@pytest.mark.parametrize(("loss", "power"), FAMILIES)
@pytest.mark.parametrize("leverage_sum", [0, 2])
def test_phi_maximizes_adjusted_likelihood(loss, power, leverage_sum):
    y, model = simulate_model(loss, power)
    y[0, ::4] = np.nan
    for mode, index, scale in (
        ("per_row", np.s_[:1], 1),
        ("per_col", np.s_[:, :1], 1),
        ("global", np.s_[:], len(y)),
    ):
        expected = maximize_likelihood(loss, power, y[index], model.prod()[index], scale * leverage_sum)
        actual = estimate_phi(y, model, loss, power, mode, leverage_sum)
        assert actual[0] == pytest.approx(expected, rel=2e-3)


def test_power_1_has_the_pearson_estimate():
    y, model = simulate_model("tweedie", 1.2)
    expected = ((y - model.prod()) ** 2 / model.prod()).sum(axis=1) / (y.shape[1] - 2)
    np.testing.assert_allclose(estimate_phi(y, model, "tweedie", 1, "per_row", 2), expected)


@pytest.mark.parametrize(("loss", "power"), FAMILIES)
def test_excessive_leverage_leaves_phi_below_its_bound(loss, power):
    y, model = simulate_model(loss, power)
    y[0, 3:] = 0 if loss == "tweedie" else np.nan
    phi = estimate_phi(y, model, loss, power, "per_row", 100)
    assert phi.max() < Dispersion.from_defaults(loss, "per_row").maximum / 10


@pytest.mark.parametrize("power", [2.2, 2.5, 4])
@pytest.mark.parametrize("phi", [0.5, 50])
def test_density_above_power_2_has_unit_mass_and_mean(power, phi):
    log_y = np.linspace(-30, 12, 1500)
    y = np.exp(log_y)
    deviances = np.array([compute_deviance(value, 1.0, power) for value in y[:, None]])
    is_relevant = deviances < 200 * phi
    y, log_y, deviances = y[is_relevant], log_y[is_relevant], deviances[is_relevant]
    density = np.exp(compute_saturated_log_density(y, np.full_like(y, phi), power) - deviances / (2 * phi))
    np.testing.assert_allclose(integrate.trapezoid([density * y, density * y**2], log_y), 1, rtol=1e-6)


@pytest.mark.parametrize("power", [1.3, 2.5])
def test_phi_is_equivariant_and_bounded(power):
    y, model = simulate_model("gamma", 2)
    expected = estimate_phi(y, model, "tweedie", power, "per_row")
    scaled_model = rml.NMFModel(model.w, model.d * 1e9, model.h)
    actual = estimate_phi(y * 1e9, scaled_model, "tweedie", power, "per_row")
    np.testing.assert_allclose(actual, expected * 1e9 ** (2 - power), rtol=1e-8)
    options = {"loss": "tweedie", "tweedie_power": power, "seed": 1}
    y /= y.mean()
    unbounded = rml.nmf(y, 1, **options, gamma_phi_min=0).dispersion
    low, high = np.quantile(unbounded, [0.3, 0.7])
    bounded = rml.nmf(y, 1, **options, gamma_phi_min=low, gamma_phi_max=high).dispersion
    np.testing.assert_allclose(bounded, unbounded.clip(low, high))


@pytest.mark.parametrize("mode", ["per_row", "per_col", "global"])
def test_phi_uses_only_training_entries(mode):
    y = simulate_data("tweedie", mean=3)
    options = {"loss": "tweedie", "dispersion": mode, "test_fraction": 0.3, "cv_seed": 5, "seed": 1}
    is_test = Holdout.from_fraction(5, 0.3).contains(*np.indices(y.shape).reshape(2, -1)).reshape(y.shape)
    expected, actual = (rml.nmf(data, 2, maxit=1, **options) for data in (y, y + 1e6 * is_test))
    np.testing.assert_allclose(actual.dispersion, expected.dispersion)


def test_phi_allocates_no_dense_matrix():
    y = rml.simulate_counts(3000, 2000, 2, mean=0.01, seed=1).A
    model = rml.NMFModel(np.ones((3000, 1)), np.array([0.01]), np.ones((1, 2000)))
    estimate_phi(y, model, "tweedie", 1.5, "global")  # loads the modules
    tracemalloc.start()
    estimate_phi(y, model, "tweedie", 1.5, "per_row")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 2000


def test_per_row_likelihood_exceeds_the_nested_global_one(hawaiibirds):
    per_row, pooled = (
        -rml.nmf(hawaiibirds, 8, loss="tweedie", dispersion=mode, seed=1).log_likelihood(hawaiibirds)
        for mode in ("per_row", "global")
    )
    assert per_row < min(pooled, 9200)


@pytest.mark.parametrize(("seed", "shape"), [(1, (100, 80)), (2, (40, 150))])
def test_auto_separates_normalized_counts_from_clipped_gaussian_data(seed, shape):
    truth = rml.simulate_counts(*shape, 3, mean=5, seed=seed)
    counts = truth.A.toarray()
    clipped = np.random.default_rng(seed).normal(truth.w * truth.d @ truth.h, seed).clip(0)
    assert rml.nmf(counts / counts.sum(axis=0), 3, loss="auto", seed=1).loss_type == "tweedie"
    assert rml.nmf(clipped, 3, loss="auto", seed=1).loss_type == "mse"


@pytest.mark.parametrize("power", TWEEDIE_POWERS)
def test_auto_recovers_true_power(power):
    rng = np.random.default_rng(0)
    y = draw_tweedie(rng, simulate_means(rng, 3, (60, 50), 2), 1.5, power)
    assert rml.nmf(y, 2, loss="auto", seed=1).misc.tweedie_power == power


def test_power_is_profiled_only_if_not_specified():
    rng = np.random.default_rng(0)
    y = draw_tweedie(rng, simulate_means(rng, 3, (60, 50), 2), rng.lognormal(0, 1, (60, 1)), 1.3)
    profiled, fixed = (
        rml.auto_nmf_distribution(y, 2, "auto", seed=1, tweedie_power=power) for power in (None, 1.3)
    )
    assert (profiled.comparison["df"] - fixed.comparison["df"]).tolist() == [0, 1]
    np.testing.assert_allclose(profiled.comparison["nll"], fixed.comparison["nll"])
    assert rml.nmf(y, 2, loss="auto", seed=1, tweedie_power=1.5).misc.tweedie_power == 1.5
    assert rml.nmf(y, 2, loss="tweedie", seed=1).misc.tweedie_power == 1.5
    selection = rml.select_nmf_model(y, 2, distributions=["mse", "tweedie"], seed=1)
    assert selection.dispersion == "per_row"
    assert selection.model.misc.tweedie_power == 1.3
