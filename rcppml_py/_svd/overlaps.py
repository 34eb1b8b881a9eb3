"""Inner products of rank-one terms with the data and with each other, over the observed entries."""

from typing import NamedTuple

import numpy as np

from rcppml_py._core import COLUMNS
from rcppml_py._svd.operators import Residuals, StandardizedOperator
from rcppml_py._svd.triplets import Triplets
from rcppml_py._utils.types import Floats


class Overlaps(NamedTuple):
    """With weights d, the terms lower the squared error by 2 d'with_data - d'mutual d."""

    with_data: Floats
    mutual: Floats

    @staticmethod
    def from_triplets(x: StandardizedOperator, fitted: Triplets) -> "Overlaps":
        u, d, v = fitted
        if x.is_complete:
            return Overlaps(np.einsum("ja,ja->a", v, x.multiply(COLUMNS, u)), (u.T @ u) * (v.T @ v))

        def project_residuals(term: Triplets, start: int) -> Floats:
            return np.asarray(
                np.einsum("ja,ja->a", v[:, start:], Residuals(x, term).multiply(COLUMNS, u[:, start:]))
            )

        with_data, mutual = project_residuals(Triplets.create_empty(x.shape), 0), np.empty((len(d), len(d)))
        scale = x.rows.total_squares**0.5 or 1.0  # scaling the term to the data's norm avoids cancellation
        for a in range(len(d)):
            term = Triplets(u[:, [a]], np.full(1, scale), v[:, [a]])
            mutual[a, a:] = mutual[a:, a] = (with_data[a:] - project_residuals(term, a)) / scale
        return Overlaps(with_data, mutual)

    def select_factors(self, indices: np.typing.NDArray[np.intp]) -> "Overlaps":
        return Overlaps(self.with_data[indices], self.mutual[np.ix_(indices, indices)])

    def solve_weights(self, ridge: float) -> Floats:
        """The d >= 0 that minimises the squared error plus ridge * |d|^2."""
        values, vectors = np.linalg.eigh(self.mutual)
        roots = np.sqrt(np.maximum(values, 1e-13) + ridge)
        scale = np.abs(self.with_data).max() or 1.0
        rhs = vectors.T @ self.with_data / scale / roots
        weights = vectors @ (rhs / roots)
        if weights.min() < 0:
            from scipy.optimize import nnls

            weights = nnls((vectors * roots).T, rhs, maxiter=100 * len(rhs))[0]
        return np.asarray(np.where(np.diag(self.mutual) > 0, weights * scale, 0))

    def compute_improvements(self, d: Floats) -> Floats:
        """The decrease in squared error from adding each term to those before it."""
        return np.asarray(
            d * (2 * self.with_data - 2 * np.tril(self.mutual, -1) @ d - np.diag(self.mutual) * d)
        )
