"""Leading eigenvectors of a positive semi-definite operator, by block Lanczos with thick restarts.

Vectors are stored as rows, zero-padded for the kernels. The basis is fully reorthogonalised.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcppml_py import _core
from rcppml_py._utils.types import Floats

Vectors = NDArray[Any]

_CHECK_COST = 150  # for each entry of the projection, in the units of `step_cost`


@dataclass(frozen=True)
class LanczosSettings:
    """Eigenvalues are squared singular values, and the tolerances apply to the latter."""

    tol: float
    max_restarts: int
    block_size: int
    dtype: type
    rounding_error: float  # of a singular value, from the operator's arithmetic
    step_cost: float  # of applying the operator to a block, in approximate nanoseconds
    backend: _core.CpuBackend  # for its thread pool


class Lanczos:
    def __init__(
        self,
        apply: Callable[[Vectors], Vectors],
        locked: Floats,
        k: int,
        settings: LanczosSettings,
        rng: np.random.Generator,
    ) -> None:
        """Computes k more eigenvectors, orthogonal to the `locked` ones."""
        self._apply, self._k, self._settings, self._rng = apply, k, settings, rng
        self._locked_count, self._length = locked.shape
        self._free_dimension = self._length - self._locked_count
        self._max_basis_size = min(self._free_dimension, 3 * k + 12 * settings.block_size)
        self._vectors = self._allocate(self._locked_count + self._max_basis_size + settings.block_size)
        self._vectors[: self._locked_count, : self._length] = locked
        self._basis = self._vectors[self._locked_count :]
        self._projected = np.zeros((len(self._basis), len(self._basis)))  # only the lower triangle is set
        # The newest block is basis[first:end], and the operator couples it to basis[coupled:].
        self._coupled = self._start = self._end = 0
        self.steps = 0
        self.converged = False

    def run(self) -> Floats:
        """Returns up to k eigenvectors; fewer if the others need a new run to be accurate."""
        self._append_block(self._draw_random_vectors(self._settings.block_size))
        restart_count, schedule = 0, _ConvergenceSchedule(self._settings.step_cost)
        while True:
            coupling, size = self._extend_basis(), self._start
            is_full = size == self._free_dimension or self._end > self._max_basis_size
            if not (is_full or (size >= self._k and schedule.is_due(self.steps, size))):
                continue
            values, eigenvectors = np.linalg.eigh(self._projected[:size, :size])
            values, eigenvectors = np.maximum(values[::-1], 0), eigenvectors[:, ::-1]
            residuals = np.linalg.norm(coupling @ eigenvectors[size - coupling.shape[1] :, : self._k], axis=0)
            count, residual_ratio = self._check_convergence(values[: self._k], residuals)
            restart_count += is_full
            self.converged = residual_ratio <= 1
            if self.converged or restart_count > self._settings.max_restarts:
                count = count if self.converged else self._k
                ritz_vectors = self._combine(eigenvectors[:, :count].T, self._basis[:size])
                return ritz_vectors[:, : self._length].astype(np.float64)
            schedule.record(self.steps, residual_ratio)
            if is_full:
                self._restart(values, eigenvectors)

    def _extend_basis(self) -> Floats:
        """Appends a block. Returns its coefficients in the operator's image of the previous block."""
        start, end = self._start, self._end
        image = self._allocate(end - start)
        image[:, : self._length] = self._apply(self._basis[start:end, : self._length])
        self._projected[start:end, self._coupled : end] = self._project_out(
            image, self._basis[self._coupled : end]
        )
        self._append_block(image)
        self._coupled = start
        self.steps += 1
        return self._compute_inner_products(self._basis[end : self._end], image)

    def _append_block(self, vectors: Vectors) -> None:
        """Orthonormalises `vectors` into the next block. Random vectors replace dependent ones."""
        count = min(len(vectors), self._free_dimension - self._end)
        basis = self._vectors[: self._locked_count + self._end]
        attempt_count, is_orthonormal = 0, not count
        while not is_orthonormal:
            vectors = _normalize_rows(vectors)
            self._project_out(vectors, basis)
            squares, eigenvectors = np.linalg.eigh(self._compute_inner_products(vectors, vectors))
            is_dependent = squares[-count:] < 0.01
            attempt_count, is_orthonormal = attempt_count + 1, not is_dependent.any()
            whitening = eigenvectors[:, -count:] / np.sqrt(np.maximum(squares[-count:], 0.01))
            vectors = self._combine(whitening.T, vectors)
            if attempt_count >= 3:  # a small but independent component has been amplified by now
                vectors[is_dependent] = self._draw_random_vectors(int(is_dependent.sum()))
        self._start, self._end = self._end, self._end + count
        self._basis[self._start : self._end] = vectors[:count]

    def _check_convergence(self, values: Floats, residuals: Floats) -> tuple[int, float]:
        """Returns the number of eigenvectors to accept, and the maximum residual-to-tolerance ratio."""
        tol = self._settings.tol
        rounding_error = self._settings.rounding_error
        block_size = self._settings.block_size
        d = np.sqrt(values)
        if d[0] <= rounding_error:
            return len(d), 0
        # The rounding error of the largest eigenvalue masks much smaller eigenvalues.
        count = int(np.sum(values >= values[0] * np.finfo(self._basis.dtype).eps ** 0.5))
        tolerances = (d * np.maximum(np.minimum(tol * d[0], 0.03 * tol**0.5 * d), rounding_error))[:count]
        residual_ratio = float(np.max(residuals[:count] / tolerances))
        # Lanczos finds a multiplicity of at most the block size, so such an eigenvalue may have more copies.
        may_have_copies = residual_ratio <= 1 and self._start < self._free_dimension
        for start in range(count - block_size if may_have_copies else 0):
            cluster_width = values[start] - values[start + block_size - 1]
            if cluster_width <= 4 * tolerances[start] < values[start] - values[-1]:
                return start + block_size, residual_ratio
        return count, residual_ratio

    def _restart(self, values: Floats, eigenvectors: Floats) -> None:
        count = self._k + (self._start - self._k) // 3
        last_block = self._basis[self._start : self._end].copy()
        self._basis[:count] = self._combine(eigenvectors[:, :count].T, self._basis[: self._start])
        self._projected[:] = 0
        self._projected[:count, :count] = np.diag(values[:count])
        self._coupled, self._start, self._end = 0, count, count + len(last_block)
        self._basis[count : self._end] = last_block

    def _allocate(self, count: int) -> Vectors:
        return np.zeros(
            (count, self._length + -self._length % _core.svd.VECTOR_MULTIPLE), self._settings.dtype
        )

    def _draw_random_vectors(self, count: int) -> Vectors:
        vectors = self._allocate(count)
        vectors[:, : self._length] = self._rng.random((count, self._length)) - 0.5
        return vectors

    def _compute_inner_products(self, vectors: Vectors, basis: Vectors) -> Floats:
        return _core.svd.compute_inner_products(self._settings.backend, vectors, basis)

    def _project_out(self, vectors: Vectors, basis: Vectors) -> Floats:
        """Projects the orthonormal `basis` out of `vectors` in place, and returns the coefficients."""
        coefficients = self._compute_inner_products(vectors, basis)
        _core.svd.add_combinations(self._settings.backend, vectors, -coefficients, basis)
        return coefficients

    def _combine(self, coefficients: Floats, vectors: Vectors) -> Vectors:
        result = self._allocate(len(coefficients))
        _core.svd.add_combinations(self._settings.backend, result, coefficients, vectors)
        return result


class _ConvergenceSchedule:
    """Schedules convergence tests, each of which costs an eigendecomposition of the projected matrix."""

    def __init__(self, step_cost: float) -> None:
        self._step_cost = step_cost
        self._last_step = 0
        self._min_interval = 0.0
        self._residual_ratio = math.inf

    def is_due(self, step: int, size: int) -> bool:
        check_cost = _CHECK_COST * size**2 / self._step_cost  # in steps
        return check_cost < 0.05 or step - self._last_step >= max(check_cost, self._min_interval)

    def record(self, step: int, residual_ratio: float) -> None:
        """Convergence is superlinear, so wait a fraction of the steps that the current rate predicts."""
        rate = math.log(self._residual_ratio / residual_ratio) / (step - self._last_step)
        self._last_step = step
        self._residual_ratio = residual_ratio
        self._min_interval = 0.6 * math.log(residual_ratio) / max(rate, 0.5)


def _normalize_rows(vectors: Vectors) -> Vectors:
    norms = np.sqrt(np.einsum("ai,ai->a", vectors, vectors))
    return np.asarray(vectors / np.where(norms > 0, norms, 1)[:, None])
