"""The entries that R's `svd` sets to zero, and those that it scores."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._data.storage.base import Entries, Panel
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._svd.row_scaling import RowScaling
from rcppml_py._svd.split import build_pattern
from rcppml_py._svd.triplets import Triplets
from rcppml_py._utils.types import Floats


def fill_missing_with_zeros(data: Dataset) -> Dataset:
    """Replaces NaN and Inf with 0. Any Inf has been masked by this point."""
    if not (data.stats.missing_count or data.stats.infinities):
        return data

    def convert_panel(panel: Panel) -> Any:
        matrix = panel.matrix.copy()
        np.nan_to_num(matrix.data if panel.is_sparse else matrix, copy=False, posinf=0, neginf=0)
        return matrix

    return data.map_panels(convert_panel)


@dataclass(frozen=True)
class ScoredEntries:
    """The held-out entries; for sparse data, only the stored ones."""

    rows: NDArray[Any]
    columns: NDArray[Any]
    values: Floats

    @classmethod
    def from_holdout(cls, data: Dataset, holdout: Holdout) -> Self:
        entries = (_select_test_entries(panel, holdout) for panel in data.iter_panels())
        rows, columns, values = map(np.concatenate, zip(*entries, strict=True))
        if not len(values):
            raise ValueError("test_fraction leaves no entry to score; increase it")
        return cls(rows, columns, values.astype(np.float64))

    def set_to_zero(self, data: Dataset) -> Dataset:
        test_mask = build_pattern(self.rows, self.columns, data.shape)
        return fill_missing_with_zeros(data.apply_mask(Mask(entries=test_mask)))

    def generate_losses(self, rows: RowScaling, factors: Iterable[Triplets]) -> Iterator[float]:
        """Yields the test loss after each factor. As in R, the means are applied but not the sds."""
        residuals = self.values if rows.centres is None else self.values - rows.centres[self.rows]
        for u, d, v in factors:
            residuals = residuals - (u[self.rows] * v[self.columns]) @ d
            yield float(np.mean(residuals**2))


def _select_test_entries(panel: Panel, holdout: Holdout) -> Entries:
    if panel.is_sparse:
        stored = panel.matrix.tocoo()
        rows, columns, values = stored.row, stored.col, stored.data
    else:
        (rows, columns), values = np.indices(panel.shape, sparse=True), panel.matrix
    rows, columns = rows + panel.offset[0], columns + panel.offset[1]
    is_test = holdout.contains(rows, columns)
    rows, columns = np.broadcast_arrays(rows, columns)
    return rows[is_test], columns[is_test], values[is_test]
