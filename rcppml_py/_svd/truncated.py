"""The truncated SVD of a matrix that is known only by its products."""

from typing import NamedTuple

import numpy as np

from rcppml_py import _core
from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._svd.lanczos import Lanczos, LanczosSettings, Vectors
from rcppml_py._svd.operators import Operator, StandardizedOperator
from rcppml_py._svd.row_scaling import ScalingOptions
from rcppml_py._svd.sparse_gram import SparseGram, is_hypersparse
from rcppml_py._svd.triplets import Triplets, compute_product_svd, compute_thin_svd
from rcppml_py._utils.types import Floats

# The minimum ratio of a singular value to the data's norm for which single precision is accurate.
_SINGLE_PRECISION_RANGE = 2e-3


class SolverResult(NamedTuple):
    triplets: Triplets
    iterations: int
    converged: bool


class LanczosOptions(NamedTuple):
    tol: float
    max_restarts: int
    seed: int
    block_size: int  # vectors in each pass


def compute_truncated_svd(
    operator: Operator, x: StandardizedOperator, k: int, options: LanczosOptions
) -> SolverResult:
    """`operator` is `x` or its residuals. Lanczos runs on the Gram matrix of the shorter side.

    Each run computes the singular values that its precision resolves; the next runs on the deflated operator.
    """
    is_tall = x.shape[0] >= x.shape[1]
    long_axis, short_axis = (ROWS, COLUMNS) if is_tall else (COLUMNS, ROWS)
    norm = float(np.hypot(x.rows.total_squares**0.5, x.rows.offset_norm)) or 1.0
    settings, rng = _build_settings(x, k, options), np.random.default_rng(options.seed % 2**32)
    triplets = Triplets.create_empty((max(x.shape), min(x.shape)))

    def apply(vectors: Vectors) -> Floats:
        image = operator.multiply(long_axis, vectors.T)
        if len(triplets.d):
            image -= triplets.u @ (triplets.u.T @ image)
        return operator.multiply(short_axis, image).T / norm**2

    image, v, steps, converged = triplets.u, triplets.v, 0, True
    while len(triplets.d) < k:
        gram = SparseGram(x, norm) if not steps and SparseGram.supports(x) else apply
        lanczos = Lanczos(gram, v.T, k - len(triplets.d), settings, rng)
        new_vectors = lanczos.run().T
        if x.is_single_precision:  # the basis is orthonormal only to single precision
            new_vectors = compute_thin_svd(new_vectors - v @ (v.T @ new_vectors)).u
        image, v = np.hstack([image, operator.multiply(long_axis, new_vectors)]), np.hstack([v, new_vectors])
        triplets = compute_product_svd(image, v)
        steps = steps + lanczos.steps
        converged = converged and lanczos.converged
    return SolverResult(triplets if is_tall else triplets.transpose(), steps, converged)


def select_block_size(data: Dataset, k: int) -> int:
    (m, n), nonzero_count = data.shape, data.stats.nonzeros
    if not data.is_in_memory:
        return min(max(k, 16), 64)  # I/O dominates, so minimise the pass count
    if is_hypersparse(data):
        return _core.svd.SparseGram.WIDTH  # a narrow block needs fewer vectors in all
    if 2 * nonzero_count > m * n:
        return 4 if k <= 2 else 8 if k <= 8 else 16
    return 8


def _build_settings(x: StandardizedOperator, k: int, options: LanczosOptions) -> LanczosSettings:
    total_length, nonzero_count, block_size = sum(x.shape), x.data.fitted_stats.nonzeros, options.block_size
    dtype = np.float32 if x.is_single_precision else np.float64
    return LanczosSettings(
        tol=options.tol,
        max_restarts=options.max_restarts,
        block_size=block_size,
        dtype=dtype,
        rounding_error=float(np.finfo(dtype).eps) * (0.01 if x.is_single_precision else 4),
        step_cost=2e5 + (0.3 * nonzero_count + 10 * total_length + 0.2 * k * min(x.shape)) * block_size,
        backend=x.backend,
    )


def compute_observed_svd(
    data: Dataset, scaling: ScalingOptions, k: int, options: LanczosOptions
) -> tuple[StandardizedOperator, SolverResult]:
    """The SVD of fully observed data: in single precision if that is accurate enough, else in double."""
    stats = data.stats
    if options.tol >= 1e-6 and 1e-6 < stats.max_abs < 1e9 and stats.min_abs > 1e-30:
        x = StandardizedOperator.from_dataset(data, scaling, is_single_precision=True)
        if _supports_single_precision(x):
            result = compute_truncated_svd(x, x, k, options)
            d = result.triplets.d
            if d[-1] > _SINGLE_PRECISION_RANGE * max(d[0], x.rows.offset_norm):
                return x, result
        del x
    x = StandardizedOperator.from_dataset(data, scaling)
    return x, compute_truncated_svd(x, x, k, options)


def _supports_single_precision(x: StandardizedOperator) -> bool:
    (counts, means, squares), weights = x.rows.moments, x.rows.weights
    if weights is None:
        return bool(x.rows.total_squares**0.5 > 10 * _SINGLE_PRECISION_RANGE * x.rows.offset_norm)
    return bool(weights.max() < 1e9 and np.all(squares >= _SINGLE_PRECISION_RANGE * counts * means**2))
