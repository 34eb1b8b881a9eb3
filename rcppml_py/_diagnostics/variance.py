"""How the variance of the residuals depends on the mean, the row and the column."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rcppml_py import _core
from rcppml_py._core import AXES
from rcppml_py._diagnostics.context import DiagnosticContext
from rcppml_py._diagnostics.results import DispersionDiagnosis, NBDiagnostic, ScoreTest
from rcppml_py._fitting.dispersion import Dispersion
from rcppml_py._fitting.losses import COUNT_FAMILIES
from rcppml_py._nmf.scoring import (
    add_background_mean,
    build_core_dropout,
    compute_observed_mean,
    get_model_power,
)
from rcppml_py._utils.types import DispersionMode

_MIN_BIN_COUNT = 20


class MeanBins:
    """The squared residuals of each row or column, in half-octave bins of the mean."""

    def __init__(self, context: DiagnosticContext, axis: _core.Axis) -> None:
        power = get_model_power(context.model)
        sums = _core.diagnostics.compute_binned_sums(
            context.build_objective(power=power), axis, context.build_marginal_model(), context.typical_mean
        )
        per_major = sums[:, :-2].reshape(len(sums), _core.diagnostics.BINS, 4)
        counts, errors, _, means = per_major.sum(axis=0).T
        self.squared_error_sum = errors.sum()
        (self.squared_mean_sum, power_sum) = sums[:, -2:].sum(axis=0)
        self.variance_sum = counts.sum() if power == 0 else means.sum() if power == 1 else power_sum
        # The means in the first bin are too small to be informative.
        is_retained = (counts >= _MIN_BIN_COUNT) & (errors > 0) & (np.arange(len(counts)) > 0)
        self._per_major, self.weights = per_major[:, is_retained], means[is_retained]
        self.mean = means[is_retained] / counts[is_retained]
        self.variance = errors[is_retained] / counts[is_retained]
        self._typical_mean = context.typical_mean

    def estimate_power(self, by_count: bool = False) -> float | None:
        """The slope of log variance on log mean. Bins are weighted by their total mean, or by their count."""
        if len(self.mean) < 2:
            return None
        weights = np.sqrt(self.weights / self.mean**by_count)
        return float(np.polyfit(np.log(self.mean), np.log(self.variance), 1, w=weights)[0])

    def compute_cv(self) -> float:
        """The dispersion's coefficient of variation across rows or columns, corrected for sampling noise."""
        counts, errors, squares = self._per_major.transpose(2, 0, 1)[:3]
        # Residuals at small means are highly skewed, so they are down-weighted.
        weight = np.minimum(1, self.mean / self._typical_mean)
        has_pairs = counts.sum(axis=1) >= 2
        total, total_of_squares = (counts[has_pairs] @ weight**order for order in (1, 2))
        weighted_errors = errors[has_pairs] @ (weight / self.variance)
        if not weighted_errors.any():
            return 0.0
        cross_products = weighted_errors**2 - squares[has_pairs] @ (weight / self.variance) ** 2
        cross_moments = cross_products / (total**2 - total_of_squares)
        return float(np.sqrt(max(0, total.sum() * (total @ cross_moments) / weighted_errors.sum() ** 2 - 1)))


def run_score_test(context: DiagnosticContext, powers: Sequence[float], test_nb: bool) -> ScoreTest:
    bins, data = MeanBins(context, _core.Axis.columns), context.data
    if (power := bins.estimate_power()) is None:
        raise ValueError(
            "the fitted means of model are too few or nearly constant; the variance power is not identifiable"
        )
    nb = None
    if test_nb and not data.stats.has_non_integers:
        total = context.compute_moments(_core.Axis.columns)[2].sum()
        excess_variance = bins.squared_error_sum - total / context.data_scale
        nb = NBDiagnostic.from_statistic(excess_variance / bins.squared_mean_sum)
    note, small_mean_power = None, bins.estimate_power(by_count=True) or 0
    if max(power, small_mean_power) > 0.5 and get_model_power(context.model) < 2:
        power, note = _refine_high_power(context, power)
    if note is None and small_mean_power > max(power + 0.3, 0.5):
        power, note = _resolve_mixed_powers(context, power, small_mean_power)
    return ScoreTest.from_statistics(
        powers, power - np.array(powers), nb_diagnostic=nb, estimated_power=power, note=note
    )


def _resolve_mixed_powers(
    context: DiagnosticContext, power: float, small_mean_power: float
) -> tuple[float, str]:
    """Squared error overfits the large values, which lowers the slope at large means."""
    if get_model_power(context.model) == 0 and not context.data.stats.negatives:
        refit = DiagnosticContext.from_refit(
            context.data, len(context.model.d), loss="gp", dispersion="none", maxit=30
        )
        if (refit_power := MeanBins(refit, _core.Axis.columns).estimate_power()) is not None:
            return refit_power, (
                f"From a Poisson model of the same rank, because the input model has a power of {power:.2f} "
                f"overall but {small_mean_power:.2f} at small means."
            )
    return power, (f"The variance follows no single power: at small means it is {small_mean_power:.2f}.")


def _refine_high_power(context: DiagnosticContext, initial_power: float) -> tuple[float, str | None]:
    """A low-power loss overfits the large values, which biases a high power estimate downward."""
    data, model = context.data, context.model
    if data.stats.negatives or data.count > data.stats.nonzeros:
        note = (
            "This model cannot distinguish powers of 2 and above, and a gamma model requires positive data."
        )
        return initial_power, note if initial_power > 1.5 else None
    refit = DiagnosticContext.from_refit(data, len(model.d), loss="gamma", maxit=30)
    power = MeanBins(refit, _core.Axis.columns).estimate_power() or initial_power
    if max(power, initial_power) <= 1.5:
        return initial_power, None
    if 2.2 < power < 2.5:
        return power, "A gamma model cannot distinguish powers 2 and 3 here; use auto_nmf_distribution."
    return power, f"From a gamma model of the same rank: the input model's {initial_power:.2f} is biased."


def diagnose_dispersion(context: DiagnosticContext, cv_threshold: float) -> DispersionDiagnosis:
    rows, columns = (MeanBins(context, axis) for axis in AXES)
    phi = (
        rows.squared_error_sum
        / rows.variance_sum
        * context.data_scale ** (2 - get_model_power(context.model))
    )
    diagnosis = DispersionDiagnosis.from_statistics(
        phi, rows.compute_cv(), columns.compute_cv(), cv_threshold
    )
    # Moments are insensitive to dispersion differences at low counts.
    if diagnosis.mode == "global" and context.data.is_counts and (rows.estimate_power() or 0) > 0.5:
        return replace(diagnosis, mode=select_dispersion_mode(context), decided_by="likelihood")
    return diagnosis


def select_dispersion_mode(context: DiagnosticContext) -> DispersionMode:
    """Minimises the gp or nb negative log-likelihood at the model's means, plus a BIC penalty."""
    if context.model.w.min() < 0 or context.model.h.min() < 0:
        return "global"
    (m, n), (count, mean) = context.data.shape, compute_observed_mean(context.build_objective())
    penalties: dict[DispersionMode, float] = {
        "global": np.log(count) / 2,
        "per_row": m / 2 * np.log(count / m),
        "per_col": n / 2 * np.log(count / n),
    }
    # At large counts, a 1% shift of the means would exceed the sampling noise.
    model = add_background_mean(context.build_mean_model(), mean, min(0.01, 0.05 / mean))
    criteria = dict.fromkeys(penalties, np.inf)
    model.dropout = build_core_dropout(context.model)
    for loss, family in COUNT_FAMILIES.items():
        objective = context.build_objective(family, 1)
        pooled = Dispersion.from_defaults(loss, "global").with_data_bounds(context.data.stats)
        model.dispersion = pooled.build_initial_values(context.data.shape)
        nll = objective.fit_dispersion(model, pooled.build_core_options(), 1e-3)
        criteria["global"] = min(criteria["global"], nll + penalties["global"])
        start = model.dispersion.values[0]
        # The remaining fits need only be accurate to a fraction of the smallest penalty.
        tolerance = 0.1 * min(penalties["per_row"], penalties["per_col"]) / nll
        for mode in ("per_row", "per_col"):
            dispersion = replace(pooled, mode=mode)
            # The leverages come from the original model, without the background factor.
            means, values = (
                context.build_mean_model(),
                np.full(context.data.shape[dispersion.axis.value], start),
            )
            model.dispersion = means.dispersion = _core.AxisParameter(dispersion.axis, values)
            settings = pooled.build_core_options()
            settings.leverage_sums = objective.compute_leverage_sums(means, dispersion.axis)
            # The adjustment's constant differs between the axes, so only its decrease along each one counts.
            offset = nll + penalties[mode] - objective.fit_dispersion(model, settings, tolerance)
            settings.is_pooled = False
            cutoff = min(criteria.values()) - offset
            adjusted_nll = objective.fit_dispersion(model, settings, tolerance, cutoff)
            criteria[mode] = min(criteria[mode], adjusted_nll + offset)
    return min(criteria, key=lambda mode: criteria[mode])
