"""Matrices with a known structure, for the tests of `svd`."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import laplacian


def simulate_gaussian(seed=0, rank=5, shape=(100, 80)):
    """The signal, and the signal with noise of variance 0.09."""
    rng = np.random.default_rng(seed)
    signal = rng.normal(size=(shape[0], rank)) @ rng.normal(size=(rank, shape[1]))
    return signal, signal + rng.normal(0, 0.3, shape)


def simulate_counts(seed=0, shape=(100, 80), mean=5):
    rng = np.random.default_rng(seed)
    return rng.poisson(rng.gamma(1, mean / 5, (shape[0], 5)) @ rng.gamma(1, 1, (5, shape[1]))).astype(float)


def make_with_spectrum(d, shape):
    rng = np.random.default_rng(0)
    u, v = (np.linalg.qr(rng.normal(size=(size, len(d))))[0] for size in shape)
    return (u * d) @ v.T


def make_mask(fraction, shape=(100, 80)):
    return np.random.default_rng(99).random(shape) < fraction


def make_chain_laplacian(size):
    return sparse.csr_array(laplacian(sparse.diags_array([1.0, 1.0], offsets=[-1, 1], shape=(size, size))))


def standardize(data, center=False, scale=False):
    data = data - data.mean(axis=1, keepdims=True) if center or scale else data
    sds = data.std(axis=1, keepdims=True)
    return data / np.where(sds > 0, sds, 1) if scale else data


def compute_mse(actual, expected):
    return np.mean((actual - expected) ** 2)


def assert_orthonormal(factor):
    np.testing.assert_allclose(factor.T @ factor, np.eye(factor.shape[1]), atol=1e-8)
