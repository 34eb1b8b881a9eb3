"""The maximum-likelihood phi of a power loss, at fixed means.

Up to a constant, the negative log-likelihood of a row or column is

    half_deviance / phi - sum over its non-zeros y of g(log(phi) + (power - 2) log(y)),

where g is the saturated log density at y = 1. With both terms of g's argument on one grid, g is tabulated
once, and a matrix product gives the objective of every row or column at every phi.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rcppml_py import _core
from rcppml_py._core import ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.storage.base import Panel
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._fitting.losses import ScaledLoss
from rcppml_py._utils.blas import limit_blas_threads
from rcppml_py._utils.types import Floats

_MAX_HISTOGRAM_SIZE = 1 << 22
_MAX_PRODUCT_SIZE = 1 << 17  # stays in the cache
_MIN_PHI, _MAX_PHI = 1e-30, 1e30  # the search range if gamma_phi_min is 0, or gamma_phi_max is larger
_MAX_LOG_ARGUMENT = 500  # keeps g's argument within float64


def estimate_phi(
    data: Dataset,
    holdout: Holdout | None,
    loss: ScaledLoss,
    axis: _core.Axis | None,
    *,
    half_deviances: Floats,
    entry_counts: Floats,
    nonzero_counts: Floats,
    leverage_sums: Floats,
    bounds: tuple[float, float],
) -> Floats:
    """Minimises NLL(phi) - leverage_sum / 2 * log(phi) over the training entries, for a power above 1.

    The arrays have one value for each row or column on `axis`, or a single one if `axis` is None.
    `half_deviances`, `bounds` and the result apply to the data divided by `loss.data_scale`.
    """
    power = loss.power
    # NLL grows as nonzero_count / (power - 1) * log(phi), so a larger leverage sum would leave no minimum.
    max_leverage_sums = np.minimum(entry_counts - 1, (2 * nonzero_counts - 1) / (power - 1))
    leverage_sums = np.minimum(leverage_sums, max_leverage_sums).clip(0)
    if power == 3:
        return np.clip(2 * half_deviances / np.maximum(entry_counts - leverage_sums, 1), *bounds)
    binning = _Binning.from_data(data, holdout, loss)
    search = _GridSearch(binning, bounds)
    if power == 2 or not nonzero_counts.any():  # g's argument does not depend on y
        phi = search.find_minima(nonzero_counts[:, None], half_deviances, leverage_sums)
    elif axis is None:
        histogram = np.sum(list(data.map(partial(binning.count_nonzeros, None))), axis=0)
        phi = search.find_minima(histogram, half_deviances, leverage_sums)
    else:
        estimate = partial(_estimate_panel, binning, search, axis, half_deviances, leverage_sums)
        phi = np.concatenate(list(data.map(estimate, axis)))
    return np.clip(phi, *bounds)


@dataclass(frozen=True)
class _Binning:
    """Bins of (power - 2) log(y / data_scale), at multiples of `step` so that all panels share them."""

    power: float
    data_scale: float
    step: float
    first_bin: int
    bin_count: int
    holdout: Holdout | None

    @classmethod
    def from_data(cls, data: Dataset, holdout: Holdout | None, loss: ScaledLoss) -> "_Binning":
        power, stats = loss.power, data.fitted_stats
        # Near power 1 the density has peaks, of a width of about sqrt(power - 1).
        step = min(max(math.sqrt(power - 1) / 7, 0.02), 0.1)
        if power == 2 or not stats.nonzeros:
            return cls(power, loss.data_scale, step, 0, 1, holdout)
        log_range = np.log([stats.min_abs, stats.max_abs]) - math.log(loss.data_scale)
        low, high = np.sort(np.floor((power - 2) / step * log_range)).astype(int).tolist()
        # An extra bin at each end absorbs rounding.
        return cls(power, loss.data_scale, step, low - 1, high - low + 4, holdout)

    def count_nonzeros(self, axis: _core.Axis | None, panel: Panel) -> Floats:
        """A histogram for each row or column, or a single one. Each value is split between two bins."""
        histograms = np.zeros((1 if axis is None else panel.shape[axis.value], self.bin_count))
        flat = histograms.reshape(-1)
        for rows, columns, values in panel.iter_nonzeros():
            positions = (np.log(values) - math.log(self.data_scale)) * ((self.power - 2) / self.step)
            positions -= self.first_bin
            indices = positions.astype(np.intp)
            fractions = positions - indices
            if axis is not None:
                indices += ((rows, columns)[axis.value] - panel.offset[axis.value]) * self.bin_count
            if self.holdout:
                is_training = ~self.holdout.contains(rows, columns)
                indices, fractions = indices[is_training], fractions[is_training]
            np.add.at(flat, indices, 1 - fractions)
            np.add.at(flat[1:], indices, fractions)
        return histograms


class _GridSearch:
    """A global search in log(phi), since the likelihood is multimodal for powers near 1."""

    def __init__(self, binning: _Binning, bounds: tuple[float, float]) -> None:
        from rcppml_py._fitting.tweedie_density import compute_saturated_log_density

        self._step = step = binning.step
        low, high = np.log(np.clip(bounds, _MIN_PHI, _MAX_PHI)) / step
        first, last = math.floor(low) - 1, math.ceil(high) + 1
        self._log_phi = step * np.arange(first, last + 1)
        log_arguments = step * (binning.first_bin + np.arange(first, last + binning.bin_count))
        arguments = np.exp(log_arguments.clip(-_MAX_LOG_ARGUMENT, _MAX_LOG_ARGUMENT))
        self._log_densities = compute_saturated_log_density(np.ones_like(arguments), arguments, binning.power)

    @limit_blas_threads()
    def find_minima(self, histograms: Floats, half_deviances: Floats, leverage_sums: Floats) -> Floats:
        log_phi = self._log_phi
        basis = np.vstack(
            [-sliding_window_view(self._log_densities, len(log_phi)), np.exp(-log_phi), -log_phi / 2]
        )
        phi, batch_size = np.empty(len(histograms)), max(16, _MAX_PRODUCT_SIZE // len(log_phi))
        for first in range(0, len(phi), batch_size):
            batch = slice(first, first + batch_size)
            coefficients = np.column_stack([histograms[batch], half_deviances[batch], leverage_sums[batch]])
            phi[batch] = self._interpolate_minima(coefficients @ basis)
        return phi

    def _interpolate_minima(self, objectives: Floats) -> Floats:
        """Fits a + b log(phi) + c / phi, which is exact for small phi, to three points at each minimum."""
        step, indices = self._step, objectives[:, 1:-1].argmin(axis=1) + 1
        left, centre, right = np.take_along_axis(objectives, indices[:, None] + [-1, 0, 1], axis=1).T
        c = (left - 2 * centre + right) / (2 * math.cosh(step) - 2)
        b = ((right - left) / 2 + c * math.sinh(step)) / step
        # Without an interior minimum, phi steps past the bound and is clipped to it.
        ratios = np.divide(c, b, out=np.where(left <= right, 0, np.inf), where=(b > 0) & (c > 0))
        return np.asarray(np.exp(self._log_phi[indices]) * ratios.clip(math.exp(-step), math.exp(step)))


def _estimate_panel(
    binning: _Binning,
    search: _GridSearch,
    axis: _core.Axis,
    half_deviances: Floats,
    leverage_sums: Floats,
    panel: Panel,
) -> Floats:
    return np.concatenate(
        [
            search.find_minima(
                binning.count_nonzeros(axis, block),
                half_deviances[block.get_slice(axis)],
                leverage_sums[block.get_slice(axis)],
            )
            for block in _split_panel(panel, axis, max(1, _MAX_HISTOGRAM_SIZE // binning.bin_count))
        ]
    )


def _split_panel(panel: Panel, axis: _core.Axis, block_size: int) -> Iterator[Panel]:
    """Blocks of at most `block_size` rows or columns, which bounds the memory of their histograms."""
    if panel.shape[axis.value] <= block_size:
        yield panel
        return
    for first in range(0, panel.shape[axis.value], block_size):
        span = slice(first, first + block_size)
        matrix = panel.matrix[span] if axis == ROWS else panel.matrix[:, span]
        yield Panel.from_offset(axis, panel.offset[axis.value] + first, matrix, panel.threads)
