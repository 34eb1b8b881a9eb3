"""Fits all factors jointly by alternating least squares, for problems that a truncated SVD cannot solve.

A half-step solves for one factor matrix, scaled by d, while the other has unit-norm columns. It minimises the
squared error (or Huber loss) of the observed entries plus the penalties of that factor matrix.
"""

from dataclasses import replace

import numpy as np

from rcppml_py import _core
from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._fitting.penalties import FactorPenalties
from rcppml_py._fitting.progress import Progress
from rcppml_py._svd.constraints import normalize_columns, project_to_bounded_sphere
from rcppml_py._svd.operators import Residuals, StandardizedOperator, order_by_axis
from rcppml_py._svd.options import SVDOptions, is_rotation_dependent
from rcppml_py._svd.robust_scale import estimate_residual_scale
from rcppml_py._svd.triplets import Triplets, compute_thin_svd
from rcppml_py._svd.truncated import LanczosOptions, SolverResult, compute_truncated_svd
from rcppml_py._utils.types import Floats

_MAX_ITERATIONS = 200
_MIN_RIDGE = 1e-10  # selects the minimum-norm solution for an underdetermined row or column
_MIN_PRIOR_SCALE = 1e-12  # floor on d / max(d), which keeps the prior precision finite
_LASSO_SWEEPS = 10
_MAX_CENTERING_STEPS = 20
_INITIAL_CLIP_THRESHOLD = 2  # robust standard deviations


def initialize_from_residuals(
    x: StandardizedOperator, fitted: Triplets, count: int, options: SVDOptions
) -> Triplets:
    """Initialises `count` more factors. A robust fit clips the residuals to exclude outliers."""
    threshold = _INITIAL_CLIP_THRESHOLD * estimate_residual_scale(x, fitted) if options.huber_delta else 0
    is_exact = x.is_complete and not (threshold or len(fitted.d))
    tol, max_restarts = (options.tol, 20) if is_exact else (1, 0)
    # The block size is independent of the storage format, so all formats reach the same local optimum.
    block_size = 4 if count == 1 else 8 if count < 16 else 16
    lanczos_options = LanczosOptions(tol, max_restarts, options.seed, block_size)
    operator = x if is_exact else Residuals(x, fitted, threshold)
    start = compute_truncated_svd(operator, x, count, lanczos_options).triplets
    is_nonnegative = [side.nonneg for side in options.penalties]
    u, d, v = start.normalize_signs(is_nonnegative if any(is_nonnegative) else (True, True))
    if options.penalties[1].nonneg:
        v = normalize_columns(np.where((v > 0).any(axis=0), np.maximum(v, 0), np.abs(v)))[0]
    return Triplets(np.maximum(u, 0) if options.penalties[0].nonneg else u, d, v)


def center_robustly(x: StandardizedOperator) -> StandardizedOperator:
    """Moves the centres towards the row medians, which are robust to outliers."""
    update = _core.UpdateOptions()
    update.solver.lower = -np.inf
    for _ in range(_MAX_CENTERING_STEPS):
        scale, model = (
            estimate_residual_scale(x),
            x.build_core_model(x.build_row_constant(np.zeros(x.shape[0]))),
        )
        solution, _ = _core.svd.run_half_step(
            x.objective, ROWS, model, 1, huber_threshold=scale, options=update
        )
        shift = solution[:, 0]
        x = replace(x, rows=x.rows.shift_centres(shift))
        if np.abs(shift).max() < 0.1 * scale:
            break
    return x


class AlternatingLeastSquares(_core.UpdatePolicy):
    def __init__(
        self, x: StandardizedOperator, options: SVDOptions, start: Triplets, refits_centres: bool
    ) -> None:
        """Outliers and missing values bias the observed means; `refits_centres` fits them as well."""
        super().__init__()
        self.x, self._options = x, options
        self._shift = np.zeros(x.shape[0]) if refits_centres and options.center else None
        self._factors = [start.u * start.d, start.v]  # d is multiplied into the factor that is updated next
        self._k = len(start.d)
        self._residual_scale = 0.0  # of the residuals, in a robust fit
        self._residual_variance = 0.0  # for the prior of a fit with missing values
        # A threshold below 1 shrinks all of Huber's weights, and the penalties must shrink with them.
        self._penalty_weight = min(options.huber_delta or 1, 1)
        self.is_rotation_invariant = not any(map(is_rotation_dependent, options.penalties))
        self._graphs = [side.load_graph(x.backend, self._penalty_weight) for side in options.penalties]
        self._loss = np.inf

    def run(self, tol: float, verbose: bool) -> SolverResult:
        """Also updates `self.x` with the fitted centres."""
        loop = _core.LoopOptions()
        loop.max_iterations, loop.tolerance = self._options.maxit or _MAX_ITERATIONS, 0
        loop.first_axis, previous_loss = ROWS, np.inf

        def on_iteration(iteration: int, loss: float) -> bool:
            nonlocal previous_loss
            progress.report(iteration, loss)
            change, previous_loss = abs(previous_loss - loss), loss
            return bool(change <= self._compute_loss_tolerance(loss, self.x.rows.total_squares, tol))

        with Progress(loop.max_iterations, verbose, None, "svd") as progress:
            trace = self.run_fit_loop(loop, on_iteration)
        return SolverResult(self._finalize(), len(trace.losses), trace.converged)

    def update_factor(self, axis: _core.Axis) -> None:
        if axis == COLUMNS:
            self._run_half_step(COLUMNS)
            return
        self._update_scale()
        self._loss = self._run_half_step(ROWS) + (0 if self._residual_scale else self.x.rows.total_squares)
        self._residual_variance = self._residual_scale**2 or max(self._loss, 0) / self.x.count

    def finish_iteration(self) -> float:
        return self._loss

    def _compute_loss_tolerance(self, loss: float, total_squares: float, tol: float) -> float:
        if not self._residual_scale:
            return tol * loss + 1e-14 * total_squares
        # Outliers can dominate the Huber loss, which would cause premature convergence.
        inlier_loss = self.x.count * self._residual_scale**2 * self._penalty_weight
        return tol * min(loss, 10 * inlier_loss) + 1e-14 * loss

    def _get_terms(self) -> list[Triplets]:
        u, v = self._factors
        terms = [Triplets(u, np.ones(self._k), v)]
        return terms if self._shift is None else [*terms, self.x.build_row_constant(self._shift)]

    def _update_scale(self) -> None:
        if self._options.huber_delta:
            scale = estimate_residual_scale(self.x, *self._get_terms())
            # The median is discontinuous, so small changes are ignored to let the loss converge.
            if abs(scale - self._residual_scale) >= 0.005 * scale:
                self._residual_scale = scale

    def _run_half_step(self, axis: _core.Axis) -> float:
        """Returns the loss before the step, as the kernel reports it."""
        side, model, k = (
            self._options.penalties[axis.value],
            self.x.build_core_model(*self._get_terms()),
            self._k,
        )
        fits_offset, loss = axis == ROWS and self._shift is not None, 0.0

        def solve(penalties: _core.Penalties) -> Floats:
            nonlocal loss
            solution, loss = _core.svd.run_half_step(
                self.x.objective,
                axis,
                model,
                k,
                fits_offset=fits_offset,
                huber_threshold=self._options.huber_delta * self._residual_scale,
                options=_build_update_options(side, self._penalty_weight),
                penalties=penalties,
            )
            return solution

        penalties = self._build_penalties(axis, len(model.d))
        solution = (
            solve(penalties)
            if (graph := self._graphs[axis.value]) is None
            else _core.solve_graph_penalty(model.get_factor(axis), graph, penalties, solve)
        )
        if fits_offset:
            self._shift = solution[:, k]
        self._factors = list(order_by_axis(axis, *self._normalize_factors(axis, solution[:, :k])))
        return loss

    def _build_penalties(self, axis: _core.Axis, rank: int) -> _core.Penalties:
        """The penalties that `UpdateOptions` does not cover, padded to `rank`."""
        side, factor = self._options.penalties[axis.value], self._factors[axis.value]
        penalties, padding = _core.Penalties(), (0, rank - self._k)
        gram, linear_term = np.zeros((self._k, self._k)), np.zeros(factor.shape)
        if side.angular and is_rotation_dependent(side):  # an unconstrained factor is already orthogonal
            # The linear term cancels as much of the cosine matrix's diagonal as convexity allows.
            directions, weight = normalize_columns(factor)[0], side.angular * self._penalty_weight
            cosines = directions.T @ directions
            gram, linear_term = weight * cosines, weight * np.linalg.eigvalsh(cosines)[0] * factor
        if self._residual_variance and not self.x.is_complete:
            (u, u_norms), (v, v_norms) = map(normalize_columns, self._factors)
            d = u_norms * v_norms
            d = np.maximum(d, _MIN_PRIOR_SCALE * d.max())
            priors = _core.estimate_gaussian_prior(
                self.x.objective, _core.Model(u, d, v), self._residual_variance
            )
            prior = priors[axis.value].rescale(d)
            gram = gram + np.diag(self._penalty_weight * prior.precision)
            linear_term = linear_term + self._penalty_weight * prior.precision * prior.mean
            penalties.weighted_gram = np.pad(self._penalty_weight * prior.covariance, padding)
            penalties.gram_weights = self.x.objective.get_moments(axis)[:, 0]
        if gram.any():
            penalties.gram = np.pad(gram, padding)
            penalties.linear_term = np.pad(linear_term, ((0, 0), padding))
        return penalties

    def _normalize_factors(self, axis: _core.Axis, solution: Floats) -> tuple[Floats, Floats]:
        """Returns the updated factor with unit-norm columns, and the other factor scaled by d."""
        side, fixed = self._options.penalties[axis.value], self._factors[1 - axis.value]
        if self.is_rotation_invariant:
            updated, d, rotation = compute_thin_svd(solution)
            return updated, fixed @ (rotation * d)
        if is_rotation_dependent(side):
            updated, d = normalize_columns(solution)
            if side.upper_bound:
                updated = project_to_bounded_sphere(updated, side.upper_bound)
                d = np.einsum("ia,ia->a", updated, solution)
            return updated, fixed * d
        # Orthogonal Procrustes: the best orthonormal columns for the fixed, constrained factor.
        cross_products = solution @ (fixed.T @ fixed)
        left, _, right = compute_thin_svd(cross_products * np.linalg.norm(self._factors[axis.value], axis=0))
        updated = left @ right.T
        # A weight of 0 would irreversibly zero the constrained factor's column.
        d = np.einsum("ia,ia->a", updated, cross_products)
        return updated, fixed * np.maximum(d, 1e-12 * np.abs(cross_products).max())

    def _finalize(self) -> Triplets:
        (u, d), v = normalize_columns(self._factors[0]), self._factors[1]
        if bound := self._options.penalties[0].upper_bound:
            u = np.clip(u, -bound, bound)  # removes rounding error
        if self._shift is not None:
            means = v.mean(axis=0) * self.is_rotation_invariant  # an unconstrained v is centred
            self.x = replace(self.x, rows=self.x.rows.shift_centres(self._shift + u @ (d * means)))
            v = v - means
        return Triplets(u, d, v).orthogonalize() if self.is_rotation_invariant else Triplets(u, d, v)


def get_ridge_penalty(side: FactorPenalties) -> float:
    """On unit-norm columns, the reweighted ridge of L21 reduces to an ordinary ridge."""
    return side.L2 + side.L21


def _build_update_options(side: FactorPenalties, weight: float) -> _core.UpdateOptions:
    update = _core.UpdateOptions()
    update.l1 = weight * side.L1 / 2
    update.l2 = weight * (get_ridge_penalty(side) + _MIN_RIDGE)
    update.solver.lower = 0 if side.nonneg else -np.inf
    if side.L1 and not side.nonneg:
        update.l1, update.solver.lasso, update.solver.sweeps = 0, update.l1, _LASSO_SWEEPS
    return update
