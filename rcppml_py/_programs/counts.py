"""A count matrix on the CPU back end, and the Poisson regressions and sums over it."""

from functools import cached_property

import numpy as np

from rcppml_py import _core
from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._fitting.losses import ScaledLoss
from rcppml_py._utils.options import resolve_thread_count
from rcppml_py._utils.types import Floats, MatrixLike, Resource, Streaming
from rcppml_py._utils.warnings import warn

_MAX_NEWTON_STEPS = 100
_NEWTON_TOLERANCE = 1e-12  # on the squared relative decrease of the loss
_MIN_START_FRACTION = 1e-3  # of a row's total; keeps every initial mean positive
_MAX_COUNT = 1e12  # squared means must fit in single precision


def open_counts(
    matrix: MatrixLike, threads: int | None, streaming: Streaming, panel_cols: int, resource: Resource = "cpu"
) -> Dataset:
    data = Dataset.from_matrix(matrix, resolve_thread_count(threads), "data", streaming, panel_cols, resource)
    data.require_finite()
    stats = data.stats
    if stats.missing_count:
        raise ValueError(f"data contains {stats.missing_count} NaN entries; remove their features or samples")
    if stats.negatives:
        position = data.describe_first_invalid(lambda values: values < 0)
        raise ValueError(f"data must be counts, but {stats.negatives} values are negative ({position})")
    if not stats.nonzeros:
        raise ValueError("data has no non-zero count")
    if not 1 / _MAX_COUNT <= stats.max_abs <= _MAX_COUNT:
        raise ValueError(f"data must be counts, but its maximum is {stats.max_abs:g}")
    if stats.has_non_integers:
        warn(
            "data has non-integer values, which are treated as estimated counts; if they are normalized or "
            "log-transformed, pass the raw counts (in an AnnData, with layer=)"
        )
    return data


def divide_or_zero(numerator: Floats, denominator: Floats) -> Floats:
    shape = np.broadcast_shapes(numerator.shape, denominator.shape)
    return np.divide(numerator, denominator, out=np.zeros(shape), where=denominator > 0)


def normalize_sums(values: Floats, axis: int) -> Floats:
    """Scales the columns (`axis=0`) or the rows to sum to 1. Zeros remain zeros."""
    return divide_or_zero(values, values.sum(axis=axis, keepdims=True))


class Counts:
    """Each method returns one row for each index of `axis`.

    `fixed` is the other axis's factor, with columns that sum to 1, and `x` is the factor of `axis`. So
    x[i, a] is the expected count of row or column i that factor a explains.
    """

    def __init__(self, data: Dataset) -> None:
        self.data = data
        loss = ScaledLoss.from_likelihood("poisson", data, True)
        core_data = data.load(1, loss.supports_single_precision(data))
        self._objective = _core.Objective(core_data, loss.build_core_loss())

    @cached_property
    def row_moments(self) -> Floats:
        """The counts of entries and of non-zeros, and the sums of the values and of their squares."""
        return self._objective.get_moments(ROWS)

    def get_totals(self, axis: _core.Axis) -> Floats:
        return self._objective.get_moments(axis)[:, 2]

    def solve_factor(self, axis: _core.Axis, fixed: Floats, initial: Floats | None = None) -> Floats:
        """The non-negative Poisson regression. Entries whose row of `fixed` is 0 have no effect."""
        is_nonzero = fixed.any(axis=0)
        fractions = np.ones((1, len(is_nonzero))) if initial is None else normalize_sums(initial, 1)
        start = normalize_sums(np.maximum(fractions, _MIN_START_FRACTION) * is_nonzero, 1)
        totals = self._objective.multiply(axis, fixed.any(axis=1).astype(float))
        update = _core.UpdateOptions()
        update.max_newton_steps, update.newton_tolerance = _MAX_NEWTON_STEPS, _NEWTON_TOLERANCE
        model = _build_model(axis, start * totals, fixed)
        return self._objective.solve(_core.Op.newton_step, axis, model, update) * (totals > 0)

    def compute_residual_variances(self, size: float) -> Floats:
        """Of each row's Pearson residuals from the rank-1 model, clipped at the root of the sample count."""
        sample_count = self.data.shape[1]
        depths = normalize_sums(self.get_totals(COLUMNS)[:, None], 0)
        model = _build_model(ROWS, self.get_totals(ROWS)[:, None], depths)
        sums = _core.programs.sum_pearson_moments(self._objective, model, 1 / size, sample_count**0.5)
        return np.asarray(sums[:, 1] / sample_count - (sums[:, 0] / sample_count) ** 2)

    def estimate_overdispersion(self, x: Floats, fixed: Floats) -> Floats:
        """Each row's moment estimate of alpha in the variance mu + alpha mu^2."""
        mean_squares = (x @ (fixed.T @ fixed) * x).sum(axis=1)
        products = (self._objective.multiply(ROWS, fixed) * x).sum(axis=1)
        excess = self.row_moments[:, 3] - 2 * products + mean_squares - self.row_moments[:, 2]
        return divide_or_zero(np.maximum(excess, 0), mean_squares)

    def compute_contrast_variances(
        self, axis: _core.Axis, x: Floats, fixed: Floats, fractions: Floats, overdispersion: Floats
    ) -> Floats:
        """The sandwich variance of ``x - fractions * x.sum(axis=1)``. `overdispersion` is by feature."""
        weights = overdispersion if axis == ROWS else np.ones(len(x))
        gram = fixed.T @ (fixed if axis == ROWS else fixed * overdispersion[:, None])
        model, fractions = _build_model(axis, x, fixed), np.broadcast_to(fractions, x.shape)
        return _core.programs.compute_contrast_variances(
            self._objective, axis, model, fractions, gram, weights
        )

    def compute_misfit(self, x: Floats, fixed: Floats, overdispersion: Floats) -> Floats:
        """Each column's standardized excess of squared residuals."""
        model = _build_model(COLUMNS, x, fixed)
        model.dispersion = _core.AxisParameter(ROWS, overdispersion)
        excess, half_variance = _core.programs.sum_misfit(self._objective, model).T
        return divide_or_zero(excess, np.sqrt(2 * half_variance))


def _build_model(axis: _core.Axis, x: Floats, fixed: Floats) -> _core.Model:
    w, ht = (x, fixed) if axis == ROWS else (fixed, x)
    return _core.Model(w, np.ones(w.shape[1]), ht)
