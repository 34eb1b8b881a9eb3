"""The steps of clustering that depend on the mode."""

from rcppml_py import _core
from rcppml_py._fitting.losses import SMALL_MATRIX_SIZE
from rcppml_py._utils.types import Floats

DEFAULT_NEIGHBOR_COUNT = 10


class ClusteringStrategy:
    """The default mode. R's is `_compat.clustering.RClusteringStrategy`."""

    splits = _core.clustering.DEFAULT_STRATEGY

    def check_diag(self, diag: bool) -> None:
        if not diag:
            raise ValueError("diag=False is not supported: the two factors are compared after scaling")

    def check_knn(self, knn: int, method: str) -> None:
        if knn != DEFAULT_NEIGHBOR_COUNT and method != "knn_jaccard":
            raise ValueError('knn has no effect without method="knn_jaccard"')

    def check_separations(self, separations: list[float]) -> None:
        """Does nothing: `dist` is always defined in this mode."""

    def get_tree_tolerance(self, nonzeros: int) -> float:
        """A tree stores only assignments, which refinement recovers from a loosely converged fit."""
        return 1e-3 if nonzeros > SMALL_MATRIX_SIZE else 1e-5

    def compute_linkage(self, distances: Floats) -> Floats:
        """Average linkage of condensed distances, in SciPy's form."""
        from scipy.cluster.hierarchy import linkage

        return linkage(distances, "average")
