"""Pairwise co-clustering frequencies of the rows across fits."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py._utils.types import Floats

_BLOCK_SIZE = 1 << 20


def _split_rows(row_count: int) -> Iterator[slice]:
    """Row blocks of a square matrix, which bound the size of the temporaries."""
    step = max(1, _BLOCK_SIZE // row_count)
    return (slice(start, min(start + step, row_count)) for start in range(0, row_count, step))


def compute_cooccurrence(loadings: Sequence[Floats]) -> Floats:
    """The fraction of fits in which two rows have their maximum weight in the same factor."""
    row_count = len(loadings[0])
    factors = [w.argmax(axis=1).astype(np.min_scalar_type(w.shape[1])) for w in loadings]
    fractions = np.empty((row_count, row_count))
    for block in _split_rows(row_count):
        agreements = np.zeros(fractions[block].shape, np.min_scalar_type(len(loadings)))
        for factor in factors:
            agreements += (factor[block, None] == factor).view(np.uint8)
        np.divide(agreements, len(loadings), out=fractions[block], dtype=np.float64)
    return fractions


def compute_knn_jaccard(loadings: Sequence[Floats], knn: int) -> Floats:
    """The mean Jaccard index of two rows' sets of neighbours."""
    row_count = len(loadings[0])
    total = np.zeros((row_count, row_count))
    for w in loadings:
        neighbours = _build_knn_graph(w, knn)
        sizes, transposed = np.diff(neighbours.indptr), neighbours.T.tocsr()
        for block in _split_rows(row_count):
            intersections = sparse.coo_array(neighbours[block] @ transposed)
            rows, columns = intersections.row + block.start, intersections.col
            total[rows, columns] += intersections.data / (sizes[rows] + sizes[columns] - intersections.data)
    total /= len(loadings)
    np.fill_diagonal(total, 1)
    return total


def _build_knn_graph(w: Floats, knn: int) -> Any:
    """Sparse adjacency matrix of the cosine nearest neighbours.

    Ties go to the lower index. All-zero rows are excluded.
    """
    max_abs = np.abs(w).max(axis=1, keepdims=True)
    nonzero_rows = np.flatnonzero(max_abs)
    k = min(knn, len(nonzero_rows) - 1)
    if k < 1:
        return sparse.csr_array((len(w), len(w)), dtype=np.int32)
    unit_rows = w[nonzero_rows] / max_abs[nonzero_rows]
    unit_rows /= np.linalg.norm(unit_rows, axis=1, keepdims=True)
    nearest = np.concatenate([_find_nearest(unit_rows, block, k) for block in _split_rows(len(nonzero_rows))])
    edges = np.ones(len(nearest), np.int32)
    return sparse.csr_array(
        (edges, (np.repeat(nonzero_rows, k), nonzero_rows[nearest])), shape=(len(w), len(w))
    )


def _find_nearest(unit_rows: Floats, block: slice, k: int) -> NDArray[np.intp]:
    """The `k` nearest indices for each row of `block`, in row-major order."""
    cosines = unit_rows[block] @ unit_rows.T
    np.fill_diagonal(cosines[:, block], -np.inf)
    rows, columns = np.nonzero(cosines >= np.partition(cosines, -k, axis=1)[:, [-k]])
    order = np.lexsort((-cosines[rows, columns], rows))
    row_starts = np.searchsorted(rows, np.arange(len(cosines)))
    indices: NDArray[np.intp] = columns[order].take((row_starts[:, None] + np.arange(k)).ravel())
    return indices
