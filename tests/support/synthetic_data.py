"""Simulated data with known means, dispersions and dropout."""

import numpy as np

LOSSES = ["mse", "gp", "nb", "gamma", "inverse_gaussian", "tweedie"]


def simulate_means(rng, mean, shape=(200, 150), rank=3):
    """Gamma factors with log-normal row and column scales."""
    w = rng.gamma(1, size=(shape[0], rank)) * rng.lognormal(0, 0.5, (shape[0], 1))
    h = rng.gamma(1, size=(rank, shape[1])) * rng.lognormal(0, 0.3, shape[1])
    return w @ h * (mean / (w @ h).mean())


def draw_generalized_poisson(rng, mu, theta):
    """The total size of a Poisson branching process."""
    generation = total = rng.poisson(mu / (1 + theta))
    while generation.any():
        generation = rng.poisson(generation * theta / (1 + theta))
        total = total + generation
    return total


def draw_tweedie(rng, mu, phi, power=1.5):
    jumps = rng.poisson(mu ** (2 - power) / (phi * (2 - power)))
    return rng.gamma(jumps * (2 - power) / (power - 1), phi * (power - 1) * mu ** (power - 1))


def draw_values(rng, family, mu, dispersion=None):
    samplers = {
        "poisson": lambda: rng.poisson(mu),
        "mse": lambda: rng.normal(mu, np.sqrt(0.25 if dispersion is None else dispersion)),
        "gp": lambda: draw_generalized_poisson(rng, mu, 0.5 if dispersion is None else dispersion),
        "nb": lambda: rng.poisson(
            mu * rng.gamma(size := 2 if dispersion is None else dispersion, 1 / size, mu.shape)
        ),
        "gamma": lambda: rng.gamma(1 / (phi := 0.25 if dispersion is None else dispersion), mu * phi),
        "inverse_gaussian": lambda: rng.wald(mu, 1 / (dispersion or 0.05)),
        "tweedie": lambda: draw_tweedie(rng, mu, dispersion or 1.5),
    }
    return samplers[family]().astype(float)


def simulate_data(loss, seed=0, shape=(60, 40), mean=1.0, rank=3):
    """Data in the support of `loss`. If the support includes zero, most entries are zero at low means."""
    rng = np.random.default_rng(seed)
    return draw_values(rng, "poisson" if loss == "mse" else loss, simulate_means(rng, mean, shape, rank))


def apply_dropout(rng, counts, axis, mean=0.3):
    """Returns the zero-inflated counts and the dropout probability of each row or column."""
    size = [1, 1]
    size[axis] = counts.shape[axis]
    dropout = rng.uniform(mean / 3, 5 * mean / 3, size)
    return counts * (rng.random(counts.shape) >= dropout), dropout.ravel()


def relative_error(actual, expected):
    return np.linalg.norm(np.asarray(actual) - expected) / np.linalg.norm(expected)
