"""One fit in the default mode."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._arrays.named import attach_index
from rcppml_py._core import AXES, COLUMNS, get_other_axis
from rcppml_py._fitting.penalties import compute_factor_norms
from rcppml_py._fitting.progress import Progress
from rcppml_py._nmf import core_options
from rcppml_py._nmf.batch_removal import set_batch_offset
from rcppml_py._nmf.data_cache import DataCache
from rcppml_py._nmf.initialization import InitialFactors, RandomFactor
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.regularization import Prior, compute_poisson_weights
from rcppml_py._nmf.report import Stopwatch, build_result, get_common_fields, get_dispersion_fields
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.validation import Validation
from rcppml_py._utils.random import get_splitmix_state
from rcppml_py._utils.types import Floats
from rcppml_py._utils.warnings import warn

_ZERO_FACTOR_D = 1e-15  # d of a factor that is all zeros, as in R
FACTOR_TOLERANCE_RATIO = 60  # the factors' relative change in an iteration, over `tol`
_MIN_MAXIT_FOR_ALTERNATIVE_START = 40


class Fit:
    def __init__(
        self, cache: DataCache, options: NMFOptions, initial: InitialFactors, count_scale: float | None
    ) -> None:
        self._stopwatch = Stopwatch()
        data, holdout = cache.data, cache.holdout
        training = holdout.to_core(_core.Part.train) if holdout else None
        dispersion = options.dispersion.with_data_bounds(data.fitted_stats, bool(options.huber_delta))
        self._options = options = replace(options, dispersion=dispersion)
        self._data, self._initial, self._holdout = data, initial, holdout
        self._loss = core_options.select_scaled_loss(data, options, count_scale)
        self._core_data = self._load_data(cache)
        self._fit_options = self._build_fit_options(training)
        self._objective = _core.Objective(self._core_data, self._fit_options.loss)
        set_batch_offset(self._fit_options, options.penalties[1], self._objective)
        self._model = self._build_initial_model()
        if options.regularize:
            self._set_poisson_weights()

    def _load_data(self, cache: DataCache) -> _core.Data:
        is_single_precision = core_options.uses_single_precision(self._data, self._options, self._loss)
        # These read all of h in each half-step, so a cluster's client holds it.
        couples_columns = self._options.symmetric or self._options.penalties[1].graph is not None
        load = (
            self._data.load if couples_columns and self._data.resource != "gpu" else self._data.load_for_fit
        )
        return cache.load(load, self._loss.data_scale, is_single_precision)

    def _build_initial_model(self) -> _core.Model:
        data, options, initial = self._data, self._options, self._initial
        if not isinstance(source := initial.ht_source, RandomFactor):
            return core_options.build_initial_model(data, options, self._loss, initial)
        # One row stands in for h until the back end has drawn it.
        model = core_options.build_initial_model(
            data, options, self._loss, replace(initial, ht_source=initial.w[:1])
        )
        state = get_splitmix_state(source.integer_seed)
        model.draw_factor(self._core_data, COLUMNS, state, is_positive=not options.traits.is_signed)
        return model

    def _build_fit_options(self, training: _core.Holdout | None) -> _core.FitOptions:
        fit_options = core_options.build_fit_options(self._data, self._options, self._loss, training)
        fit_options.loop.factor_tolerance = FACTOR_TOLERANCE_RATIO * self._options.tol
        fit_options.reports_optimality = True
        if self._initial.has_user_h and not self._initial.has_user_w:
            fit_options.loop.first_axis = _core.Axis.rows
        core_options.set_regularization(fit_options, self._options)
        return fit_options

    def _set_poisson_weights(self) -> None:
        dispersion, has_dropout = self._options.dispersion, self._fit_options.dropout_axis is not None
        if self._options.traits.is_count and dispersion.mode == "none" and not has_dropout:
            return  # the loss is already Poisson
        weights = compute_poisson_weights(self._objective, self._loss, dispersion.axis, has_dropout)
        if weights is not None:
            self._model.poisson_weight = _core.AxisParameter(dispersion.axis, weights)

    def run(self) -> NMFResult:
        self._stopwatch.record_stage("setup")
        options, loss = self._options, self._loss
        fit, fields = self._iterate(is_bounded=False)
        factors = self.normalize_factors()
        # Bounds are applied only if the unconstrained fit violates them, so inactive bounds have no effect.
        bounds = options.get_pair("upper_bound")
        if any(bound and factor.max() > bound for bound, factor in zip(bounds, factors[::2], strict=True)):
            self._model.dropout = _core.AxisParameter(_core.Axis.rows, np.empty(0))
            fit, fields = self._iterate(is_bounded=True)
            factors = self.normalize_factors()
        self._stopwatch.record_stage("iterations")
        if options.loss != "mse":
            fields |= self._estimate_dispersion_fields(fit.residual_scale)
        fields |= self._get_prediction_fields(fit, factors)
        if options.huber_delta:
            fields["robust_delta"] = self._fit_options.huber_delta
            fields["robust_scale"] = fit.residual_scale * loss.loss_scale**0.5
            fields["robust_floor"] = self._fit_options.loss.residual_floor * loss.data_scale
            fields["robust_dispersion"] = fit.robust_dispersion * loss.loss_scale or None
        self._warn_if_zero_factors(factors[0])
        return build_result(*factors, self._data, options, fields, self._stopwatch)

    def _iterate(self, is_bounded: bool) -> tuple[_core.FitResult, dict[str, Any]]:
        options, loss, fit_options = self._options, self._loss, self._fit_options
        core_options.set_constraints(fit_options, options, loss, self._core_data.backend, is_bounded)
        fit_options.alternative_start_seed = self._get_alternative_start_seed()
        validation = None
        if self._holdout:
            validation = Validation(self._core_data, options, loss, self._holdout, self._data.shape[0])
        fit = self._run_loop(validation)
        fields = get_common_fields(options, self._initial, fit.trace, loss.loss_scale)
        fields |= {"loss_kind": self._get_loss_kind(), "kkt_residual": fit.optimality_residual}
        if objectives := fit.trace.objectives:
            fields["objective_history"] = np.array(objectives) * loss.loss_scale
        if validation:
            self._model = validation.best
            fields |= validation.get_fields()
            if fields["best_iter"] != fields["iter"]:
                del fields["kkt_residual"]  # of the last iteration, which is not the one returned
        return fit, fields

    def _run_loop(self, validation: Validation | None) -> _core.FitResult:
        options, fit_options = self._options, self._fit_options
        stage_count = 2 if fit_options.dropout_axis is not None or fit_options.starts_from_poisson else 1

        def on_iteration(iteration: int, core_loss: float) -> bool:
            loss, test_loss, is_done = core_loss * self._loss.loss_scale, np.nan, False
            if validation and iteration:
                loss, test_loss, is_done = validation.score(self._model, loss)
            progress.report(iteration, loss, test_loss)
            return is_done

        with Progress(stage_count * options.maxit, options.verbose, options.on_iteration) as progress:
            callback = on_iteration if validation or progress.has_listener else None
            return _core.fit_model(self._core_data, self._model, fit_options, callback)

    def _get_alternative_start_seed(self) -> int | None:
        """None if the fit does not try an alternative start."""
        options = self._options
        is_constrained = self._fit_options.constraints is not None
        if is_constrained or options.huber_delta or not all(options.get_pair("nonneg")):
            return None
        if self._holdout and options.loss == "mse":
            return None  # the test loss can reach its minimum within the unscored iterations of the selection
        is_useful = len(self._model.d) > 1 and options.maxit >= _MIN_MAXIT_FOR_ALTERNATIVE_START
        return self._initial.random_seed if options.tries_alternative_start and is_useful else None

    def _get_prediction_fields(
        self, fit: _core.FitResult, factors: tuple[Floats, Floats, Floats]
    ) -> dict[str, Any]:
        """The fields that `predict` needs to solve the same problem as the fit."""
        loss, model, (w, _, ht) = self._loss, self._model, factors
        fields: dict[str, Any] = {
            "mask_zeros": self._data.zeros == _core.ObservedZeros.none or None,
            "count_scale": loss.data_scale if loss.has_non_integers else None,
        }
        if (weights := model.poisson_weight.values).size:
            weights = weights * (1 if loss.is_likelihood else loss.loss_scale / loss.data_scale)
            names = self._data.names[model.poisson_weight.axis.value]
            fields["poisson_weight"] = attach_index(weights, names)
        if self._options.regularize and (self._has_missing_entries() or model.dropout.values.size):
            w_scale, h_scale = (
                loss.data_scale
                * compute_factor_norms(model.get_factor(get_other_axis(axis)), self._options.norm)
                for axis in AXES
            )
            fields["prior"] = Prior.from_fit(fit, (w_scale, h_scale), loss.loss_scale)
        if self._fit_options.dispersion.is_adjusted and self._options.dispersion.mode == "per_col":
            fields["leverage_sum"] = float(self._objective.compute_leverage_sums(model, COLUMNS).mean())
        if self._options.projective:
            product = self._objective.multiply(COLUMNS, w) * loss.data_scale
            is_nonnegative = self._options.penalties[1].nonneg
            norms = compute_factor_norms(np.maximum(product, 0) if is_nonnegative else product, "L2")
            fields["projection_scale"] = compute_factor_norms(ht, "L2") / np.where(norms > 0, norms, 1)
        return fields

    def _warn_if_zero_factors(self, w: Floats) -> None:
        rank, zero_count = w.shape[1], int(np.count_nonzero(compute_factor_norms(w, "L1") == 0))
        names = [name for name in ("L21", "angular") if any(self._options.get_pair(name))]
        if zero_count and any(self._options.get_pair("L1")):
            warn(f"L1 set {zero_count} of the {rank} factors to 0; under mse it is in the units of the data")
        elif zero_count == rank and names:
            warn(f"every factor is 0; reduce {' or '.join(names)}")
        elif zero_count == rank and self._data.stats.negatives:
            warn("every factor is 0, since non-negative ones cannot fit negative data; pass nonneg=False")

    def _get_loss_kind(self) -> str:
        if self._options.huber_delta and not self._holdout:
            return "Huber loss"
        kind = "squared error" if self._options.loss == "mse" else "deviance"
        if self._loss.is_likelihood:
            kind = f"negative {'quasi-' * self._loss.has_non_integers}log-likelihood"
        return "mean " * bool(self._holdout) + kind

    def _get_factor(self, axis: _core.Axis) -> Floats:
        """A row or column with no observed entry gets the mean of the others."""
        factor = self._model.get_factor(axis)
        if self._has_missing_entries() and any(self._fit_options.estimates_prior):
            is_observed = self._objective.get_moments(axis)[:, 0] > 0
            factor[~is_observed] = factor[is_observed].mean(axis=0)
        return factor

    def _has_missing_entries(self) -> bool:
        return self._holdout is not None or self._data.count < math.prod(self._data.shape)

    def normalize_factors(self) -> tuple[Floats, Floats, Floats]:
        """w, d and h transposed, scaled by `norm`. A factor that contributes nothing is set to 0."""
        (w, ht), d, norm = map(self._get_factor, AXES), self._model.d, self._options.norm
        is_nonzero = (d != 0) & (compute_factor_norms(w, "L1") > 0) & (compute_factor_norms(ht, "L1") > 0)
        if norm == "none":
            return w * is_nonzero, np.ones(len(is_nonzero)), ht * (is_nonzero * self._loss.data_scale)
        w_norms, h_norms = (np.where(is_nonzero, compute_factor_norms(x, norm), 1) for x in (w, ht))
        d = d * w_norms * h_norms * self._loss.data_scale
        d[~is_nonzero] = _ZERO_FACTOR_D * min(1, self._loss.data_scale)
        return w * (is_nonzero / w_norms), d, ht * (is_nonzero / h_norms)

    def _estimate_dispersion_fields(self, residual_scale: float) -> dict[str, Any]:
        options, model, data = self._options, self._model, self._data
        axis = options.dispersion.axis
        leverage_sums = np.zeros(data.shape[axis.value])
        if options.regularize and not options.traits.is_count:
            leverage_sums = self._objective.compute_leverage_sums(model, axis)
        values = options.dispersion.estimate_values(
            self._objective, model, self._loss, residual_scale, data, self._holdout, leverage_sums
        )
        return get_dispersion_fields(data, options, options.dispersion.mode, values, model.dropout.values)
