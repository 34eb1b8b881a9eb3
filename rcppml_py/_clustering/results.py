"""Result types of `bipartition` and `dclust`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rcppml_py._arrays.named import AxisValues
from rcppml_py._utils.html import render_frame, render_panel
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import Names


@dataclass(frozen=True, eq=False, repr=False)
class Bipartition(Result):
    """The result of `bipartition`. Vectors along an axis that has names are Series.

    Attributes:
        v: For each selected sample, its relative weight on the larger factor minus that on the other.
            Positive values are side 1; the sign is flipped for a reassigned sample.
        dist: The separation of the sides, at most 1; or -1 without `calc_dist`.
        size1: The sample count of side 1. `size2` is that of side 2.
        samples1: The column indices of side 1, in input order. `samples2` has those of side 2.
        center1: The mean column of side 1, or zeros without `calc_dist`. `center2` is that of side 2.
        iter: The iteration count of the factorisation.
    """

    v: AxisValues
    dist: float
    size1: int
    size2: int
    samples1: NDArray[np.intp]
    samples2: NDArray[np.intp]
    center1: AxisValues
    center2: AxisValues
    iter: int


@dataclass(frozen=True, eq=False, repr=False)
class Cluster(Result):
    """A leaf of a `ClusterTree`.

    Attributes:
        id: The path from the root, with "0" for each side 1 and "1" for each side 2.
        size: The number of samples.
        samples: Their column indices, ascending.
        center: Their mean column.
    """

    id: str
    size: int
    samples: NDArray[np.intp]
    center: AxisValues


class ClusterTree(list[Cluster]):
    """The result of `dclust`: a list of its leaves, depth first and with the "1" side first.

    Attributes:
        splits: The `dist` of each set that was split, by its id.
        colnames: The names of the samples, if they have any.
        has_default_index: Whether the samples had pandas' default index.
    """

    has_default_index = False  # for pickles that lack it

    def __init__(
        self,
        leaves: Iterable[Cluster],
        splits: dict[str, float],
        colnames: Names,
        has_default_index: bool = False,
    ) -> None:
        super().__init__(leaves)
        self.splits, self.colnames, self.has_default_index = splits, colnames, has_default_index

    @property
    def labels(self) -> "pd.Series[Any]":
        """The id of each sample's leaf, as a categorical Series."""
        codes = np.empty(sum(leaf.size for leaf in self), np.intp)
        for code, leaf in enumerate(self):
            codes[leaf.samples] = code
        ids = pd.Categorical.from_codes(codes, pd.Index([leaf.id for leaf in self], dtype=object))
        return pd.Series(ids, index=self.colnames, name="cluster")

    def summary(self) -> pd.DataFrame:
        """A row for each leaf: its `id`, its `size`, and the `dist` of its parent's split."""
        rows = [(leaf.id, leaf.size, self.splits.get(leaf.id[:-1], np.nan)) for leaf in self]
        return pd.DataFrame(rows, columns=["id", "size", "dist"])

    def __repr__(self) -> str:
        table = self.summary().to_string(index=False, max_rows=30, float_format="{:.3f}".format)
        return f"{self._format_title()}\n{table}"

    def _repr_html_(self) -> str:
        return render_panel(self._format_title(), {"leaves": render_frame(self.summary(), index=False)})

    def _format_title(self) -> str:
        return f"{len(self)} cluster{'s' * (len(self) != 1)} of {sum(leaf.size for leaf in self)} samples"
