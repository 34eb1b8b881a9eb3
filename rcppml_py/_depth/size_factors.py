"""Relative depths by the median of pooled ratios."""

import numpy as np
from scipy import sparse

from rcppml_py._arrays.convert import is_sparse
from rcppml_py._core import COLUMNS
from rcppml_py._data.dataset import Dataset
from rcppml_py._utils.types import Floats

_COUNTS_PER_POOL = 10  # target count per pool in a low-depth cell, so that few ratios are 0
_POOL_COUNT_RANGE = 5, 100


def compute_median_ratios(counts: Dataset, totals: Floats) -> Floats:
    gene_count = counts.shape[0]
    abundance = np.sum(
        list(counts.map(lambda panel: panel.matrix @ np.ones(panel.shape[1]), COLUMNS)), axis=0
    )
    order = np.argsort(abundance, kind="stable")[np.count_nonzero(abundance == 0) :]
    pool_count = np.clip(np.quantile(totals, 0.05) // _COUNTS_PER_POOL, *_POOL_COUNT_RANGE)
    cumulative_fraction = (np.cumsum(abundance[order]) - abundance[order]) / abundance.sum()
    pool_index = np.unique(np.floor(cumulative_fraction * pool_count), return_inverse=True)[1]
    pooling = sparse.csr_array((np.ones(len(order)), (pool_index, order)), (pool_index[-1] + 1, gene_count))
    blocks = counts.map(lambda panel: pooling @ panel.matrix, COLUMNS)
    pooled = np.hstack([block.toarray() if is_sparse(block) else block for block in blocks])
    medians = np.median(pooled / pooled.mean(axis=1, keepdims=True), axis=0)
    return np.where(medians > 0, medians, totals / totals.mean())
