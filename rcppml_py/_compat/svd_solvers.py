"""R's "deflation" and "krylov". `train_fraction` is the fraction of the data that is not held out."""

import math
from collections.abc import Iterator

import numpy as np

from rcppml_py import _core
from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._fitting.penalties import FactorPenalties
from rcppml_py._svd.operators import StandardizedOperator, order_by_axis
from rcppml_py._svd.options import SVDOptions
from rcppml_py._svd.triplets import Triplets
from rcppml_py._utils.random import draw_splitmix_uniforms
from rcppml_py._utils.types import Floats

_FLOAT_EPSILON = 2.0**-23
ZERO_THRESHOLD = 100 * _FLOAT_EPSILON


def _apply_prox(x: Floats, side: FactorPenalties, curvature: Floats | float) -> Floats:
    x = np.sign(x) * np.maximum(np.abs(x) - side.L1 / (2 * curvature), 0)
    return np.asarray(np.clip(x, 0 if side.nonneg else -np.inf, side.upper_bound or np.inf))


class Deflation:
    """One factor at a time, by a power iteration with momentum on the deflated matrix."""

    def __init__(
        self, x: StandardizedOperator, options: SVDOptions, train_fraction: float, data_scale: float
    ) -> None:
        self._x = x
        self._options = options
        self._train_fraction = train_fraction
        self._data_scale = data_scale
        self.triplets = Triplets.create_empty(x.shape)
        self.iteration_counts: list[int] = []

    def generate_factors(self) -> Iterator[Triplets]:
        options = self._options
        starts = draw_splitmix_uniforms(options.seed, options.k * self._x.shape[0])
        for start in starts.reshape(options.k, -1):
            previous = self.triplets
            tol = options.tol * (min(100, previous.d[0] / previous.d[-1]) if len(previous.d) else 1)
            u, v = self._run_power_iteration(start / np.linalg.norm(start), tol)
            u, v = _orthogonalize_vector(u, previous.u), _orthogonalize_vector(v, previous.v)
            factor = Triplets(u[:, None], np.array([abs(u @ self._multiply(ROWS, v))]), v[:, None])
            self.triplets = previous.concatenate(factor)
            yield factor
            if factor.d[0] < ZERO_THRESHOLD * self._data_scale:
                return

    def _run_power_iteration(self, u: Floats, tol: float) -> tuple[Floats, Floats]:
        is_robust, previous = self._options.huber_delta > 0, u
        v, singular_value = np.zeros(self._x.shape[1]), 0.0
        row_weights, column_weights = np.ones(len(u)), np.ones(len(v))
        self.iteration_counts.append(0)
        for iteration in range(self._options.maxit or 200):
            self.iteration_counts[-1] += 1
            if is_robust and iteration:
                row_weights = self._compute_huber_weights(self._multiply(ROWS, v) - singular_value * u)
                column_weights = self._compute_huber_weights(self._multiply(COLUMNS, u) - singular_value * v)
            momentum = 0 if is_robust or iteration < 2 else (iteration - 1) / (iteration + 2)
            extrapolated = u + momentum * (u - previous)
            previous = u
            v = self._solve_vector(COLUMNS, extrapolated, row_weights)
            if not v.any():
                break
            v /= np.linalg.norm(v)
            u = self._solve_vector(ROWS, v, column_weights)
            if not u.any():
                break
            singular_value = float(np.linalg.norm(u))
            u /= singular_value
            if 1 - abs(u @ previous) < tol:
                break
        return u, v

    def _multiply(self, axis: _core.Axis, x: Floats) -> Floats:
        """The product with the deflated matrix."""
        updated, fixed = order_by_axis(axis, self.triplets.u, self.triplets.v)
        return np.asarray(
            self._x.multiply(axis, x[:, None])[:, 0] - updated @ (self.triplets.d * (x @ fixed))
        )

    def _solve_vector(self, axis: _core.Axis, fixed: Floats, weights: Floats) -> Floats:
        side, curvature = self._options.penalties[axis.value], self._train_fraction * float(fixed @ fixed)
        x = self._multiply(axis, weights * fixed) / (self._train_fraction * float(fixed @ (weights * fixed)))
        norm = np.linalg.norm(x)
        ridge = side.L2 + (side.L21 / norm if norm > 1e-10 else 0)
        x = _apply_prox(x / (1 + ridge / curvature), side, curvature)
        if side.angular:
            basis = order_by_axis(axis, self.triplets.u, self.triplets.v)[0]
            x -= side.angular / curvature * (basis @ (x @ basis))
        return x if side.graph is None else np.asarray(x - side.graph @ x / curvature)

    def _compute_huber_weights(self, errors: Floats) -> Floats:
        abs_errors = np.abs(errors)
        scale = np.sort(abs_errors)[len(abs_errors) // 2] / 0.6745
        scale = scale if scale >= ZERO_THRESHOLD * self._data_scale else self._data_scale
        threshold = self._options.huber_delta * scale
        return np.asarray(threshold / np.maximum(abs_errors, threshold))


def _orthogonalize_vector(x: Floats, basis: Floats) -> Floats:
    x = x - basis @ (x @ basis)
    norm = np.linalg.norm(x)
    return np.asarray(x / norm if norm > ZERO_THRESHOLD else x)


def run_krylov(
    x: StandardizedOperator, options: SVDOptions, start: Triplets, train_fraction: float, data_scale: float
) -> tuple[Triplets, int]:
    """Solves for each factor matrix unconstrained, then projects it. Also returns the pass count."""
    factors, d = [start.u, start.v], start.d
    for pass_count in range(1, 1 + (options.maxit or max(10, 2 * math.ceil(math.log2(options.k)) + 3))):
        previous = factors[0]
        for axis, side in zip((ROWS, COLUMNS), options.penalties, strict=True):
            updated, fixed = order_by_axis(axis, *factors)
            gram = train_fraction * fixed.T @ fixed
            solved = x.multiply(axis, fixed) @ np.linalg.pinv(
                gram + _build_gram_penalty(updated, side), 1e-15
            )
            curvatures = np.diag(gram)
            solved = _apply_prox(solved, side, np.where(curvatures > 0, curvatures, 1)) * (curvatures > 0)
            d = np.linalg.norm(solved, axis=0)
            d[d <= ZERO_THRESHOLD * data_scale] = 0
            factors[axis.value] = solved / np.where(d > 0, d, 1)
        change = np.linalg.norm(factors[0] - previous) / (np.linalg.norm(previous) + _FLOAT_EPSILON)
        if pass_count > 1 and change < options.tol:
            break
    return Triplets(factors[0], d, factors[1]).select_factors(np.argsort(-d, kind="stable")), pass_count


def _build_gram_penalty(factor: Floats, side: FactorPenalties) -> Floats:
    norms = np.linalg.norm(factor, axis=0)
    reciprocal = np.divide(1, norms, out=np.zeros(len(norms)), where=norms > 1e-10)
    penalty = np.diag(1e-12 + side.L2 + side.L21 * reciprocal)
    penalty += side.angular * (factor.T @ factor) * np.outer(reciprocal, reciprocal)
    return np.asarray(penalty if side.graph is None else penalty + factor.T @ (side.graph @ factor))
