"""The centred and scaled data, as an implicit operator over the back end's passes."""

from dataclasses import dataclass
from typing import Protocol, Self, cast

import numpy as np

from rcppml_py import _core
from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._svd.row_scaling import Moments, RowScaling, ScalingOptions
from rcppml_py._svd.triplets import Triplets
from rcppml_py._utils.types import Floats

_MAX_ABS_VALUE = 1e120


class Operator(Protocol):
    def multiply(self, axis: _core.Axis, x: Floats) -> Floats:
        """X @ x along the rows, and X' @ x along the columns."""


@dataclass(frozen=True)
class StandardizedOperator:
    data: Dataset
    backend: _core.CpuBackend
    objective: _core.Objective
    rows: RowScaling
    is_single_precision: bool
    products: _core.Objective  # the same data, on the GPU if that was requested

    @classmethod
    def from_dataset(
        cls,
        data: Dataset,
        scaling: ScalingOptions,
        holdout: Holdout | None = None,
        is_single_precision: bool = False,
    ) -> Self:
        """The operator on the training entries."""
        core_data, loss = data.load(single_precision=is_single_precision), _core.LossConfig()
        if holdout:
            loss.holdout = holdout.to_core(_core.Part.train)
        objective = _core.Objective(core_data, loss)
        rows = scaling.build_row_scaling(Moments(*_core.svd.compute_row_moments(objective).T))
        if not rows.moments.counts.any():
            raise ValueError("no entry is left to fit")
        products = objective
        if data.resource == "gpu":
            products = _core.Objective(data.load_for_fit(1, is_single_precision), loss)
        return cls(
            data, cast(_core.CpuBackend, core_data.backend), objective, rows, is_single_precision, products
        )

    @property
    def shape(self) -> tuple[int, int]:
        return self.data.shape

    @property
    def count(self) -> int:
        return int(self.rows.moments.counts.sum())

    @property
    def is_complete(self) -> bool:
        return self.count == self.shape[0] * self.shape[1]

    def multiply(self, axis: _core.Axis, x: Floats) -> Floats:
        """For complete data. `Residuals` handles missing values."""
        centres, weights = self.rows.centres, self.rows.weights
        if axis == COLUMNS and weights is not None:
            x = x * weights[:, None]
        result = self.products.multiply(axis, x)
        if centres is not None:
            from scipy.linalg.blas import dger

            # In place, since this update is serial and NumPy broadcasts slowly along short rows.
            major, minor = order_by_axis(axis, centres, np.ones(self.shape[1]))
            result = dger(-1.0, minor @ x, major, a=result.T, overwrite_a=True).T
        if axis == ROWS and weights is not None:
            result *= weights[:, None]
        return result

    def build_core_model(self, *terms: Triplets) -> _core.Model:
        """The sum of `terms` as a back-end model, with the offsets last, for the scaled data."""
        if (offsets := self.rows.offsets) is not None:
            terms = (*terms, self.build_row_constant(offsets))
        model = _core.Model(*(np.concatenate(arrays, axis=-1) for arrays in zip(*terms, strict=True)))
        if self.rows.weights is not None:
            model.dispersion = _core.AxisParameter(ROWS, self.rows.weights)
        return model

    def build_row_constant(self, values: Floats) -> Triplets:
        """The matrix whose row i is constant at values[i]."""
        return Triplets(values[:, None], np.ones(1), np.ones((self.shape[1], 1)))


@dataclass(frozen=True)
class Residuals:
    """X minus a fit, with zeros for the missing entries. `threshold` clips the residuals."""

    x: StandardizedOperator
    fitted: Triplets
    threshold: float = 0

    def multiply(self, axis: _core.Axis, x: Floats) -> Floats:
        count = x.shape[1]
        u, v = order_by_axis(axis, np.zeros((self.x.shape[axis.value], count)), x)
        model = self.x.build_core_model(Triplets(u, np.ones(count), v), self.fitted)
        product, _ = _core.svd.run_half_step(
            self.x.objective, axis, model, count, huber_threshold=self.threshold, only_multiplies=True
        )
        return product[:, :count]


def require_usable_values(data: Dataset) -> None:
    data.require_finite()
    if (max_abs := data.stats.max_abs) and not 1 / _MAX_ABS_VALUE <= max_abs <= _MAX_ABS_VALUE:
        raise ValueError(f"the data's values, up to {max_abs:g}, are too extreme to be squared; rescale them")


def order_by_axis(axis: _core.Axis, major: Floats, minor: Floats) -> tuple[Floats, Floats]:
    """(for the rows, for the columns). It is its own inverse."""
    return (major, minor) if axis == ROWS else (minor, major)
