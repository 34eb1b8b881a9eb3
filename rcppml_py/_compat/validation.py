"""R's fit with a hold-out, whose update rules differ from those of `RFit`."""

import math
from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._compat.data import RData
from rcppml_py._compat.dispersion import ValidationDispersionState
from rcppml_py._compat.fit import SWEEP_TOLERANCE, RFit
from rcppml_py._core import COLUMNS
from rcppml_py._fitting.early_stopping import EarlyStopping
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._fitting.penalties import FactorPenalties
from rcppml_py._nmf.initialization import InitialFactors
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._utils.types import Floats


def create_r_holdout(seed: int, fraction: float) -> Holdout:
    period = math.floor(1 / float(np.float32(fraction)))
    # R holds out everything if `fraction` exceeds 0.5.
    return (
        Holdout(seed, (2**64 - 1) // period)
        if period > 1
        else Holdout.from_fraction(seed, fraction, "entries")
    )


class RValidationFit(RFit):
    dispersion_type = ValidationDispersionState

    def __init__(self, data: RData, options: NMFOptions, start: InitialFactors) -> None:
        super().__init__(data, options, start)
        self.early_stopping = EarlyStopping(options.tol, options.patience)

    def build_loop_options(self) -> _core.LoopOptions:
        loop_options = super().build_loop_options()
        loop_options.tolerance = 0
        return loop_options

    def on_iteration(self, iteration: int, loss: float) -> bool:
        self.progress.report(iteration, loss, self.early_stopping.test[-1])
        return self.early_stopping.has_stopped

    def finalize_result(self, fields: dict[str, Any]) -> Floats:
        """R returns the last iteration's model, with h also scaled by d."""
        fields |= self.early_stopping.get_fields(len(self.early_stopping.test))
        return self.factors[1] * self.d

    def update_factor(self, axis: _core.Axis) -> None:
        if not self.options.symmetric:
            super().update_factor(axis)
        elif axis == COLUMNS:
            self.factors[1] = self.factors[0]
        else:
            self.solve_and_normalize(axis, self.options.penalties[0])
            self.untied_model = self.build_model()
            self.factors[1] = self.factors[0]

    def solve(self, axis: _core.Axis, side: FactorPenalties) -> Floats:
        options = self.options
        r_update = _core.compat.Update()
        update = self.build_update_options(side)
        r_update.validates, r_update.starts_at_zero, r_update.huber_delta = True, False, options.huber_delta
        r_update.has_stale_residual = r_update.scales_l1 = options.solver == "cd"
        update.solver.tolerance = SWEEP_TOLERANCE
        if not options.is_least_squares:
            update.max_newton_steps = options.irls_max_iter
            update.newton_tolerance = options.irls_tol
        objective, gram = self.build_training_objective(axis), self.build_gram_penalty(axis, side)
        return self.solve_reweighted(objective, axis, r_update, update, gram)

    def build_training_objective(self, axis: _core.Axis) -> _core.Objective:
        data, loss = self.data, self.options.loss
        if not data.mask.zeros or (axis == COLUMNS and not data.is_sparse):
            return data.build_objective(loss, _core.Part.train, masked=True)
        if self.options.is_least_squares:
            return data.build_objective(loss, masked=True, without_test_nonzeros=True)
        return data.build_objective(loss, _core.Part.train, masked=True, without_zeros=True)

    def compute_loss(self, model: _core.Model) -> float:
        options, data = self.options, self.data
        model = self.set_dispersion(model, self.dispersion.values if options.loss == "gp" else 0)
        (train, train_count), (test, test_count) = (
            self.sum_terms(
                data.build_objective(options.loss, part, masked=True, without_zeros=data.mask.zeros),
                model,
                densifies=True,
            )
            for part in (_core.Part.train, _core.Part.test)
        )
        if options.is_least_squares and data.mask.entries is None:
            is_tracked = options.track_train_loss or options.verbose or self.iteration in (1, options.maxit)
            total_loss = data.build_objective("mse").compute_loss(
                self.untied_model if options.symmetric else model
            )
            train = max(total_loss - test, 0) * is_tracked
        self.early_stopping.record(train / (train_count or 1), test / (test_count or 1))
        return self.early_stopping.train[-1]
