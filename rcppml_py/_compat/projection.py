"""R's `nnls` and `predict`."""

from dataclasses import replace
from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._arrays.labels import Labels, is_paired_by_position
from rcppml_py._compat.data import convert_to_r_storage
from rcppml_py._compat.fit import EPSILON
from rcppml_py._compat.nmf import RNMFStrategy
from rcppml_py._core import COLUMNS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._nmf.initialization import parse_seeds
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.projection_strategy import ProjectionStrategy
from rcppml_py._nmf.result import Misc, NMFResult
from rcppml_py._nmf.strategy import fit_nmf
from rcppml_py._utils.types import Floats
from rcppml_py._utils.warnings import warn


class RProjectionStrategy(ProjectionStrategy):
    def align_features(
        self, data: Dataset, mask: Mask, row_count: int, names: Labels
    ) -> tuple[Dataset, Mask, Any]:
        """R matches by name only if the row counts differ."""
        if row_count == data.shape[0]:
            if not is_paired_by_position(names, data.labels[0], "overlap"):
                warn('with compat="R" features are paired by position, although their names differ')
            return data, mask, np.arange(row_count)
        return super().align_features(data, mask, row_count, names)

    def nnls(self, data: Dataset, mask: Mask, w: Floats, options: NMFOptions, start: Floats | None) -> Floats:
        if mask.zeros or mask.entries is not None:
            raise ValueError('nnls does not support mask with compat="R"')
        side = options.penalties[1]
        if options.loss != "mse" or not side.is_core_supported or side.target_lambda:
            single_iteration = replace(options, seeds=parse_seeds(w), maxit=1, cd_maxit=100, cd_tol=1e-8)
            return np.asarray(fit_nmf(data, mask, single_iteration, RNMFStrategy).h.T)
        return self._solve_by_coordinate_descent(data, w, options, start)

    def predict(
        self, model: NMFResult, rows: Any, data: Dataset, mask: Mask, options: NMFOptions
    ) -> tuple[Floats, Misc]:
        if data.stats.missing_count and (mask.zeros or mask.entries is not None):
            raise ValueError('with compat="R", data with NaN supports only mask="NA"')
        w = model.w[rows]
        w = w.T if w.shape[0] == w.shape[1] else w
        return self._solve_by_coordinate_descent(data, w, options, None), Misc(projected=True, compat="R")

    def _solve_by_coordinate_descent(
        self, data: Dataset, w: Floats, options: NMFOptions, start: Floats | None
    ) -> Floats:
        data.require_finite()
        side, (sample_count, k) = options.penalties[1], (data.shape[1], w.shape[1])
        update, penalties = _core.UpdateOptions(), _core.Penalties()
        update.solver.method, update.solver.sweeps = _core.Method.descent, options.cd_maxit
        update.solver.tolerance = options.cd_tol if start is None else 0
        update.solver.lower = 0 if side.nonneg else -np.inf
        update.solver.upper = side.upper_bound or np.inf
        update.l2 = side.L2 + 2 * EPSILON
        # R subtracts L1 from each coordinate's new value, so it is scaled by that coordinate's curvature.
        penalties.linear_term = np.tile(-side.L1 * ((w**2).sum(axis=0) + update.l2), (sample_count, 1))
        model = _core.Model(w, np.ones(k), np.zeros((sample_count, k)) if start is None else start)
        objective = _core.Objective(convert_to_r_storage(data).load(), _core.LossConfig())
        x = objective.solve(_core.Op.least_squares, COLUMNS, model, update, penalties)
        if data.stats.missing_count:
            warn('with compat="R" a sample with NaN gets NaN scores')
            with_zeros = replace(data, zeros=_core.ObservedZeros.all).load()
            x[_core.Objective(with_zeros, _core.LossConfig()).get_moments(COLUMNS)[:, 0] < len(w)] = np.nan
        return x
