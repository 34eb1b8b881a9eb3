"""R's `svd`, which fits masked and held-out entries as zeros."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from rcppml_py._arrays.convert import is_sparse
from rcppml_py._compat.svd_entries import ScoredEntries, fill_missing_with_zeros
from rcppml_py._compat.svd_solvers import ZERO_THRESHOLD, Deflation, run_krylov
from rcppml_py._compat.validation import create_r_holdout
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask, split_mask_argument
from rcppml_py._fitting.early_stopping import run_until_no_improvement
from rcppml_py._svd.operators import StandardizedOperator
from rcppml_py._svd.options import UNCONSTRAINED_METHODS, SVDOptions, is_rotation_dependent
from rcppml_py._svd.postprocessing import SVDView
from rcppml_py._svd.result import SVDResult
from rcppml_py._svd.row_scaling import RowScaling
from rcppml_py._svd.split import build_pattern
from rcppml_py._svd.strategy import SVDStrategy
from rcppml_py._svd.triplets import Triplets
from rcppml_py._svd.truncated import SolverResult
from rcppml_py._utils.types import Floats, MaskLike


class RSVDView(SVDView):
    def get_dimensions(self) -> tuple[int, int, int]:
        m, _, k = super().get_dimensions()
        return m, k, k

    def get_row_sds(self) -> None:
        return None

    def compute_improvements(self) -> Floats:
        return self.model.d**2


class RSVDStrategy(SVDStrategy):
    compat = "R"

    def __init__(self, data: Dataset, mask: MaskLike, options: SVDOptions) -> None:
        super().__init__(data, mask, options)
        self.masked, self.full = fill_missing_with_zeros(self.data), fill_missing_with_zeros(data)
        # R's thresholds are absolute and fail on very small values, so for such data they are rescaled.
        max_abs = self.full.stats.max_abs
        data_scale = max_abs if 0 < max_abs < 1e-3 else 1.0
        self.scaling = replace(self.scaling, min_variance=ZERO_THRESHOLD * data_scale**2)
        self.data_scale = 1.0 if options.scale else data_scale

    @staticmethod
    def check_matrix_argument(name: str, value: Any) -> None:
        if not (value is None or isinstance(value, str) or is_sparse(value)):
            raise TypeError(f'with compat="R", {name} must be a sparse matrix')

    def parse_mask(self, data: Dataset, mask: MaskLike) -> Mask:
        """Every stored entry of a matrix is masked. "zeros" is recorded but excludes no entry."""
        masks = split_mask_argument(mask)
        for item in masks:
            self.check_matrix_argument("mask", item)
        mask = Mask.parse([*masks, "NA"], data.shape, data.threads)
        self.has_zeros_mask = mask.zeros
        matrices = [sparse.coo_array(item) for item in masks if is_sparse(item) and item.nnz]
        stored = [build_pattern(matrix.row, matrix.col, data.shape) for matrix in matrices]
        expects_nan = any(isinstance(item, str) and item == "NA" for item in masks)
        return Mask(expects_nan=expects_nan, entries=sum(stored[1:], stored[0]) if stored else mask.entries)

    def select_method(self) -> str:
        if self.options.method in UNCONSTRAINED_METHODS:
            self.options = replace(self.options, test_fraction=0)
        return self.options.select_method(self.data.shape, bool(self.options.test_fraction))

    def run(self) -> SVDResult:
        options = self.options
        is_masked = self.method == "deflation" and self.mask.entries is not None
        if not (options.is_constrained or options.huber_delta or options.test_fraction or is_masked):
            return self._build_r_result(*self.fit_unconstrained(self.full, options.k), None)
        data, test, train_fraction = self.masked if is_masked else self.full, None, 1.0
        if options.test_fraction:
            holdout = create_r_holdout(options.cv_seed, options.test_fraction)
            test = ScoredEntries.from_holdout(self.full, holdout)
            data = test.set_to_zero(data)
            holds_out_stored_only = self.has_zeros_mask and data.is_sparse
            train_fraction -= options.test_fraction * (
                self.full.stats.stored / np.prod(data.shape) if holds_out_stored_only else 1
            )
        fit = self._fit_deflation if self.method == "deflation" else self._fit_krylov
        return fit(data, test, train_fraction)

    def _fit_deflation(self, data: Dataset, test: ScoredEntries | None, train_fraction: float) -> SVDResult:
        x = StandardizedOperator.from_dataset(data, self.scaling)
        if data is not self.full:
            x = replace(x, rows=StandardizedOperator.from_dataset(self.full, self.scaling).rows)
        deflation = Deflation(x, self.options, train_fraction, self.data_scale)
        factors: Iterator[Triplets] = deflation.generate_factors()
        losses = None
        if test is not None:
            losses = run_until_no_improvement(test.generate_losses(x.rows, factors), self.options.patience)
        k = len(list(factors)) if losses is None else int(np.argmin(losses)) + 1
        fitted, iterations = (
            deflation.triplets.select_factors(slice(k)),
            np.array(deflation.iteration_counts[:k]),
        )
        model = self._build_r_result(x.rows, SolverResult(fitted, 0, True), losses)
        return replace(model, misc=replace(model.misc, iters_per_factor=iterations, converged=None))

    def _fit_krylov(self, data: Dataset, test: ScoredEntries | None, train_fraction: float) -> SVDResult:
        options, x = self.options, StandardizedOperator.from_dataset(data, self.scaling)
        start = self.fit_unconstrained(data, options.k)[1].triplets.normalize_signs()
        fitted, pass_count = run_krylov(x, options, start, train_fraction, self.data_scale)
        losses = None
        if test is not None:
            factors = (fitted.select_factors([r]) for r in range(options.k))
            losses = run_until_no_improvement(test.generate_losses(x.rows, factors), options.patience)
            fitted = fitted.select_factors(slice(int(np.argmin(losses)) + 1))
        if not any(
            is_rotation_dependent(side) or side.L21 or side.graph is not None for side in options.penalties
        ):
            fitted = fitted.orthogonalize()
        model = self._build_r_result(x.rows, SolverResult(fitted, pass_count, True), losses)
        return replace(model, misc=replace(model.misc, scaled=False, row_sds=None, converged=None))

    def _build_r_result(self, rows: RowScaling, result: SolverResult, test_loss: Floats | None) -> SVDResult:
        model = self.build_result(rows, result, None, test_loss)
        if not self.options.scale:
            return model
        return replace(model, misc=replace(model.misc, frobenius_norm_sq=float(np.prod(self.data.shape))))
