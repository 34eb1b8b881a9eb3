"""The data layouts that R's fits use."""

from functools import cached_property
from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._core import COLUMNS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._data.storage.base import Panel
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._fitting.losses import SMALL_MATRIX_SIZE
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._svd.split import build_pattern

_FAMILIES = {
    "mse": _core.Family.gaussian,
    "gp": _core.Family.generalized_poisson,
    "nb": _core.Family.negative_binomial,
}


def convert_to_r_storage(data: Dataset) -> Dataset:
    """Replaces NaN with 0, and preserves the explicit zeros of a sparse matrix as stored entries."""
    zero = _core.compat.STORED_ZERO if data.is_sparse else 0

    def convert_panel(panel: Panel) -> Any:
        matrix = panel.matrix
        if not panel.is_sparse:
            return np.where(np.isnan(matrix), 0, matrix)
        values = np.where(np.abs(matrix.data) > 0, matrix.data, zero)
        return type(matrix)((values, matrix.indices, matrix.indptr), shape=matrix.shape)

    stats = data.stats
    needs_conversion = stats.stored > stats.nonzeros if data.is_sparse else stats.missing_count
    return data.map_panels(convert_panel) if needs_conversion else data


class RData:
    """The views of the data that one fit needs, each loaded on first use."""

    def __init__(self, stored: Dataset, mask: Mask, options: NMFOptions, holdout: Holdout | None) -> None:
        self.stored, self.mask, self._options, self._holdout = stored, mask, options, holdout
        self.shape, self.is_sparse = stored.shape, stored.is_sparse
        self._backend_data: dict[tuple[bool, bool, bool], _core.Data] = {}

    def build_objective(
        self,
        loss: str,
        part: _core.Part = _core.Part.all,
        *,
        masked: bool = False,
        without_zeros: bool = False,
        without_test_nonzeros: bool = False,
    ) -> _core.Objective:
        key = masked and self.mask.entries is not None, without_zeros, without_test_nonzeros
        if key not in self._backend_data:
            self._backend_data[key] = self._load(*key)
        core_loss = _core.LossConfig()
        core_loss.family, core_loss.power = _FAMILIES.get(loss, _core.Family.tweedie), self._options.power
        if self._holdout:
            core_loss.holdout = self._holdout.to_core(part)
        return _core.Objective(self._backend_data[key], core_loss)

    def _load(self, masked: bool, without_zeros: bool, without_test_nonzeros: bool) -> _core.Data:
        data = self.stored.apply_mask(
            Mask(zeros=without_zeros, entries=self.mask.entries if masked else None)
        )
        if without_test_nonzeros and self._holdout:
            rows, columns, _ = map(np.concatenate, zip(*self.stored.iter_nonzeros(), strict=True))
            is_test = self._holdout.contains(rows, columns)
            data = data.apply_mask(Mask(entries=build_pattern(rows[is_test], columns[is_test], self.shape)))
        # R uses single precision. On small data, double precision costs no time and matches R as closely.
        precision, is_large = self._options.precision, self.shape[0] * self.shape[1] > SMALL_MATRIX_SIZE
        is_single_precision = is_large if precision == "auto" else precision == "float32"
        # R handles a sparse matrix's zeros separately, regardless of density.
        layout = _core.Layout.implicit_zero if data.is_sparse else _core.Layout.dense
        return data.load(single_precision=is_single_precision, layout=layout)

    @cached_property
    def squared_sum_error(self) -> float:
        """The error of R's running single-precision sum of a sparse matrix's squares."""
        running, exact = np.float32(0), 0.0
        for panel in self.stored.iter_panels(COLUMNS) if self.is_sparse else ():
            values = panel.matrix.tocsc().data.astype(np.float32)
            running = np.cumsum(np.append(running, values * values))[-1]
            exact += float(np.sum(np.square(values, dtype=np.float64)))
        return float(running) - exact
