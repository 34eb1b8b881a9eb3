"""The truncated SVD of a small or narrow array, from the Gram matrix of its shorter side."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcppml_py._data.dataset import Dataset
from rcppml_py._fitting.losses import SMALL_MATRIX_SIZE
from rcppml_py._svd.row_scaling import Moments, RowScaling, ScalingOptions
from rcppml_py._svd.triplets import GRAM_RANGE, Triplets, compute_positive_signs, compute_product_svd
from rcppml_py._utils.types import Floats

_CHUNK_SIZE = 1 << 17
_BUFFER_SIZE = 512  # NumPy copies rows that are shorter than its buffer


class _Chunks:
    """Chunks along the longer axis. They are independent of the thread count, so sums are reproducible."""

    def __init__(self, array: NDArray[Any], threads: int) -> None:
        self._array, self._threads = array, threads
        self.is_tall = array.shape[0] >= array.shape[1]
        short_length, self.long_length = sorted(array.shape)
        step = max(_CHUNK_SIZE // short_length, 2 * short_length)
        self._spans = [slice(start, start + step) for start in range(0, self.long_length, step)]

    def map[T](
        self,
        function: Callable[[Floats, slice], T],
        centres: Floats | None = None,
        weights: Floats | None = None,
    ) -> list[T]:
        """Calls function(chunk, span) on each centred and scaled chunk, transposed if the array is wide."""

        def process_chunk(span: slice) -> T:
            rows = span if self.is_tall else slice(None)
            chunk = self._array[span] if self.is_tall else self._array[:, span]
            chunk = (
                chunk.astype(np.float64, copy=False)
                if centres is None
                else _standardize_chunk(chunk, centres[rows], None if weights is None else weights[rows])
            )
            return function(chunk if self.is_tall else chunk.T, span)

        if min(self._threads, len(self._spans)) == 1:
            return list(map(process_chunk, self._spans))
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(process_chunk, self._spans))

    def compute_row_sums(self) -> Floats:
        if self.is_tall:
            return np.concatenate(self.map(lambda chunk, _: chunk @ np.ones(chunk.shape[1])))
        return reduce(np.add, self.map(lambda chunk, _: np.ones(len(chunk)) @ chunk))

    def compute_gram(self, centres: Floats | None, weights: Floats | None = None) -> tuple[Floats, Floats]:
        """Returns the Gram matrix of the shorter axis and each row's sum of squares."""
        if not self.is_tall:
            gram = reduce(np.add, self.map(lambda chunk, _: chunk.T @ chunk, centres, weights))
            return gram, np.diag(gram)
        grams, squares = zip(
            *self.map(lambda chunk, _: (chunk.T @ chunk, np.vecdot(chunk, chunk)), centres, weights),
            strict=True,
        )
        return reduce(np.add, grams), np.concatenate(squares)

    def multiply(self, v: Floats, rows: RowScaling) -> Floats:
        result = np.empty((self.long_length, v.shape[1]))
        self.map(lambda chunk, span: np.matmul(chunk, v, out=result[span]), rows.centres, rows.weights)
        return result


def _standardize_chunk(chunk: NDArray[Any], centres: Floats, weights: Floats | None) -> Floats:
    with np.errstate():  # restores the buffer's size
        np.setbufsize(_BUFFER_SIZE)
        result: Floats = chunk - centres[:, None]
        return result if weights is None else np.multiply(result, weights[:, None], out=result)


def prefers_lapack(data: Dataset, k: int) -> bool:
    """Whether a dense copy of `data` is small and LAPACK is faster on it than Lanczos."""
    short_length, long_length = sorted(data.shape)
    is_small = short_length * long_length <= SMALL_MATRIX_SIZE or short_length <= 2 * k
    return data.is_in_memory and (is_small or (not data.is_sparse and short_length <= 200 + 8 * k))


def compute_dense_svd(data: Dataset, scaling: ScalingOptions, k: int) -> tuple[RowScaling, Triplets]:
    m, n = data.shape
    chunks = _Chunks(data.matrix.toarray() if data.is_sparse else data.matrix, data.threads)
    means = chunks.compute_row_sums() / n if scaling.center else None
    gram, squares = chunks.compute_gram(means)
    # Without centring only the total sum of squares is used, so moments about 0 suffice.
    rows = scaling.build_row_scaling(
        Moments(np.full(m, float(n)), np.zeros(m) if means is None else means, squares)
    )
    if (weights := rows.weights) is not None:
        gram = chunks.compute_gram(means, weights)[0] if chunks.is_tall else gram * weights * weights[:, None]
    values, v = _compute_leading_eigenpairs(gram, k)
    if len(values) == k and values[-1] > GRAM_RANGE * values[0]:
        d, v = np.sqrt(values), v * compute_positive_signs(v)
        triplets = Triplets(chunks.multiply(v / d, rows), d, v)
    else:
        r_factors = chunks.map(lambda chunk, _: np.asarray(np.linalg.qr(chunk, mode="r")), means, weights)
        v = np.linalg.svd(np.concatenate(r_factors), full_matrices=False)[2][:k].T
        triplets = compute_product_svd(chunks.multiply(v, rows), v)
    return rows, triplets if chunks.is_tall else triplets.transpose()


def _compute_leading_eigenpairs(gram: Floats, k: int) -> tuple[Floats, Floats]:
    from scipy.linalg.lapack import dsyevr  # the overhead of `eigh` dominates on small matrices

    size = len(gram)
    if 6 * k < size:
        values, vectors, eigenvalue_count, _, info = dsyevr(
            gram, range="I", lower=1, il=size - k + 1, iu=size, lwork=64 * size
        )
        values, vectors = values[: 0 if info else eigenvalue_count], vectors[:, :eigenvalue_count]
    else:
        values, vectors = np.linalg.eigh(gram)
    return values[::-1][:k], vectors[:, ::-1][:, :k]
