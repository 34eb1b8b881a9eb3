"""R's `compute_target` and `refine`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._compat.nmf import RNMFStrategy
from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._guided.classes import Classes
from rcppml_py._guided.refinement import GuidanceStrategy, RefineOptions
from rcppml_py._guided.target import compute_class_offsets, whiten_offsets
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.strategy import fit_nmf
from rcppml_py._utils.types import Floats
from rcppml_py._utils.warnings import warn

_RIDGE = 1e-8


class RGuidanceStrategy(GuidanceStrategy):
    min_target_norm = 1e-10

    def compute_offsets(self, h: Floats, classes: Classes, whiten: bool) -> Floats:
        """R's thresholds are absolute."""
        offsets = compute_class_offsets(h, classes)[1]
        return whiten_offsets(offsets, classes) if whiten and classes.count > 1 else offsets

    def compute_model_target(self, model: NMFResult, classes: Classes, whiten: bool) -> Floats:
        return self.compute_matrix_target(model.h, classes, whiten)

    def resolve_nonneg(self, h: Floats) -> bool:
        return True

    def refine_matrix(self, h: Floats, options: RefineOptions, has_data: bool = False) -> Floats:
        """R ignores `cycles`, `data` and `batch`."""
        if options.labels is None:
            raise ValueError('refine needs labels with compat="R"')
        if options.batch is not None:
            warn('with compat="R", batch has no effect unless x is a model and cycles is above 0')
        return self.shift_scores(h, options)

    def refine_model(
        self,
        model: NMFResult,
        data: Dataset | None,
        options: RefineOptions,
        transpose: Callable[[Any], NMFResult],
    ) -> NMFResult:
        w, d = model.w, model.d
        h = self.refine_matrix(model.h, replace(options, batch=None) if options.cycles else options)
        if data is None or not options.cycles:
            return replace(model, h=h)
        if data.stats.missing_count:
            raise ValueError('with compat="R", the cycles of refine do not support NaN or a mask')
        data = replace(data, zeros=_core.ObservedZeros.all)
        objective = _core.Objective(data.load(), _core.LossConfig())

        def solve(axis: _core.Axis, fixed: Floats) -> Floats:
            gram = fixed.T @ fixed + _RIDGE * np.eye(len(d))
            return options.clip(np.linalg.solve(gram, objective.multiply(axis, fixed).T))

        for _ in range(options.cycles):
            w = solve(ROWS, h.T * d).T
            if options.batch is None:
                h = solve(COLUMNS, w)
                d = np.maximum(np.linalg.norm(h, axis=1), 1e-10)
                w, h = w * d, h / d[:, None]  # R multiplies w by d and also keeps d
            else:
                fit = _fit_once(data, w, self.compute_matrix_target(model.h, options.batch, False), options)
                w, d, h = fit.w, fit.d, fit.h
            h = self.shift_scores(h, options)
        return replace(model, w=w, d=d, h=h)


def _fit_once(data: Dataset, w: Floats, batch_target: Floats, options: RefineOptions) -> NMFResult:
    fit_options = NMFOptions.from_arguments(
        w.shape[1],
        seeds=RNMFStrategy.parse_seeds(w),
        maxit=1,
        nonneg=options.nonneg,
        target_H=batch_target if options.strength else None,
        target_lambda=-options.strength,
        threads=data.threads,
        verbose=False,
    )
    return fit_nmf(data, Mask(), replace(fit_options, is_internal=True), RNMFStrategy)
