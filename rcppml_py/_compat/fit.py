"""R's update rules and reported losses, as an update policy of the fit loop."""

from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._compat.data import RData
from rcppml_py._compat.dispersion import DispersionState
from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._fitting.penalties import FactorPenalties, compute_factor_norms
from rcppml_py._fitting.progress import Progress
from rcppml_py._nmf.initialization import InitialFactors
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.report import Stopwatch, build_result, get_common_fields, get_dispersion_fields
from rcppml_py._nmf.result import NMFResult
from rcppml_py._utils.types import Floats

EPSILON = 1e-15
# R runs every sweep; stopping at this tolerance gives the same numbers.
SWEEP_TOLERANCE = 1e-10
_RESIDUE_SWEEPS = 3  # further sweeps do not change the result


class RFit(_core.UpdatePolicy):
    dispersion_type = DispersionState

    def __init__(self, data: RData, options: NMFOptions, start: InitialFactors) -> None:
        super().__init__()
        self.stopwatch = Stopwatch()
        self.data, self.options, self.start = data, options, start
        self.factors, self.d = [start.w, start.ht], np.ones(start.w.shape[1])
        self.dispersion = self.dispersion_type(data, options)
        self.iteration = 1
        self.imputing_model: tuple[Floats, Floats] | None = None

    def run(self) -> NMFResult:
        options, dispersion = self.options, self.dispersion
        self.stopwatch.record_stage("setup")
        with Progress(options.maxit, options.verbose, options.on_iteration) as self.progress:
            trace = self.run_fit_loop(self.build_loop_options(), self.on_iteration)
        self.stopwatch.record_stage("iterations")
        fields = get_common_fields(options, self.start, trace, 1) | {"compat": "R"}
        if options.loss != "mse":
            fields |= get_dispersion_fields(
                self.data.stored, options, dispersion.mode, dispersion.values, dispersion.dropout
            )
        ht = self.finalize_result(fields)
        return build_result(self.factors[0], self.d, ht, self.data.stored, options, fields, self.stopwatch)

    def build_loop_options(self) -> _core.LoopOptions:
        loop_options = _core.LoopOptions()
        loop_options.max_iterations, loop_options.tolerance = self.options.maxit, self.options.tol
        return loop_options

    def on_iteration(self, iteration: int, loss: float) -> bool:
        return self.progress.report(iteration, loss)

    def finalize_result(self, fields: dict[str, Any]) -> Floats:
        """Completes `misc`, and returns h transposed."""
        return self.factors[1]

    def update_factor(self, axis: _core.Axis) -> None:
        options = self.options
        if options.projective and axis == COLUMNS:
            objective = self.data.build_objective("mse")
            self.set_factor(axis, objective.solve(_core.Op.product, axis, self.build_model()))
        elif not options.symmetric:
            self.solve_and_normalize(axis, options.penalties[axis.value])
        elif axis == COLUMNS:
            self.factors[1] = self.factors[0]
            self.solve_and_normalize(axis, options.penalties[0])

    def solve_and_normalize(self, axis: _core.Axis, side: FactorPenalties) -> None:
        x = self.solve(axis, side)
        x = np.minimum(x, side.upper_bound) if side.upper_bound else x
        self.set_factor(axis, np.maximum(_core.decorrelate(x, side.angular), 0) if side.angular else x)

    def set_factor(self, axis: _core.Axis, x: Floats) -> None:
        """Stores the normalised columns of `x`, and their norms in `d`."""
        self.d = compute_factor_norms(x, self.options.norm) + (self.options.norm != "none") * EPSILON
        self.factors[axis.value] = x / self.d

    def build_model(self, d: Floats | None = None) -> _core.Model:
        return _core.Model(self.factors[0], self.d if d is None else d, self.factors[1])

    def solve(self, axis: _core.Axis, side: FactorPenalties) -> Floats:
        options, r_update = self.options, _core.compat.Update()
        is_masked = self.data.mask.entries is not None
        if options.symmetric or (options.is_least_squares and not is_masked):
            return self.solve_least_squares(axis, side)
        update, ridge = self.build_update_options(side), np.eye(len(self.d)) * side.L2
        if is_masked:
            r_update.starts_at_zero, r_update.scales_l1 = self.iteration == 1, False
            r_update.has_stale_residual = options.solver == "cd"
            objective = self.data.build_objective("mse", masked=True)
            ridge += EPSILON * np.eye(len(self.d))
            return self.solve_reweighted(objective, axis, r_update, update, ridge, imputes=False)
        r_update.huber_delta = options.huber_delta
        update.max_newton_steps = options.irls_max_iter
        update.newton_tolerance = options.irls_tol
        update.solver.tolerance = SWEEP_TOLERANCE
        ridge += self.data.is_sparse * EPSILON * np.eye(len(self.d))
        objective = self.data.build_objective(options.loss)
        return self.solve_reweighted(objective, axis, r_update, update, ridge, densifies=False)

    def build_update_options(self, side: FactorPenalties) -> _core.UpdateOptions:
        update = _core.UpdateOptions()
        update.l1, update.solver.lower = side.L1, 0 if side.nonneg else -np.inf
        update.solver.method = _core.Method.descent if self.options.solver == "cd" else _core.Method.clipped
        update.solver.sweeps = self.options.max_sweeps
        update.solver.tolerance = self.options.sweep_tolerance
        return update

    def build_gram_penalty(self, axis: _core.Axis, side: FactorPenalties) -> Floats:
        """R puts the graph and L21 into the Gram matrix, from the scaled factor."""
        x = self.factors[axis.value]
        norms = np.linalg.norm(x, axis=0) if side.L21 else np.zeros(len(self.d))
        penalty_gram = np.diag(EPSILON + side.L2 + side.L21 / np.where(norms > 1e-10, norms, np.inf))
        return penalty_gram if side.graph is None else penalty_gram + x.T @ (side.graph @ x)

    def solve_least_squares(self, axis: _core.Axis, side: FactorPenalties) -> Floats:
        fixed, penalties = self.factors[1 - axis.value], _core.Penalties()
        penalty_gram, is_first_iteration = self.build_gram_penalty(axis, side), self.iteration == 1
        # On sparse data the first solve starts from x0 but computes its residual at 0.
        is_stale = (
            self.data.is_sparse and self.options.penalties[1].target is None and not self.options.symmetric
        )
        if side.target is not None:
            terms, linear_term = get_target_terms(side, fixed.T @ fixed + penalty_gram)
            penalty_gram = penalty_gram + terms
            if linear_term is not None:
                penalties.linear_term = linear_term
        elif is_first_iteration and is_stale and self.options.solver == "cd":
            penalties.linear_term = self.factors[axis.value] @ (fixed.T @ fixed + penalty_gram)
        penalties.gram = penalty_gram
        model = self.build_model(np.full(len(self.d), float(is_stale or not is_first_iteration)))
        objective = self.data.build_objective("mse")
        x = objective.solve(_core.Op.least_squares, axis, model, self.build_update_options(side), penalties)
        is_homogeneous = not side.L1 and side.target is None and side.graph is None
        if self.options.solver == "cd" and is_homogeneous and not is_first_iteration:
            for index in np.flatnonzero(~fixed.any(axis=0)):
                previous = self.factors[axis.value][:, index]
                x[:, index] = compute_rounding_residue(previous, penalty_gram[index, index], side.nonneg)
        return x

    def solve_reweighted(
        self,
        objective: _core.Objective,
        axis: _core.Axis,
        r_update: _core.compat.Update,
        update: _core.UpdateOptions,
        gram: Floats,
        densifies: bool = True,
        imputes: bool = True,
    ) -> Floats:
        k, dispersion, (w, ht) = len(self.d), self.dispersion, self.factors
        if imputes and self.imputing_model:
            w, ht = (np.hstack(pair) for pair in zip(self.factors, self.imputing_model, strict=True))
            r_update.imputes = densifies = True
        model = _core.Model(w, np.ones(w.shape[1]), ht)
        model.dispersion = dispersion.parameter
        if r_update.imputes and dispersion.dropout_axis is not None:
            model.dropout = _core.AxisParameter(dispersion.dropout_axis, dispersion.dropout)
        penalties = _core.Penalties()
        penalties.gram = np.pad(gram, (0, w.shape[1] - k))
        return _core.compat.update_factor(objective, axis, model, r_update, update, penalties, densifies)[
            :, :k
        ]

    def finish_iteration(self) -> float:
        model, dispersion = self.build_model(), self.dispersion
        dispersion.update(model)
        if dispersion.dropout_axis is not None:
            parameter = dispersion.zero_parameter
            lookups = [np.ones((length, 1)) for length in self.data.shape]
            lookups[parameter.axis.value] = parameter.values[:, None]
            self.imputing_model = (
                np.hstack([self.factors[0] * self.d, lookups[0]]),
                np.hstack([self.factors[1], lookups[1]]),
            )
        loss = self.compute_loss(self.build_model())
        self.tie_symmetric_factors()
        self.iteration += 1
        return loss

    def tie_symmetric_factors(self) -> None:
        if self.options.symmetric:
            self.factors[0] = self.factors[1]

    def compute_loss(self, model: _core.Model) -> float:
        options, data = self.options, self.data
        if data.mask.entries is not None:
            objective = data.build_objective(options.loss, masked=True)
            return self.sum_terms(objective, self.set_dispersion(model, 0))[0]
        if options.is_least_squares:
            return data.build_objective("mse").compute_loss(model) + data.squared_sum_error
        model.dispersion = self.dispersion.parameter
        return self.sum_terms(data.build_objective(options.loss), model, options.huber_delta)[0]

    def set_dispersion(self, model: _core.Model, theta: Floats | float) -> _core.Model:
        """nb is scored at size 1e-10 wherever R fails to pass on its sizes."""
        values = np.broadcast_to(1e-10 if self.options.loss == "nb" else theta, self.data.shape[0])
        model.dispersion = _core.AxisParameter(ROWS, np.array(values, dtype=np.float64))
        return model

    def sum_terms(
        self, objective: _core.Objective, model: _core.Model, delta: float = 0, densifies: bool = False
    ) -> tuple[float, float]:
        sums = _core.compat.compute_sums(
            objective, COLUMNS, model, _core.compat.Statistic.loss, delta, densifies
        )
        return float(sums[:, 0].sum()), float(sums[:, 1].sum())


def compute_rounding_residue(previous: Floats, curvature: float, is_nonnegative: bool) -> Floats:
    """R's coordinate descent for a factor whose counterpart is 0.

    The exact solution is 0, but single precision leaves rounding errors. Normalization scales them to
    unit norm, which restarts the factor.
    """
    x, diagonal = previous.astype(np.float32), np.float32(curvature)
    residual = -diagonal * x
    for _ in range(_RESIDUE_SWEEPS):
        updated = np.maximum(x + residual / diagonal, 0 if is_nonnegative else -np.inf)
        residual, x = residual - (updated - x) * diagonal, updated
    return x.astype(np.float64)


def get_target_terms(side: FactorPenalties, gram: Floats) -> tuple[Floats, Floats | None]:
    """Returns the target penalty's terms for the Gram matrix and for the right-hand sides."""
    target, strength, k = side.target, side.target_lambda, len(gram)
    assert target is not None
    if target.shape[1] != k:
        raise ValueError(f"target_H must be {k} x {len(target)}, not of shape {target.T.shape}")
    if strength > 0:
        return strength * np.eye(k), strength * target
    covariance = target.T @ target / len(target)
    scale = np.trace(gram) / np.trace(covariance) if np.trace(covariance) > 1e-10 else 0
    values, vectors = np.linalg.eigh(gram + strength * scale * covariance)
    return (vectors * np.maximum(values, 1e-8)) @ vectors.T - gram, None
