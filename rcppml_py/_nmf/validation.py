"""Scores a running fit on its training and its held-out entries, and keeps its best iteration."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._fitting.early_stopping import EarlyStopping
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._fitting.losses import ScaledLoss
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.scoring import MEAN_FLOOR, add_background_mean, compute_observed_mean


class Validation:
    def __init__(
        self, core_data: _core.Data, options: NMFOptions, loss: ScaledLoss, holdout: Holdout, row_count: int
    ) -> None:
        self._options, self._loss_scale, self._row_count = options, loss.loss_scale, row_count
        self._stop = EarlyStopping(options.tol if options.patience > 0 else 0, options.patience)
        self._train, self._test = (
            _core.Objective(
                core_data, loss.build_core_loss(MEAN_FLOOR * loss.data_scale, holdout.to_core(part))
            )
            for part in (_core.Part.train, _core.Part.test)
        )
        self._train_count, mean = compute_observed_mean(self._train)
        self._test_count = compute_observed_mean(self._test)[0]
        if not (self._train_count and self._test_count):
            raise ValueError(
                f"test_fraction={options.test_fraction} leaves {self._train_count} entries to fit and "
                f"{self._test_count} to score; both must be above 0"
            )
        # Maximum likelihood gives many zeros a mean of exactly 0, and then one held-out count would dominate.
        admits_zero_means = options.traits.is_count or 0 < options.power < 2
        self._background = mean if admits_zero_means else None
        self.best: _core.Model

    def score(self, model: _core.Model, fit_loss: float) -> tuple[float, float, bool]:
        """The mean training and test losses, and whether to stop."""
        scored = self._add_background(model)
        test = self._test.compute_loss(scored) * self._loss_scale / self._test_count
        if scored is model and not self._options.huber_delta:
            train = fit_loss / self._train_count
        else:
            train = self._compute_train_loss(scored) if self._options.track_train_loss else math.nan
        if self._stop.record(train, test):
            self.best = model.copy()
        return train, test, self._stop.has_stopped

    def get_fields(self) -> dict[str, Any]:
        stop = self._stop
        scored = self._add_background(self.best)
        if np.isnan(stop.train[stop.best_iter - 1]):
            stop.train[stop.best_iter - 1] = self._compute_train_loss(scored)
        return stop.get_fields(stop.best_iter) | {"rank_loss": self._compute_rank_loss(scored)}

    def _add_background(self, model: _core.Model) -> _core.Model:
        return model if self._background is None else add_background_mean(model, self._background)

    def _compute_rank_loss(self, scored: _core.Model) -> float | None:
        """The test loss with one dispersion fitted to the test entries, which compares only the means.

        Dispersions fitted on the training entries shrink as the rank grows, which would penalize high ranks.
        """
        if not scored.dispersion.values.size or self._options.dispersion.mode == "none":
            return None
        pooled = replace(self._options.dispersion, mode="global")
        scored.dispersion = pooled.build_initial_values((self._row_count, 0))
        return self._test.fit_dispersion(scored, pooled.build_core_options(), 1e-7) / self._test_count

    def _compute_train_loss(self, scored: _core.Model) -> float:
        return self._train.compute_loss(scored) * self._loss_scale / self._train_count
