"""The fields of a fitted model."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rcppml_py._arrays.labels import Labels, restore_default_indexes
from rcppml_py._arrays.named import AxisValues
from rcppml_py._fitting.holdout import HoldoutKind
from rcppml_py._fitting.result import FactorResult
from rcppml_py._nmf.ranks import RankSearch
from rcppml_py._nmf.regularization import Prior
from rcppml_py._utils.options import Compat
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import DispersionMode, Floats, LossName, Names

# A boolean per sample: a Series if the samples have names.
type SampleMask = NDArray[np.bool_] | pd.Series[Any]


@dataclass(frozen=True, eq=False, repr=False)
class Misc(Result):
    """How a model was fitted, under R's field names.

    Attributes:
        loss: The last value of the loss, without penalties. `loss_kind` names the quantity.
        objective_history: The loss with the regularization, which is non-increasing. Earlier values are
            shifted by the re-estimation of its weights. None with penalties or `robust`, which have no single
            objective.
        tol: The last relative change of the loss.
        converged: Whether the fit stopped because the loss and the factors converged, and not at `maxit`.
        kkt_residual: The relative length of one more update of the factor that was not solved last. It is 0
            exactly where the optimality (KKT) conditions hold.
        theta: gp's theta or nb's size, for each column under "per_col" and otherwise for each row.
        dispersion: A power loss's phi, laid out like `theta`.
        pi_row, pi_col: The dropout probabilities.
        count_scale: Under nb on non-integer data, c in the variance c mu + mu^2 / r.
        poisson_weight, leverage_sum, prior: The regularization, which `predict` applies too.
        mask_zeros: True after ``mask="zeros"``, which functions that take the model also apply.
        projection_scale: For a projective model, the multiplier from each row of w' data to h.
        robust_dispersion: The inliers' mean squared Pearson residual, for the bias of the Huber weights.
        robust_floor: The minimum mean whose variance scales a residual.
        robust_scale: The scale of the Pearson residuals, which `robust_delta` multiplies.
        train_loss, test_loss: Under a hold-out, the mean losses in `best_iter`, whose model this is.
        test_fraction, cv_seed, holdout_kind: The hold-out, which `evaluate` reproduces for `eval_set`. It
            is selected by "groups" of rows and columns, or by a hash of each of the "entries".
        rank_loss: For gp and nb, the test loss with one dispersion fitted to the test entries.
        all_inits: The final loss of each of several starts.
        profile: Seconds for each stage, with ``profile=True``.
        projected: True for a model from `predict`.
        guided: Whether each sample's label guided the model, through `refine` or `target_H`. `assess` does
            not score those samples. `guided_features` holds it after `t`.
        unstored_penalties: The names of the fit's penalties other than `L1`, `L2` and `upper_bound`.
        support: From `find_programs`, the fraction of the replicates that found each factor.
        overdispersion: From `find_programs`, each feature's alpha in the variance mu + alpha mu^2.
    """

    loss_type: LossName = "mse"
    loss_kind: str | None = None
    loss: float | None = None
    loss_history: Floats | None = None
    iter: int | None = None
    tol: float | None = None
    converged: bool | None = None
    runtime: float | None = None
    compat: Compat = "default"
    solver_mode: int | None = None
    w_init: Floats | None = None
    L1: tuple[float, float] = (0, 0)
    L2: tuple[float, float] = (0, 0)
    nonneg: tuple[bool, bool] = (True, True)
    upper_bound: tuple[float, float] = (0, 0)
    dispersion_mode: DispersionMode | None = None
    theta: AxisValues | None = None
    dispersion: AxisValues | None = None
    tweedie_power: float | None = None
    pi_row: AxisValues | None = None
    pi_col: AxisValues | None = None
    robust_delta: float | None = None
    robust_scale: float | None = None
    train_loss: float | None = None
    test_loss: float | None = None
    test_loss_history: Floats | None = None
    rank_loss: float | None = None
    best_iter: int | None = None
    all_inits: pd.DataFrame | None = None
    rank_search: RankSearch | None = None
    profile: dict[str, float] | None = None
    projected: bool | None = None
    objective_history: Floats | None = None
    kkt_residual: float | None = None
    count_scale: float | None = None
    poisson_weight: AxisValues | None = None
    leverage_sum: float | None = None
    prior: Prior | None = None
    mask_zeros: bool | None = None
    projection_scale: Floats | None = None
    robust_dispersion: float | None = None
    robust_floor: float | None = None
    test_fraction: float | None = None
    cv_seed: int | None = None
    support: Floats | None = None
    overdispersion: AxisValues | None = None
    guided: SampleMask | None = None
    guided_features: SampleMask | None = None
    holdout_kind: HoldoutKind | None = None
    unstored_penalties: tuple[str, ...] | None = None

    def get_holdout_kind(self) -> HoldoutKind:
        """The kind of split that scores the model. Hold-outs saved without their kind were by entries."""
        return self.holdout_kind or ("groups" if self.test_loss is None else "entries")

    def select_factors(self, indices: NDArray[np.intp]) -> Self:
        if self.prior is None and self.projection_scale is None and self.support is None:
            return self
        return replace(
            self,
            prior=self.prior and self.prior.select_factors(indices),
            projection_scale=None if self.projection_scale is None else self.projection_scale[indices],
            support=None if self.support is None else self.support[indices],
        )


@dataclass(frozen=True, eq=False, repr=False)
class NMFResult(FactorResult):
    """The parts of a model, whose fitted mean is ``w @ diag(d) @ h``."""

    w: Floats
    d: Floats
    h: Floats
    misc: Misc = field(default_factory=Misc)
    rownames: Names = None
    colnames: Names = None
    factor_names: Sequence[str] = ()
    has_default_index: tuple[bool, bool] = (False, False)  # of the data's rows and columns

    def __post_init__(self) -> None:
        for name in ("w", "d", "h"):
            object.__setattr__(self, name, np.asarray(getattr(self, name), dtype=np.float64))
        w, d, h = self.w, self.d, self.h
        if (w.ndim, d.ndim, h.ndim) != (2, 1, 2) or not w.shape[1] == len(d) == h.shape[0]:
            raise ValueError(f"w, d and h must be m x k, k and k x n, not {w.shape}, {d.shape} and {h.shape}")
        default_names = [f"nmf{number}" for number in range(1, len(d) + 1)]
        object.__setattr__(self, "factor_names", list(self.factor_names) or default_names)
        for name, size in zip(("rownames", "colnames", "factor_names"), self.dim, strict=True):
            names: Any = getattr(self, name)
            if names is not None and len(names) != size:
                raise ValueError(f"{name} has {len(names)} names, but the model needs {size}")

    @property
    def dim(self) -> tuple[int, int, int]:
        """(m, n, k)."""
        return self.w.shape[0], self.h.shape[1], len(self.d)

    @property
    def _labels(self) -> tuple[Labels, Labels]:
        return restore_default_indexes(self.dimnames, self.has_default_index, self.dim[:2])

    def _select_factors(self, indices: NDArray[np.intp], names: list[str]) -> Self:
        misc = self.misc.select_factors(indices)
        return replace(
            self, w=self.w[:, indices], d=self.d[indices], h=self.h[indices], misc=misc, factor_names=names
        )
