"""Singular triplets u diag(d) v', and small dense operations on them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rcppml_py._utils.types import Floats

# A Gram matrix squares the condition number. Above this eigenvalue ratio, enough digits remain.
GRAM_RANGE = 1e-6


class Triplets(NamedTuple):
    u: Floats
    d: Floats
    v: Floats

    @staticmethod
    def create_empty(shape: tuple[int, int]) -> "Triplets":
        return Triplets(np.empty((shape[0], 0)), np.empty(0), np.empty((shape[1], 0)))

    def select_factors(self, indices: Any) -> "Triplets":
        return Triplets(self.u[:, indices], self.d[indices], self.v[:, indices])

    def concatenate(self, other: "Triplets") -> "Triplets":
        return Triplets(*(np.concatenate(arrays, axis=-1) for arrays in zip(self, other, strict=True)))

    def transpose(self) -> "Triplets":
        return Triplets(self.v, self.d, self.u)

    def normalize_signs(self, by: Sequence[bool] = (True, True)) -> "Triplets":
        """Flips each pair of vectors so that u, v or both, as `by` selects, are mostly positive."""
        signs = compute_positive_signs(
            *(factor for factor, is_used in zip((self.u, self.v), by, strict=True) if is_used)
        )
        return Triplets(self.u * signs, self.d, self.v * signs)

    def orthogonalize(self) -> "Triplets":
        """The SVD of the same product."""
        if len(self.u) < len(self.v):
            return self.transpose().orthogonalize().transpose()
        v, singular_values, rotation = compute_thin_svd(self.v)
        return compute_product_svd((self.u * self.d) @ (rotation * singular_values), v)


def compute_positive_signs(*factors: Floats) -> Floats:
    """For each column, the sign that puts most of its squares on positive entries."""
    return np.where(sum(np.einsum("ia,ia->a", factor, np.abs(factor)) for factor in factors) < 0, -1.0, 1.0)


def compute_thin_svd(tall: Floats) -> Triplets:
    squares, v = np.linalg.eigh(tall.T @ tall)
    if squares[0] > GRAM_RANGE * squares[-1] > 0:
        d, v = np.sqrt(squares[::-1]), v[:, ::-1]
        return Triplets(tall @ (v / d), d, v)
    u, d, vt = np.linalg.svd(tall, full_matrices=False)
    return Triplets(u, d, vt.T)


def compute_product_svd(image: Floats, v: Floats) -> Triplets:
    """The SVD of image @ v' for an orthonormal v. Signs are normalised on v, so all solvers agree."""
    u, d, rotation = compute_thin_svd(image)
    v = v @ rotation
    signs = compute_positive_signs(v)
    u *= signs
    return Triplets(u, d, v * signs)
