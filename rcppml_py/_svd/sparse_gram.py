"""X's Gram matrix as an operator, for very sparse data in memory."""

import numpy as np
from scipy import sparse

from rcppml_py import _core
from rcppml_py._data.dataset import Dataset
from rcppml_py._svd.lanczos import Vectors
from rcppml_py._svd.operators import StandardizedOperator

_HYPERSPARSE_THRESHOLD = 24  # mean non-zero count per row or column


def is_hypersparse(data: Dataset) -> bool:
    """Whether operations on the dense vectors cost more than those on the non-zeros."""
    return data.stats.nonzeros < _HYPERSPARSE_THRESHOLD * sum(data.shape)


class SparseGram:
    """The Gram matrix of the shorter axis of X / norm, in single precision."""

    @staticmethod
    def supports(x: StandardizedOperator) -> bool:
        # Centring a Gram matrix cancels twice the digits that centring a product does.
        has_small_offsets = x.rows.offset_norm**2 < x.rows.total_squares
        return (
            x.is_single_precision
            and x.data.is_in_memory
            and x.data.is_sparse
            and is_hypersparse(x.data)
            and has_small_offsets
        )

    def __init__(self, x: StandardizedOperator, norm: float) -> None:
        (m, n), weights, offsets = x.shape, x.rows.weights, x.rows.offsets
        matrix = (
            x.data.matrix / norm if weights is None else sparse.diags_array(weights / norm) @ x.data.matrix
        )
        tall = (matrix if m >= n else matrix.T).astype(np.float32)
        arrays = [(copy.indptr, copy.indices, copy.data) for copy in (tall.tocsr(), tall.tocsc())]
        self._product, self._backend = _core.svd.SparseGram(*arrays), x.backend
        self._centering_terms: tuple[Vectors, Vectors] | None = None
        if offsets is not None:
            # With X = tall - p q', the Gram matrix loses terms in q and in tall' p.
            p, q = (offsets / norm, np.ones(n)) if m >= n else (np.ones(n), offsets / norm)
            directions = np.array([p @ tall, q])
            coefficients = np.array([[0, 1], [1, -p @ p]]) @ directions
            self._centering_terms = directions.T.astype(np.float32), coefficients.astype(np.float32)

    def __call__(self, vectors: Vectors) -> Vectors:
        image = self._product.apply(vectors, self._backend)
        if self._centering_terms is not None:
            image -= (vectors @ self._centering_terms[0]) @ self._centering_terms[1]
        return image
