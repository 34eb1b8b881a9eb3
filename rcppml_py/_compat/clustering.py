"""R's bipartition, and its tie-breaking in average linkage."""

import numpy as np

from rcppml_py import _core
from rcppml_py._clustering.strategy import ClusteringStrategy
from rcppml_py._utils.types import Floats
from rcppml_py._utils.warnings import warn


class RClusteringStrategy(ClusteringStrategy):
    splits = _core.clustering.R_STRATEGY

    def check_diag(self, diag: bool) -> None:
        """R ignores `diag`."""

    def check_knn(self, knn: int, method: str) -> None:
        """R ignores `knn` unless the method uses it."""

    def check_separations(self, separations: list[float]) -> None:
        if np.isnan(separations).any():
            warn("dist is NaN: R's formula is undefined for a zero column or a negative cosine to a centre")

    def get_tree_tolerance(self, nonzeros: int) -> float:
        return 1e-5

    def compute_linkage(self, distances: Floats) -> Floats:
        """A cluster is indexed by its lowest member, and ties go to the lowest pair of indices."""
        from scipy.spatial.distance import squareform

        pairwise = squareform(distances)
        row_count = len(pairwise)
        nodes, sizes, merges = np.arange(row_count), np.ones(row_count), np.empty((row_count - 1, 4))
        # Each cluster's nearest neighbour among those with a higher index.
        nearest, min_distance = np.full(row_count, -1), np.full(row_count, np.inf)
        stale = np.arange(row_count - 1)
        for step in range(row_count - 1):
            for cluster in stale:
                nearest[cluster] = cluster + 1 + pairwise[cluster, cluster + 1 :].argmin()
                min_distance[cluster] = pairwise[cluster, nearest[cluster]]
            i = int(min_distance.argmin())
            j = nearest[i]
            merges[step] = *sorted((nodes[i], nodes[j])), min_distance[i], sizes[i] + sizes[j]
            merged = (sizes[i] * pairwise[i] + sizes[j] * pairwise[j]) / (sizes[i] + sizes[j])
            pairwise[i] = pairwise[:, i] = merged
            pairwise[:, j] = min_distance[j] = np.inf
            nodes[i], sizes[i], nearest[j] = row_count + step, sizes[i] + sizes[j], -1
            is_stale = (nearest == i) | (nearest == j)
            # A mean of two distances can round to below both.
            is_stale[:i] |= (merged[:i] < min_distance[:i]) | (
                (merged[:i] == min_distance[:i]) & (nearest[:i] > i)
            )
            stale = np.flatnonzero(is_stale & (nearest >= 0))
        return merges
