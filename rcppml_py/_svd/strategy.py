"""The default mode of `svd`: solver selection and result assembly."""

import time
from collections.abc import Iterable
from typing import Any

import numpy as np

from rcppml_py._arrays.named import attach_index
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._fitting.early_stopping import run_until_no_improvement
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._fitting.penalties import require_laplacian
from rcppml_py._svd.alternating import (
    AlternatingLeastSquares,
    center_robustly,
    get_ridge_penalty,
    initialize_from_residuals,
)
from rcppml_py._svd.dense import compute_dense_svd, prefers_lapack
from rcppml_py._svd.operators import StandardizedOperator, require_usable_values
from rcppml_py._svd.options import SVDOptions
from rcppml_py._svd.overlaps import Overlaps
from rcppml_py._svd.result import SVDMisc, SVDResult
from rcppml_py._svd.row_scaling import RowScaling, ScalingOptions
from rcppml_py._svd.split import Split
from rcppml_py._svd.triplets import Triplets
from rcppml_py._svd.truncated import LanczosOptions, SolverResult, compute_observed_svd, select_block_size
from rcppml_py._utils.blas import limit_blas_threads
from rcppml_py._utils.memory import require_memory
from rcppml_py._utils.options import Compat
from rcppml_py._utils.types import Floats, MaskLike
from rcppml_py._utils.warnings import warn

_MAX_RESTARTS = 200
_RANK_SEARCH_TOLERANCE = 1e-4  # enough to compare ranks


class SVDStrategy:
    compat: Compat = "default"

    def __init__(self, data: Dataset, mask: MaskLike, options: SVDOptions) -> None:
        self._start_time = time.perf_counter()
        if not options.selects_rank:
            m, n = data.shape
            require_memory(16 * options.k * (m + n), f"an SVD of a {m} x {n} matrix with k={options.k}")
        self.options = options
        self.scaling = ScalingOptions(self.options.center, self.options.scale)
        self.mask = self.parse_mask(data, mask)
        self.data = data.apply_mask(self.mask)
        if unmasked_count := self.mask.count_unexpected_nan(self.data.stats.missing_count):
            raise ValueError(
                f'data contains {unmasked_count} NaN that no mask covers; exclude them with mask="NA"'
            )
        require_usable_values(self.data)
        self.method = self.select_method()

    @staticmethod
    def check_matrix_argument(name: str, value: Any) -> None:
        """Raises if the mode does not support this type of graph or mask. The default supports all."""

    def parse_mask(self, data: Dataset, mask: MaskLike) -> Mask:
        return Mask.parse(mask, data.shape, data.threads)

    def select_method(self) -> str:
        """Also raises `ValueError` for options that have no effect or are infeasible."""
        options, (m, n) = self.options, self.data.shape
        if options.has_cv_seed and not options.test_fraction:
            raise ValueError('cv_seed has no effect without test_fraction or k="auto"')
        if options.patience != SVDOptions.patience and not options.selects_rank:
            raise ValueError('patience has no effect without k="auto"')
        has_graph = any(side.graph is not None for side in options.penalties)
        if options.has_graph_lambda and not has_graph:
            raise ValueError("graph_lambda has no effect without graph_U or graph_V")
        for side, length in zip(options.penalties, (m, n), strict=True):
            require_laplacian(side)
            if 0 < side.upper_bound < (min_bound := length**-0.5):
                raise ValueError(
                    f"upper_bound for {side.name} must be at least {min_bound:.3g}: columns have unit norm"
                )
        return options.select_method((m, n), bool(options.test_fraction) or self.data.count < m * n)

    def run(self) -> SVDResult:
        options = self.options
        if not options.test_fraction:
            return self._fit_all_entries(options.k)
        split = Split.from_dataset(self.data, options.cv_seed, options.test_fraction)
        x = self._standardize(split.training, split.holdout)
        if options.selects_rank:
            losses = run_until_no_improvement(self._generate_rank_losses(x, split), options.patience)
            del x, split
            return self._fit_all_entries(int(np.argmin(losses)) + 1, losses)
        x, result, overlaps = self._fit_alternating(x, options.k)
        truncations = (result.triplets.select_factors(slice(r + 1)) for r in range(options.k))
        losses = np.array([self._compute_test_loss(x, split, truncation) for truncation in truncations])
        return self.build_result(x.rows, result, overlaps, losses)

    def fit_unconstrained(self, data: Dataset, k: int) -> tuple[RowScaling, SolverResult]:
        options = self.options
        if prefers_lapack(data, k):
            rows, triplets = compute_dense_svd(data, self.scaling, k)
            return rows, SolverResult(triplets, 1, True)
        max_restarts = options.maxit or _MAX_RESTARTS
        lanczos_options = LanczosOptions(options.tol, max_restarts, options.seed, select_block_size(data, k))
        x, result = compute_observed_svd(data, self.scaling, k, lanczos_options)
        return x.rows, result

    def _fit_all_entries(self, k: int, test_loss: Floats | None = None) -> SVDResult:
        options, (m, n) = self.options, self.data.shape
        if self.data.count == m * n and not (options.is_constrained or options.huber_delta):
            return self.build_result(*self.fit_unconstrained(self.data, k), None, test_loss)
        x, result, overlaps = self._fit_alternating(self._standardize(self.data), k)
        return self.build_result(x.rows, result, overlaps, test_loss)

    def _standardize(self, data: Dataset, holdout: Holdout | None = None) -> StandardizedOperator:
        x = StandardizedOperator.from_dataset(data, self.scaling, holdout)
        return center_robustly(x) if self.options.huber_delta and self.options.center else x

    def _fit_alternating(
        self, x: StandardizedOperator, k: int
    ) -> tuple[StandardizedOperator, SolverResult, Overlaps]:
        options = self.options
        start = initialize_from_residuals(x, Triplets.create_empty(x.shape), k, options)
        refits_centres = bool(options.huber_delta) or not x.is_complete
        solver = AlternatingLeastSquares(x, options, start, refits_centres)
        result, x = solver.run(options.tol, options.verbose), solver.x
        fitted = result.triplets
        overlaps = Overlaps.from_triplets(x, fitted)
        # Refitting d removes the L1 shrinkage, but would also remove the prior's and is not robust.
        if (x.is_complete or any(side.L1 for side in options.penalties)) and not options.huber_delta:
            fitted = fitted._replace(d=overlaps.solve_weights(get_ridge_penalty(options.penalties[1])))
        order = np.argsort(-fitted.d, kind="stable")
        fitted = fitted.select_factors(order)
        if (zero_count := int(np.sum(fitted.d == 0))) and not solver.is_rotation_invariant:
            warn(f"{zero_count} of the k={len(order)} factors have d = 0; reduce k or the constraints")
        return x, result._replace(triplets=fitted), overlaps.select_factors(order)

    def _generate_rank_losses(self, x: StandardizedOperator, split: Split) -> Iterable[float]:
        """Yields the test loss at each rank, warm-starting each fit from the previous one."""
        options, fitted = self.options, Triplets.create_empty(x.shape)
        pending = fitted
        for rank in range(1, options.k + 1):
            if not len(pending.d):  # a block needs about as many passes as one vector
                pending = initialize_from_residuals(x, fitted, min(rank, 8, options.k - rank + 1), options)
            start = fitted.concatenate(pending.select_factors([0]))
            pending = pending.select_factors(slice(1, None))
            # Otherwise the error of the training means would be fitted as an additional factor.
            solver = AlternatingLeastSquares(x, options, start, refits_centres=True)
            fitted, x = solver.run(max(options.tol, _RANK_SEARCH_TOLERANCE), False).triplets, solver.x
            loss = self._compute_test_loss(x, split, fitted)
            if options.verbose:
                print(f"rank {rank:4d}  test loss {loss:.10g}", flush=True)
            yield loss
            if loss <= (1e-14 * x.rows.total_squares / x.count) ** (0.5 if options.huber_delta else 1):
                return  # the fit is exact, and further ranks differ by rounding

    def _compute_test_loss(self, x: StandardizedOperator, split: Split, fitted: Triplets) -> float:
        squared, absolute = split.compute_mean_errors(x, fitted)
        return absolute if self.options.huber_delta else squared

    def build_result(
        self, rows: RowScaling, result: SolverResult, overlaps: Overlaps | None, test_loss: Floats | None
    ) -> SVDResult:
        options, names, (u, d, v) = self.options, self.data.names, result.triplets
        if not result.converged:
            warn(f"the SVD has not converged to tol={options.tol:g}; increase maxit or tol")
        if options.verbose:
            print(f"{len(d)} factors in {result.iterations} iterations", flush=True)
        means, sds = (
            None if values is None else attach_index(values.copy(), names[0])
            for values in (rows.centres, rows.sds)
        )
        misc = SVDMisc(
            centered=options.center,
            scaled=options.scale,
            auto_rank=options.selects_rank,
            method=self.method,
            k_selected=len(d),
            row_means=means,
            row_sds=sds,
            frobenius_norm_sq=rows.total_squares,
            test_loss=test_loss,
            iters_per_factor=np.full(len(d), result.iterations),
            converged=result.converged,
            wall_time_ms=1000 * (time.perf_counter() - self._start_time),
            compat=self.compat,
        )
        return SVDResult(
            u,
            d,
            v,
            misc,
            *names,
            overlaps=None if overlaps is None else tuple(overlaps),
            has_default_index=self.data.has_default_index,
        )


def fit_svd(
    data: Dataset, mask: MaskLike, options: SVDOptions, strategy: type[SVDStrategy] = SVDStrategy
) -> SVDResult:
    with limit_blas_threads():
        return strategy(data, mask, options).run()
