"""Simulated matrices for the benchmarks, generated in time linear in their size."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

_TOPIC_COUNT, _POOL_SIZE = 16, 1 << 18


def simulate_count_blocks(
    genes: int, cells: int, depth: float, *, unevenness: float = 0.4, block: int = 4000, seed: int = 0
) -> Iterator[Any]:
    """Each cell draws about `depth` molecules from a cell-specific mixture of 16 gene programs."""
    rng = np.random.default_rng(seed)
    weights = rng.lognormal(0, 1, genes) * rng.gamma(0.7, 1, (_TOPIC_COUNT, genes))
    pools = np.array([rng.choice(genes, _POOL_SIZE, p=row / row.sum()) for row in weights], np.int32).ravel()
    for first in range(0, cells, block):
        width = min(block, cells - first)
        depths = depth * rng.lognormal(-(unevenness**2) / 2, unevenness, (width, 1))
        molecules = rng.poisson(depths * rng.dirichlet(np.full(_TOPIC_COUNT, 0.2), width))
        molecules[:, 0] += molecules.sum(axis=1) == 0
        topics = np.repeat(np.tile(np.arange(_TOPIC_COUNT, dtype=np.int32), width), molecules.ravel())
        rows = pools[topics * _POOL_SIZE + rng.integers(_POOL_SIZE, size=len(topics), dtype=np.int32)]
        starts = np.append(0, np.cumsum(molecules.sum(axis=1))).astype(np.int32)
        # Converting through CSR sorts each column in linear time.
        by_rows = sparse.csc_array((np.ones(len(rows), np.float32), rows, starts), (genes, width)).tocsr()
        by_rows.sum_duplicates()
        yield by_rows.tocsc()


def simulate_counts(genes: int, cells: int, depth: float, **options: Any) -> Any:
    return sparse.hstack(
        list(simulate_count_blocks(genes, cells, depth, **options)), format="csc", dtype=np.float64
    )


def simulate_positive(rows: int, columns: int, rank: int = 10, seed: int = 0) -> Any:
    """A dense matrix of low rank with gamma noise."""
    rng = np.random.default_rng(seed)
    means = rng.gamma(0.7, 1, (rows, rank)) @ rng.gamma(0.7, 1, (rank, columns))
    return means * rng.gamma(10, 0.1, means.shape)
