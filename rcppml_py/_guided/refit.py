"""The steps of `refine` that read the data."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._core import ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._fitting.losses import COUNT_LOSSES, ScaledLoss
from rcppml_py._fitting.penalties import compute_factor_norms
from rcppml_py._nmf.batch_removal import compute_batch_basis
from rcppml_py._nmf.evaluate import compute_mean_loss
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.projection_strategy import ProjectionStrategy
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.scoring import MEAN_FLOOR, build_core_count_model, get_model_power
from rcppml_py._nmf.strategy import fit_nmf
from rcppml_py._utils.types import Floats

_NORM_TOLERANCE = 1e-4  # models of compat="R" are normalized in single precision


def get_norm(model: NMFResult) -> str:
    """The `norm` of the fit, which a model does not store. h is not read, since `predict` rescales it."""
    for norm in ("L1", "L2"):
        norms = compute_factor_norms(model.w, norm)
        if np.allclose(norms[norms > 0], 1, rtol=0, atol=_NORM_TOLERANCE):
            return norm
    return "none"


def normalize_model(model: NMFResult, norm: str) -> NMFResult:
    """Moves the scales of w and h into d. The fitted mean does not change."""
    w_norms, h_norms = (compute_factor_norms(factor, norm) for factor in (model.w, model.h.T))
    w_norms[w_norms == 0] = h_norms[h_norms == 0] = 1
    misc = model.misc
    if misc.projection_scale is not None:
        misc = replace(misc, projection_scale=misc.projection_scale / h_norms)
    w, d, h = model.w / w_norms, model.d * w_norms * h_norms, model.h / h_norms[:, None]
    return replace(model, w=w, d=d, h=h, misc=misc)


@dataclass(frozen=True)
class Refit:
    """Fits and scores a model on A, or with `batches` on A - strength A Q Q'."""

    data: Dataset
    batches: Floats | None
    strength: float
    transpose: Callable[[Any], NMFResult]

    def solve_factors(self, model: NMFResult, norm: str) -> NMFResult:
        """Solves for w and then for h, under the model's loss and penalties."""
        if model.misc.projection_scale is not None:
            raise ValueError("cycles must be 0 for a projective model, whose h is a function of w")
        if names := model.misc.unstored_penalties:
            raise ValueError(
                f"cycles cannot apply the fit's {' and '.join(names)}, which a model does not store; pass "
                "cycles=0, or refine a model that was fitted with only L1, L2 and upper_bound"
            )
        if self._is_least_squares(model):
            return self._solve_least_squares(model, norm)
        is_bounded = norm != "none" and any(model.misc.upper_bound)
        if self.batches is not None or is_bounded:
            raise ValueError(
                f'cycles with {"upper_bound" if is_bounded else "batch"} need loss="mse" without robust, on '
                "data with no missing or masked entry; pass cycles=0"
            )
        w = self._solve_loadings(model)
        model = normalize_model(replace(model, w=w), norm)
        return normalize_model(replace(model, h=self._solve_scores(model, self.data)), norm)

    def compute_loss(self, model: NMFResult) -> tuple[float, str]:
        """The loss on every observed entry, without penalties or robust weights, and its `loss_kind`."""
        loss, data = model.misc.loss_type, self.data
        if loss in COUNT_LOSSES and data.is_counts:
            # Clipped scores can give a positive count a mean of 0, so the mean is floored as in `evaluate`.
            likelihood = ScaledLoss.from_likelihood(loss, data, is_poisson=model.misc.theta is None)
            objective = likelihood.build_objective(data, mean_floor=MEAN_FLOOR)
            return objective.compute_loss(
                build_core_count_model(model, likelihood)
            ), "negative log-likelihood"
        mean, entry_count = compute_mean_loss(model, data, loss, get_model_power(model), None)
        if loss != "mse":  # `evaluate` halves the Poisson deviance
            return mean * entry_count * (2 if loss in COUNT_LOSSES else 1), "deviance"
        change = self._compute_error_change(model) if self._is_least_squares(model) else 0
        return max(mean * entry_count + change, 0), "squared error"

    @cached_property
    def _transposed_data(self) -> Dataset:
        return self.data.transposed()

    def _solve_loadings(self, model: NMFResult) -> Floats:
        """The scores of the transposed model."""
        misc, bounds = model.misc, {}
        if misc.dispersion_mode in ("global", "none") and misc.poisson_weight is not None:
            # The Poisson term's weights are by feature, which transposes only with a dispersion by feature.
            model = replace(model, misc=replace(misc, dispersion_mode="per_row"))
            if misc.theta is not None:
                prefix, value = "nb_size" if misc.loss_type == "nb" else "theta", np.asarray(misc.theta)[0]
                bounds = {f"{prefix}_{suffix}": value for suffix in ("init", "min", "max")}
        return self._solve_scores(self.transpose(model), self._transposed_data, **bounds).T

    def _solve_scores(self, model: NMFResult, data: Dataset, **arguments: Any) -> Floats:
        arguments |= {name: model.misc[name][1] for name in ("L1", "L2", "upper_bound")}
        options = NMFOptions.from_arguments(len(model.d), threads=data.threads, verbose=False, **arguments)
        rows = np.arange(data.shape[0])
        return ProjectionStrategy().predict(model, rows, data, Mask(expects_nan=True), options)[0].T

    def _is_least_squares(self, model: NMFResult) -> bool:
        """Whether the loss is the unweighted squared error of every entry."""
        is_complete = self.data.count == math.prod(self.data.shape)
        return model.misc.loss_type == "mse" and not model.misc.robust_delta and is_complete

    def _solve_least_squares(self, model: NMFResult, norm: Any) -> NMFResult:
        """One iteration of a fit that starts from h solves both problems exactly."""
        options = NMFOptions.from_arguments(
            len(model.d),
            h_init=model.h,
            maxit=1,
            tol=0,
            seeds=(1,),
            target_H=self.batches,
            target_lambda=0 if self.batches is None else (0, -self.strength),
            norm=norm,
            sort_model=False,
            precision="float64",
            threads=self.data.threads,
            verbose=False,
            **{name: model.misc[name] for name in ("L1", "L2", "nonneg", "upper_bound")},
        )
        fit = fit_nmf(self.data, Mask(), replace(options, is_internal=True))
        return replace(model, w=fit.w, d=fit.d, h=fit.h)

    def _compute_error_change(self, model: NMFResult) -> float:
        """The squared error on A - strength A Q Q' minus that on A. They differ only in the span of Q."""
        if self.batches is None:
            return 0
        basis = compute_batch_basis(self.batches.T)
        effects = _core.Objective(self.data.load(), _core.LossConfig()).multiply(ROWS, basis)
        residuals = effects - (model.w * model.d) @ (model.h @ basis)
        return float(np.sum((residuals - self.strength * effects) ** 2) - np.sum(residuals**2))
