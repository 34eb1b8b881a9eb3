"""Log densities from SciPy or from their definitions, sharing no code with the package."""

import numpy as np
from scipy import special, stats


def broadcast_along_axis(values, mode):
    return np.asarray(values)[None, :] if mode in ("per_col", "col") else np.asarray(values)[:, None]


def compute_generalized_poisson_log_density(y, mu, theta):
    rate, offspring_mean = mu / (1 + theta), theta / (1 + theta)
    with np.errstate(divide="ignore", invalid="ignore"):
        positive = np.log(rate) + special.xlogy(y - 1, rate + offspring_mean * y) - special.gammaln(y + 1)
    return np.where(y > 0, positive, 0) - rate - offspring_mean * y


def compute_compound_poisson_log_density(y, mu, phi, power):
    rate = mu ** (2 - power) / (phi * (2 - power))
    jumps = np.arange(1, 200)[:, None, None]
    scale = np.maximum(phi * (power - 1) * mu ** (power - 1), 1e-300)
    terms = stats.poisson.logpmf(jumps, rate) + stats.gamma.logpdf(
        np.where(y > 0, y, scale), jumps * (2 - power) / (power - 1), scale=scale
    )
    return np.where(y > 0, special.logsumexp(terms, axis=0), -rate)


def compute_log_density(loss, y, mu, dispersion=None, dropout=None, power=1.5):
    densities = {
        "mse": lambda: stats.norm.logpdf(y, mu, np.sqrt(np.nanmean((y - mu) ** 2))),
        "gp": lambda: compute_generalized_poisson_log_density(y, mu, dispersion),
        "nb": lambda: stats.nbinom.logpmf(y, dispersion, dispersion / (dispersion + mu)),
        "gamma": lambda: stats.gamma.logpdf(y, 1 / dispersion, scale=mu * dispersion),
        "inverse_gaussian": lambda: stats.invgauss.logpdf(y, mu * dispersion, scale=1 / dispersion),
        "tweedie": lambda: compute_compound_poisson_log_density(y, mu, dispersion, power),
    }
    density = densities[loss]()
    if dropout is not None:
        retained_density = np.log1p(-dropout) + density
        density = np.where(y > 0, retained_density, np.log(dropout + np.exp(retained_density) + 1e-300))
    return np.where(np.isnan(y), 0, density)


def compute_model_log_likelihood(model, y):
    misc = model.misc
    values = misc.dispersion if misc.theta is None else misc.theta
    dispersion = None if values is None else broadcast_along_axis(values, misc.dispersion_mode)
    dropout = next(
        (broadcast_along_axis(misc[f"pi_{axis}"], axis) for axis in ("row", "col") if f"pi_{axis}" in misc),
        None,
    )
    return compute_log_density(misc.loss_type, y, model.prod(), dispersion, dropout, misc.tweedie_power).sum()


def compute_deviance(y, mu, power):
    with np.errstate(divide="ignore", invalid="ignore"):
        if power == 0:
            terms = (y - mu) ** 2
        elif power == 1:
            terms = 2 * special.kl_div(y, mu)
        elif power == 2:
            terms = 2 * (y / mu - 1 - np.log(y / mu))
        else:
            a, b = 1 - power, 2 - power
            terms = 2 * (y**b / (a * b) - np.where(y > 0, y * mu**a, 0) / a + mu**b / b)
    return np.where(np.isnan(y), 0, terms).sum()


POWERS = {"mse": 0, "gamma": 2, "inverse_gaussian": 3, "tweedie": 1.5}


def compute_model_loss(model, y):
    """The expected value of `misc.loss`."""
    if model.loss_type in POWERS:
        return compute_deviance(y, model.prod(), model.misc.tweedie_power or POWERS[model.loss_type])
    return -compute_model_log_likelihood(model, y)
