"""The class centroids that a guided factor is moved towards."""

import numpy as np

from rcppml_py._guided.classes import Classes
from rcppml_py._utils.types import Floats


def compute_class_offsets(h: Floats, classes: Classes) -> tuple[Floats, Floats]:
    """The unweighted mean of the class means (k x 1), and each class's offset from it (k x classes)."""
    means = classes.compute_means(h)
    center = means.mean(axis=1, keepdims=True)
    return center, means - center


def whiten_offsets(offsets: Floats, classes: Classes) -> Floats:
    """ZCA whitening by the between-class covariance, with oracle approximating shrinkage.

    The two thresholds are absolute, so they are relative only if that covariance has a trace of 1.
    """
    k, sizes = len(offsets), classes.sizes
    covariance = (offsets * sizes) @ offsets.T / sizes.sum()
    trace, square_sum = np.trace(covariance), np.sum(covariance**2)
    denominator = (sizes.sum() + 1 - 2 / k) * (square_sum - trace**2 / k)
    shrinkage = 1.0
    if abs(denominator) >= 1e-12:
        shrinkage = np.clip(((1 - 2 / k) * square_sum + trace**2) / denominator, 0, 1)
    values, vectors = np.linalg.eigh((1 - shrinkage) * covariance + shrinkage * trace / k * np.eye(k))
    return np.asarray(vectors / np.sqrt(np.maximum(values, 1e-10)) @ (vectors.T @ offsets))


def compute_norm(values: Floats) -> float:
    """The Frobenius norm, without overflow or underflow."""
    from scipy.linalg import norm

    return float(norm(values.ravel(order="K"), check_finite=False))


def compute_target_norm(offsets: Floats, classes: Classes) -> float:
    """The Frobenius norm of ``classes.expand_columns(offsets)``."""
    return compute_norm(offsets * np.sqrt(classes.sizes))
