"""Solves for one factor with the other fixed, in the default mode."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcppml_py import _core
from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.storage.base import Panel
from rcppml_py._fitting.penalties import FactorPenalties, compute_factor_norms
from rcppml_py._fitting.progress import Progress
from rcppml_py._nmf import core_options
from rcppml_py._nmf.batch_removal import set_batch_offset
from rcppml_py._nmf.initialization import InitialFactors
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.regularization import compute_poisson_weights
from rcppml_py._utils.types import Floats
from rcppml_py._utils.warnings import warn

_MAX_ITERATIONS = 1000
_MIN_FACTOR_NORM = 1e-150
# Beyond this condition number the normal equations alone lose more than a third of the digits.
_MAX_CONDITION_NUMBER = 1e5


@dataclass(frozen=True)
class FixedParameters:
    """A fitted model's distribution parameters, prior and penalties on h, in the units of the data."""

    dispersion: Floats | None = None  # this and the next two are by feature
    dropout: Floats | None = None
    poisson_weight: Floats | None = None
    regularizes_columns: bool = False  # the Poisson weights are per sample instead
    leverage_sum: float | None = None  # of each sample, for its dispersion
    count_scale: float | None = None
    residual_scale: float | None = None
    residual_floor: float | None = None
    robust_dispersion: float | None = None
    prior: _core.PriorTerms | None = None
    dropout_prior: _core.DropoutPrior | None = None
    l1_weights: Floats | None = None  # this and the next are by factor
    l2_weights: Floats | None = None


class Projection:
    """Solves for h, column by column. Only L21 and angular couple the columns."""

    def __init__(self, data: Dataset, w: Floats, options: NMFOptions, fixed: FixedParameters) -> None:
        self._penalties = penalties = options.penalties[1]
        tol = 1e-8 if fixed.robust_dispersion else 1e-13  # the table of the Huber weights' bias is not smooth
        self._options = options = replace(
            options,
            norm="none",
            regularize=False,
            tol=tol,
            patience=2,
            penalties=(FactorPenalties("w"), penalties),
        )
        core_options.check_combination(data, options)
        penalties.check_shape(data.shape[1], w.shape[1])
        if not options.traits.is_signed and w.min() < 0:
            raise ValueError(f'loss="{options.loss}" needs a factor with no negative values')
        if options.loss == "nb" and options.dispersion.mode != "none" and data.stats.has_non_integers:
            fixed = replace(fixed, count_scale=fixed.count_scale or 1.0)
        if not data.is_counts:
            core_options.warn_if_counts_unsupported(data, options, fixed.count_scale is not None)
        self._data, self._w, self._fixed = data, w, fixed
        self._loss = loss = core_options.select_scaled_loss(data, options, fixed.count_scale)
        self._core_data = data.load_for_fit(loss.data_scale, False)
        self._fit_options = self._build_fit_options()
        self._objective = _core.Objective(self._core_data, self._fit_options.loss)

    def _build_fit_options(self) -> _core.FitOptions:
        data, options, loss, fixed = self._data, self._options, self._loss, self._fixed
        # A floor derived from this batch's minimum would couple its samples.
        floor = 1 if fixed.residual_floor is None and data.is_counts else fixed.residual_floor
        fit_options = core_options.build_fit_options(data, options, loss, residual_floor=floor)
        fit_options.loop.is_one_sided = True
        is_direct = options.is_least_squares and not self._penalties.L21
        fit_options.loop.max_iterations = 1 if is_direct else _MAX_ITERATIONS
        solver = fit_options.get_update(COLUMNS).solver
        solver.max_sweep_equivalents = 1e5
        solver.upper = self._penalties.upper_bound / loss.data_scale or np.inf
        if solver.lasso:
            solver.sweeps, solver.tolerance = 100_000, 1e-12
        fit_options.dispersion.is_fitted &= options.dispersion.mode == "per_col"
        if fixed.leverage_sum:
            fit_options.dispersion.leverage_sums = np.full(data.shape[1], fixed.leverage_sum)
        fit_options.dropout_steps = int(fixed.dropout is None)
        fit_options.fixed_residual_scale = fixed.residual_scale
        fit_options.robust_dispersion = fixed.robust_dispersion or 0
        if fixed.residual_scale and not fixed.robust_dispersion:
            fit_options.tabulate_bias = None  # the fit made no correction
        if fixed.prior is not None:
            fit_options.fixed_prior = fixed.prior.rescale(np.full(self._w.shape[1], 1 / loss.data_scale))
        if fixed.dropout_prior is not None:
            fit_options.dropout_prior = fixed.dropout_prior
        return fit_options

    def _build_core_penalties(self) -> _core.Penalties | None:
        l1_weights, l2_weights = self._fixed.l1_weights, self._fixed.l2_weights
        if l1_weights is None and l2_weights is None:
            return None
        penalties, data_scale = _core.Penalties(), self._loss.data_scale
        if l2_weights is not None:
            penalties.gram = np.diag(l2_weights * data_scale**2)
        if l1_weights is not None:
            penalties.linear_term = np.tile(-l1_weights * data_scale, (self._data.shape[1], 1))
        return penalties

    def solve(self, initial: Floats | None = None) -> tuple[Floats, _core.Model]:
        """h transposed, and the back end's model for its dispersion and dropout."""
        data, options, fixed = self._data, self._options, self._fixed
        ht, model = self._solve_batch(initial)
        has_dispersion = options.loss == "nb" or options.dispersion.mode != "none"  # nb_size_max is finite
        is_poisson = not has_dispersion and options.zi == "none" and fixed.dropout is None
        is_poisson_limit = options.traits.is_count and fixed.count_scale is None and not data.is_counts
        # Samples of integers keep their likelihood, whatever else the batch holds.
        if is_poisson_limit and not is_poisson and (is_integer := _find_integer_columns(data)).any():
            rounded = Projection(data.map_panels(_round_values), self._w, options, fixed)
            integer_ht, model = rounded._solve_batch(initial)
            ht[is_integer] = integer_ht[is_integer]
        return ht, model

    def _solve_batch(self, initial: Floats | None) -> tuple[Floats, _core.Model]:
        options, fit_options, penalties = self._options, self._fit_options, self._penalties
        if initial is None and (solution := self._solve_in_one_pass()):
            return solution
        model = self._build_initial_model(initial)
        set_batch_offset(fit_options, penalties, self._objective)
        data_scale, fixed_penalties = self._loss.data_scale, self._build_core_penalties()
        if not penalties.is_core_supported:
            # The angular step runs once at the end, because each solve would revert it.
            loop_options = replace(options, penalties=(options.penalties[0], replace(penalties, angular=0)))
            core_options.set_constraints(
                fit_options, loop_options, self._loss, self._core_data.backend, False
            )
        elif fixed_penalties is not None:
            fit_options.fixed_penalties = fixed_penalties
        with Progress(_MAX_ITERATIONS, options.verbose, None) as progress:
            callback = progress.report if progress.has_listener else None
            trace = _core.fit_model(self._core_data, model, fit_options, callback).trace
        if len(trace.losses) > 1 and not trace.converged and trace.last_change > 1e3 * options.tol + 1e-8:
            warn(f"the scores did not converge in {_MAX_ITERATIONS} iterations")
        has_penalty = (
            fixed_penalties is not None or self._fixed.prior is not None or penalties.target is not None
        )
        if options.is_least_squares and penalties.is_core_supported and not has_penalty:
            x = self._refine_solution(model.get_factor(COLUMNS), model.d, self._w.T @ self._w)
        else:
            x = model.get_factor(COLUMNS) * data_scale
        if penalties.angular:
            x = _core.decorrelate(x, penalties.angular)
            x = np.clip(x, 0 if penalties.nonneg else -np.inf, penalties.upper_bound or np.inf)
        return x, model

    def _solve_in_one_pass(self) -> tuple[Floats, _core.Model] | None:
        """Least squares without the fit loop's start, loss and copies. None if the problem needs the loop."""
        options, penalties, w = self._options, self._penalties, self._w
        is_separable = penalties.is_core_supported and penalties.target is None and self._fixed.prior is None
        if not (options.is_least_squares and is_separable) or options.verbose:
            return None
        with np.errstate(over="ignore", invalid="ignore"):
            gram = w.T @ w
        if not all(_MIN_FACTOR_NORM**2 < square < np.inf for square in gram.diagonal().tolist()):
            return None
        k, core_penalties = w.shape[1], self._build_core_penalties()
        model = _core.Model(w, np.zeros(k), np.zeros((self._data.shape[1], k)))
        update = self._fit_options.get_update(COLUMNS)
        x = self._objective.solve(
            _core.Op.least_squares, COLUMNS, model, update, core_penalties or _core.Penalties()
        )
        if not np.isfinite(x).all():
            return None
        return x if core_penalties else self._refine_solution(x, np.ones(k), gram), model

    def _build_initial_model(self, initial: Floats | None) -> _core.Model:
        data, k = self._data, self._w.shape[1]
        norms = compute_factor_norms(self._w, "L1")
        if (min_norm := norms.min(where=norms > 0, initial=np.inf)) < _MIN_FACTOR_NORM:
            raise ValueError(
                f"a fixed factor sums to {min_norm:g}, which is too small to be squared; rescale it"
            )
        ht = np.ones((data.shape[1], k)) / np.maximum(norms, 1e-300) if initial is None else initial
        ht = np.minimum(ht * (norms > 0), self._penalties.upper_bound or np.inf)
        model = core_options.build_initial_model(
            data, self._options, self._loss, InitialFactors(self._w, ht, initial is not None, True)
        )
        result = _core.Model(self._w, model.d, model.get_factor(COLUMNS))
        result.dispersion = model.dispersion
        if self._loss.has_dispersion and self._fixed.dispersion is not None:
            result.dispersion = _core.AxisParameter(ROWS, self._fixed.dispersion)
        if self._loss.is_likelihood and self._fixed.dropout is not None:
            result.dropout = _core.AxisParameter(ROWS, self._fixed.dropout)
        if self._loss.power == 1 and not self._loss.is_likelihood:
            return result  # the Poisson limit, on non-integer data
        if self._fixed.regularizes_columns:
            has_dropout = self._fixed.dropout is not None or self._options.zi != "none"
            weights = compute_poisson_weights(self._objective, self._loss, COLUMNS, has_dropout)
            if weights is not None:
                result.poisson_weight = _core.AxisParameter(COLUMNS, weights)
        elif self._fixed.poisson_weight is not None:
            result.poisson_weight = _core.AxisParameter(ROWS, self._fixed.poisson_weight)
        return result

    def _refine_solution(self, x: Floats, d: Floats, gram: Floats) -> Floats:
        """Newton steps on residuals from the data recover the precision lost in the Gram matrix."""
        norms = np.sqrt(np.maximum(gram.diagonal(), 1e-300))
        eigenvalues = np.linalg.eigvalsh(gram / norms / norms[:, None])
        if eigenvalues[-1] > _MAX_CONDITION_NUMBER * eigenvalues[0]:
            update = self._fit_options.get_update(COLUMNS)
            update.max_newton_steps = 1
            for _ in range(4):
                x = self._objective.solve(
                    _core.Op.newton_step, COLUMNS, _core.Model(self._w, d, x), update, densifies=True
                )
        return x


def _find_integer_columns(data: Dataset) -> NDArray[np.bool_]:
    is_integer = np.ones(data.shape[1], dtype=bool)
    for _, columns, values in data.iter_nonzeros():
        is_integer[columns[values % 1 != 0]] = False
    return is_integer


def _round_values(panel: Panel) -> Any:
    return panel.matrix.rint() if panel.is_sparse else np.rint(panel.matrix)
