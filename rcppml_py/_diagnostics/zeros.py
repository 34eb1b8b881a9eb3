"""Tests for zeros in excess of those that the count distribution predicts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rcppml_py import _core
from rcppml_py._core import AXES
from rcppml_py._data.mask import Mask
from rcppml_py._data.storage.base import Panel
from rcppml_py._diagnostics.bootstrap import Bootstrap
from rcppml_py._diagnostics.context import DiagnosticContext
from rcppml_py._diagnostics.results import ZeroInflationDiagnosis
from rcppml_py._fitting.losses import ScaledLoss
from rcppml_py._nmf.scoring import build_core_count_model
from rcppml_py._utils.types import Floats, ZeroInflation
from rcppml_py._utils.warnings import warn

_MAX_DROPOUT = 0.95
_MIN_RELATIVE_BIAS = 1 / 3  # as a fraction of the excess rate
_REPLICATE_COUNT = 8


def diagnose_zero_inflation(scaled_context: DiagnosticContext, threshold: float) -> ZeroInflationDiagnosis:
    data, misc = scaled_context.data, scaled_context.model.misc
    if data.stats.negatives:
        raise ValueError("data must be non-negative to diagnose zero inflation, but has negative values")
    if data.zeros == _core.ObservedZeros.none:
        raise ValueError('mask="zeros" leaves no zeros to diagnose')
    if not data.is_counts:
        warn("data is not integer counts, so the expected fraction of zeros depends on its scale")
    context = (
        scaled_context if scaled_context.data_scale == 1 else DiagnosticContext(data, scaled_context.model, 1)
    )
    if data.is_counts and ("pi_row" in misc or "pi_col" in misc):
        scaled_loss = ScaledLoss.from_likelihood(misc.loss_type, data, is_poisson=False)
        model = build_core_count_model(context.model, scaled_loss)
        return _measure_excess_zeros(
            context, context.build_objective(scaled_loss.family, 1), model, 0, threshold
        )
    # The model's fitted dispersion has absorbed any excess zeros, so it is estimated again.
    likelihood = _ZeroInflatedLikelihood(context)
    nb = likelihood.fit_negative_binomial()
    diagnosis = likelihood.measure_excess(nb, threshold)
    if not (diagnosis.has_zi and data.is_counts):
        return diagnosis
    # Generalised Poisson counts have more zeros at low means than a negative binomial of any size.
    gp = likelihood.fit_generalized_poisson()
    if gp.loss < nb.loss and not (gp_diagnosis := likelihood.measure_excess(gp, threshold)).has_zi:
        return gp_diagnosis
    return _correct_bias(context, likelihood, diagnosis, threshold)


def _correct_bias(
    context: DiagnosticContext,
    likelihood: "_ZeroInflatedLikelihood",
    diagnosis: ZeroInflationDiagnosis,
    threshold: float,
) -> ZeroInflationDiagnosis:
    """Subtracts the bias from overfitting, unless it is too small to explain the excess rate."""
    (m, n, k), rate = context.model.dim, diagnosis.excess_zero_rate
    # Both the bias and the error of its estimate are at most about this.
    parameters_per_entry = k * (m + n) / context.data.count
    if rate > 3 * parameters_per_entry:
        return diagnosis
    bias = _estimate_bias(context, likelihood, parameters_per_entry)
    if bias < _MIN_RELATIVE_BIAS * rate or rate - bias > parameters_per_entry:
        return diagnosis
    excess = diagnosis.row_excess - bias, diagnosis.col_excess - bias
    return ZeroInflationDiagnosis.from_statistics(
        max(rate - bias, 0.0), threshold, diagnosis.zi_mode, *excess
    )


def _estimate_bias(
    context: DiagnosticContext, likelihood: "_ZeroInflatedLikelihood", parameters_per_entry: float
) -> float:
    """The excess rate that overfitted means give on counts without dropout."""
    # The same overfitting biases the dispersion downward.
    alpha = likelihood.fit_negative_binomial(max_dropout=0).dispersion / max(1 - parameters_per_entry, 0.5)
    bootstrap = Bootstrap(context)
    rates = [_compute_excess_rate(bootstrap.fit_replicate(alpha)) for _ in range(_REPLICATE_COUNT)]
    return bootstrap.bias_ratio * float(np.mean(rates))


def _compute_excess_rate(replicate: DiagnosticContext | None) -> float:
    if replicate is None:
        return 0.0
    likelihood = _ZeroInflatedLikelihood(replicate)
    return likelihood.measure_excess(likelihood.fit_negative_binomial(), np.inf).excess_zero_rate


def _measure_excess_zeros(
    context: DiagnosticContext,
    objective: _core.Objective,
    model: _core.Model,
    dropout: float,
    threshold: float,
) -> ZeroInflationDiagnosis:
    rows, columns = (_AxisZeroRates(context, objective, model, axis) for axis in AXES)
    rate = max(0.0, float(rows.excess @ rows.count / rows.count.sum()))
    varies_by_row = rows.compute_excess_variance(dropout) >= columns.compute_excess_variance(dropout)
    axis: ZeroInflation = "row" if varies_by_row else "col"
    return ZeroInflationDiagnosis.from_statistics(rate, threshold, axis, rows.excess, columns.excess)


class _AxisZeroRates:
    def __init__(
        self, context: DiagnosticContext, objective: _core.Objective, model: _core.Model, axis: _core.Axis
    ) -> None:
        self.count, nonzeros = context.compute_moments(axis)[:2]
        divisor = np.maximum(self.count, 1)
        sums = _core.diagnostics.sum_zero_probabilities(objective, axis, model)
        self._mean_probability, self._mean_square = sums.T / divisor
        self.excess: Floats = (self.count - nonzeros) / divisor - self._mean_probability

    def compute_excess_variance(self, dropout: float) -> float:
        """The variance of the zero fractions that a common dropout and sampling noise do not explain."""
        is_observed, retention = self.count > 0, 1 - dropout
        if is_observed.sum() < 2:
            return -np.inf
        probability = dropout + retention * self._mean_probability
        square = (
            dropout**2 + 2 * dropout * retention * self._mean_probability + retention**2 * self._mean_square
        )
        residuals = self.excess + self._mean_probability - probability
        sampling_variance = np.mean((probability - square)[is_observed] / self.count[is_observed])
        return float(residuals[is_observed].var(ddof=1) - sampling_variance)


class _Estimate(NamedTuple):
    family: _core.Family
    dropout: float
    dispersion: float  # in the kernels' parameterisation
    loss: float


class _ZeroInflatedLikelihood:
    """Maximum likelihood for a global dropout and dispersion, with the marginal mean fixed at the model's.

    The likelihood is evaluated on a fine histogram of the means, so the search needs no further data pass.
    """

    def __init__(self, context: DiagnosticContext) -> None:
        self._context, self._floor = context, 1e-3 * context.typical_mean
        histogram = _core.diagnostics.compute_histogram(
            context.build_objective(floor=self._floor), context.build_mean_model()
        )
        bins, shift = np.flatnonzero(histogram.any(axis=1)).astype(np.uint32), _core.diagnostics.FINE_SHIFT
        self._means = ((bins << shift) + (1 << (shift - 1))).view(np.float32).astype(np.float64)
        self._zeros, self._nonzeros, totals = histogram[bins].T
        self._totals = totals / _core.diagnostics.FIXED_POINT_ONE

    def measure_excess(self, estimate: _Estimate, threshold: float) -> ZeroInflationDiagnosis:
        family, dropout, dispersion, _ = estimate
        objective = self._context.build_objective(family, 1, self._floor / (1 - dropout))
        model = self._build_model(dropout, dispersion)
        return _measure_excess_zeros(self._context, objective, model, dropout, threshold)

    def fit_negative_binomial(self, max_dropout: float = _MAX_DROPOUT) -> _Estimate:
        from scipy.special import betaln

        values, frequencies = _count_values(self._context)

        def compute_loss(dropout: float, alpha: float) -> float:
            ratio = alpha * self._means / (1 - dropout)
            terms = np.log1p(ratio) / alpha
            nonzero_loss = self._nonzeros @ terms + self._totals @ np.log1p(1 / ratio)
            nonzero_loss += frequencies @ (np.log(values) + betaln(values, 1 / alpha))
            return self._compute_zero_loss(dropout, terms) + float(nonzero_loss)

        return self._minimize_loss(_core.Family.negative_binomial, compute_loss, 1e-6, 100, max_dropout)

    def fit_generalized_poisson(self) -> _Estimate:
        family = _core.Family.generalized_poisson
        nonzeros = self._context.data.apply_mask(Mask(zeros=True))
        objective = ScaledLoss(family, 1, True, 1).build_objective(nonzeros, self._floor)

        def compute_loss(dropout: float, dispersion: float) -> float:
            terms = dispersion * self._means / (1 - dropout)
            model = self._build_model(dropout, dispersion)
            return self._compute_zero_loss(dropout, terms) + objective.compute_loss(model)

        return self._minimize_loss(family, compute_loss, 0.01, 1, _MAX_DROPOUT)

    def _build_model(self, dropout: float, dispersion: float) -> _core.Model:
        model = self._context.build_mean_model(1 / (1 - dropout))
        model.dispersion = _core.AxisParameter(AXES[0], np.full(self._context.data.shape[0], dispersion))
        return model

    def _compute_zero_loss(self, dropout: float, terms: Floats) -> float:
        """The zeros' negative log-likelihood from `terms` = -log P(0), plus the non-zeros' dropout term."""
        log_retention = np.log1p(-dropout)
        log_probabilities = np.logaddexp(np.log(max(dropout, 1e-300)), log_retention - terms)
        return float(-self._zeros @ log_probabilities - self._nonzeros.sum() * log_retention)

    def _minimize_loss(
        self,
        family: _core.Family,
        compute_loss: Callable[[float, float], float],
        min_dispersion: float,
        max_dispersion: float,
        max_dropout: float,
    ) -> _Estimate:
        from scipy.optimize import minimize

        def compute_mean_loss(point: Floats) -> float:
            return compute_loss(point[0], np.exp(point[1])) / max(self._nonzeros.sum(), 1)

        starts = [
            np.array([min(dropout, max_dropout), np.log(max_dispersion) - log_offset])
            for dropout in (0.02, 0.3)
            for log_offset in (0.5, 2, 4.5, 7)
        ]
        start = min((point for point in starts if point[1] > np.log(min_dispersion)), key=compute_mean_loss)
        bounds = [(0, max_dropout), (np.log(min_dispersion), np.log(max_dispersion))]
        result = minimize(compute_mean_loss, start, method="L-BFGS-B", bounds=bounds, options={"eps": 1e-6})
        dropout, dispersion = result.x[0], np.exp(result.x[1])
        return _Estimate(family, float(dropout), float(dispersion), compute_loss(dropout, dispersion))


def _count_values(context: DiagnosticContext) -> tuple[Floats, Floats]:
    """The non-zero values, binned to three significant digits, and their frequencies."""
    bins, counts, totals = map(np.concatenate, zip(*context.data.map(_count_panel_values), strict=True))
    counts, totals = np.bincount(bins, counts), np.bincount(bins, totals)
    return totals[counts > 0] / counts[counts > 0], counts[counts > 0].astype(np.float64)


def _count_panel_values(panel: Panel) -> tuple[NDArray[np.intp], Floats, Floats]:
    counts, totals = np.zeros((2, 1 << 18))
    stored = panel.matrix.data if panel.is_sparse else panel.matrix.ravel(order="K")
    for start in range(0, len(stored), 1 << 20):
        values = stored[start : start + (1 << 20)]
        values = values[values > 0]
        bins = values.astype(np.float32).view(np.int32) >> 13
        counts += np.bincount(bins, minlength=len(counts))
        totals += np.bincount(bins, values, len(counts))
    bins = np.flatnonzero(counts)
    return bins, counts[bins], totals[bins]
