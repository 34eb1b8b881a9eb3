"""The consensus of the fits of `consensus_nmf`."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from rcppml_py._arrays.named import attach_names
from rcppml_py._clustering.consensus_matrix import compute_cooccurrence, compute_knn_jaccard
from rcppml_py._clustering.hierarchy import Hierarchy
from rcppml_py._clustering.strategy import ClusteringStrategy
from rcppml_py._nmf.result import NMFResult
from rcppml_py._utils.html import render_text
from rcppml_py._utils.memory import get_available_bytes
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import Floats

# The matrix, its condensed distances, and a working copy of them that is square under compat="R".
_PEAK_MEMORY_RATIO = 2.5


@dataclass(frozen=True, eq=False, repr=False)
class ConsensusResult(Result):
    consensus: Floats
    models: list[NMFResult]
    clusters: Any
    cophenetic: float
    hclust: Hierarchy
    k: int
    reps: int
    method: str
    knn: int | None

    def summary(self) -> Self:
        """Prints the cluster sizes and summary statistics of the consensus, and returns this result."""
        print(self)
        return self

    def __repr__(self) -> str:
        pairs = _condense_matrix(self.consensus)
        stats = {"Min": pairs.min(), "Median": np.median(pairs), "Mean": pairs.mean(), "Max": pairs.max()}
        lines = [
            "Consensus NMF Results",
            "=====================",
            f"Rank (k): {self.k}",
            f"Replicates: {self.reps}",
            f"Rows: {len(self.consensus)}",
            f"Cophenetic correlation: {round(self.cophenetic, 4):g}",
            "\nCluster sizes:",
            *(f"  {label}: {size}" for label, size in enumerate(np.bincount(self.clusters))),
            "\nConsensus summary:",
            *(f"  {name}: {round(value, 3):g}" for name, value in stats.items()),
        ]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return render_text(repr(self))


def _condense_matrix(square: Floats) -> Floats:
    return np.concatenate([row[index + 1 :] for index, row in enumerate(np.asarray(square))])


def check_consensus_size(row_count: int, column_count: int, k: int, reps: int) -> None:
    if row_count < max(k, 2):
        raise ValueError(f"k={k} requires at least {max(k, 2)} rows, but data has {row_count}")
    matrix_bytes, model_bytes = 8 * row_count**2, 8 * reps * k * (2 * row_count + column_count)
    peak_bytes, available_bytes = _PEAK_MEMORY_RATIO * matrix_bytes + model_bytes, get_available_bytes()
    if peak_bytes > available_bytes:
        raise MemoryError(
            f"the consensus of {row_count} rows takes {_format_gigabytes(matrix_bytes)} "
            f"({_format_gigabytes(peak_bytes)} with its tree and reps={reps} fits), but "
            f"{_format_gigabytes(available_bytes)} is available; reduce the row count, or transpose data to "
            "cluster its columns"
        )


def _format_gigabytes(size: float) -> str:
    return f"{size / 1e9:,.0f} GB" if size >= 1e11 else f"{size / 1e9:.3g} GB"


def build_consensus(
    models: list[NMFResult], method: str, knn: int, strategy: ClusteringStrategy
) -> ConsensusResult:
    k, is_hard = len(models[0].d), method == "hard"
    loadings, names = [model.w for model in models], models[0].rownames
    consensus = compute_cooccurrence(loadings) if is_hard else compute_knn_jaccard(loadings, knn)
    distances = 1 - _condense_matrix(consensus)
    tree = Hierarchy.from_linkage(strategy.compute_linkage(distances))
    return ConsensusResult(
        consensus=consensus if names is None else attach_names(consensus, names, names),
        models=models,
        clusters=tree.cut(k) if names is None else pd.Series(tree.cut(k), names),
        cophenetic=tree.compute_cophenetic_correlation(distances),
        hclust=tree,
        k=k,
        reps=len(models),
        method=method,
        knn=None if is_hard else knn,
    )
