"""The dendrogram of a hierarchical clustering."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rcppml_py._utils.result import Result
from rcppml_py._utils.types import Floats
from rcppml_py._utils.warnings import warn


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy(Result):
    """The merges of m rows, as in R's `hclust`.

    Attributes:
        height: The distance at which each merge is made.
        merge: The two nodes of each merge, the lower first. Rows are 0 to m - 1, and merge t makes m + t.
        order: The rows from left to right.
        method: "average".
        linkage: The same tree as a matrix for `scipy.cluster.hierarchy`.
    """

    height: Floats
    merge: NDArray[np.intp]
    order: NDArray[np.intp]
    method: str
    linkage: Floats

    @classmethod
    def from_linkage(cls, linkage: Floats) -> Self:
        from scipy.cluster.hierarchy import leaves_list

        order = leaves_list(linkage).astype(np.intp)
        return cls(linkage[:, 2].copy(), linkage[:, :2].astype(np.intp), order, "average", linkage)

    def cut(self, k: int) -> NDArray[np.intp]:
        """Each row's cluster in a cut into `k` clusters, numbered in order of appearance."""
        # SciPy cuts at a height, which cannot separate tied merges.
        row_count = len(self.order)
        if not 1 <= k <= row_count:
            raise ValueError(f"k must be from 1 to the number of rows, {row_count}, not {k}")
        roots = np.arange(2 * row_count - k)
        for step in reversed(range(row_count - k)):
            roots[self.merge[step]] = roots[row_count + step]
        return np.asarray(pd.factorize(roots[:row_count])[0])

    def compute_cophenetic_correlation(self, distances: Floats) -> float:
        """The cophenetic correlation. Overwrites the condensed `distances` to save memory."""
        from scipy.cluster.hierarchy import cophenet

        if np.ptp(distances) == 0 or np.ptp(self.height) == 0:
            warn("the cophenetic correlation is NaN, because all pairwise row distances are equal")
            return np.nan
        heights = cophenet(self.linkage)
        heights -= heights.mean()
        distances -= distances.mean()
        # Unlike a BLAS product, einsum gives the same sum on any number of threads.
        pairs = (heights, distances), (heights, heights), (distances, distances)
        cross_product, height_squares, distance_squares = (np.einsum("i,i", *pair) for pair in pairs)
        return float(np.clip(cross_product / np.sqrt(height_squares * distance_squares), -1, 1))
