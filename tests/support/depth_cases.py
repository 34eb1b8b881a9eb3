"""Simulated counts for depth models, and a reference likelihood from SciPy."""

import numpy as np
from scipy import stats


def simulate_depth_counts(seed, genes=30, cells=400, log_depth_sd=0.6, log_means=(-1, 4), effect=0):
    """Counts, depths and the true (beta0, beta1, alpha). `effect` is added to the log means."""
    random = np.random.default_rng(seed)
    depth = random.lognormal(0, log_depth_sd, cells)
    beta0, beta1, alpha = (random.uniform(*limits, genes) for limits in (log_means, (0.3, 1.4), (0.05, 1.5)))
    mean = np.exp(beta0[:, None] + beta1[:, None] * np.log(depth) + effect)
    counts = random.negative_binomial(1 / alpha[:, None], 1 / (1 + alpha[:, None] * mean))
    return counts, depth, (beta0, beta1, alpha)


def compute_log_pmf(y, mean, alpha):
    """The product form of the rising factorial keeps a small alpha exact."""
    if alpha == 0:
        return stats.poisson.logpmf(y, mean)
    if alpha > 1e-3:
        return stats.nbinom.logpmf(y, 1 / alpha, 1 / (1 + alpha * mean))
    y = np.asarray(y, dtype=int)
    rising = np.r_[0, np.cumsum(np.log1p(alpha * np.arange(y.max())))][y]
    return stats.poisson.logpmf(y, mean) + mean + rising - (y + 1 / alpha) * np.log1p(alpha * mean)


def compute_log_likelihoods(model, counts):
    rows = zip(counts, np.asarray(model.mean()), model.alpha, strict=True)
    return np.array([compute_log_pmf(*row).sum() for row in rows])
