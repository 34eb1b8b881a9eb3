"""A loss's dispersion: its mode, initial value and bounds, under R's argument names."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self, get_args

import numpy as np

from rcppml_py import _core
from rcppml_py._core import get_dispersion_axis
from rcppml_py._data.dataset import Dataset
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._fitting.losses import (
    COUNT_LOSSES,
    LOSSES,
    ScaledLoss,
    convert_dispersion_to_theta,
    convert_theta_to_dispersion,
)
from rcppml_py._fitting.power_dispersion import estimate_phi
from rcppml_py._utils.types import DispersionMode, Floats
from rcppml_py._utils.validation import check_choice, check_number

# (initial, minimum, maximum)
_DEFAULT_LIMITS = {"theta": (0.1, 0.0, 5.0), "nb_size": (10.0, 0.01, 1e6), "gamma_phi": (1.0, 1e-6, 1e4)}
_MAX_THETA = 1e5


def _get_argument_prefix(loss: str) -> str:
    """The prefix of the arguments for the loss's initial value and bounds."""
    return "nb_size" if loss == "nb" else "theta" if loss in COUNT_LOSSES else "gamma_phi"


@dataclass(frozen=True)
class Dispersion:
    """gp's theta, nb's size or a power loss's phi."""

    loss: str
    mode: DispersionMode
    initial: float
    minimum: float
    maximum: float
    has_user_maximum: bool = False
    limits: Mapping[str, tuple[float, float, float]] = field(
        default_factory=lambda: _DEFAULT_LIMITS
    )  # of every family

    def __post_init__(self) -> None:
        if self.loss in COUNT_LOSSES and not LOSSES[self.loss].has_dispersion:
            object.__setattr__(self, "mode", "none")

    @classmethod
    def from_defaults(cls, loss: str, mode: DispersionMode) -> Self:
        return cls(loss, mode, *_DEFAULT_LIMITS[_get_argument_prefix(loss)])

    @classmethod
    def from_arguments(
        cls, loss: str, mode: DispersionMode, **arguments: tuple[float, float, float | None]
    ) -> Self:
        """`arguments` has the (init, min, max) of theta, nb_size and gamma_phi. theta's max may be None."""
        check_choice("dispersion", mode, get_args(DispersionMode))
        if mode in ("per_col", "global") and cls.from_defaults(loss, mode).mode == "none":
            raise ValueError(f'loss="{loss}" has no dispersion, so dispersion="{mode}" needs "gp" or "nb"')
        has_user_maximum = arguments["theta"][2] is not None
        if not has_user_maximum:
            arguments["theta"] = *arguments["theta"][:2], _DEFAULT_LIMITS["theta"][2]
        limits = {}
        for prefix, values in arguments.items():
            names = [f"{prefix}_{suffix}" for suffix in ("init", "min", "max")]
            low = 1e-12 if prefix == "nb_size" else 0
            initial, minimum, maximum = (check_number(*item, low) for item in zip(names, values, strict=True))
            if minimum > maximum:
                raise ValueError(f"{names[1]} ({minimum:g}) is above {names[2]} ({maximum:g})")
            limits[prefix] = initial, minimum, maximum
        return cls(loss, mode, *limits[_get_argument_prefix(loss)], has_user_maximum, limits)

    def with_loss(self, loss: str, mode: DispersionMode | None = None) -> Self:
        return type(self)(
            loss,
            mode or self.mode,
            *self.limits[_get_argument_prefix(loss)],
            self.has_user_maximum,
            self.limits,
        )

    def with_data_bounds(self, stats: _core.ValueStats, is_robust: bool = False) -> Self:
        """Sets gp's default `theta_max` for this data.

        An active bound keeps a fit from matching the totals, so the default is large. A robust fit needs a
        small one, or theta would grow until the outliers were inliers.
        """
        if self.loss != "gp" or self.has_user_maximum or not stats.nonzeros:
            return self
        maximum = 2 * (stats.abs_sum / stats.nonzeros) ** 0.5 if is_robust else _MAX_THETA
        return replace(self, maximum=max(self.maximum, maximum))

    @property
    def axis(self) -> _core.Axis:
        return get_dispersion_axis(self.mode)

    @property
    def fixed_value(self) -> float:
        """The value under "none", which for gp and nb is the Poisson limit."""
        return {"theta": 0.0, "nb_size": self.maximum, "gamma_phi": 1.0}[_get_argument_prefix(self.loss)]

    def build_initial_values(self, shape: tuple[int, int]) -> _core.AxisParameter:
        value = (
            self.fixed_value if self.mode == "none" else min(max(self.initial, self.minimum), self.maximum)
        )
        return _core.AxisParameter(
            self.axis, np.full(shape[self.axis.value], convert_theta_to_dispersion(self.loss, value))
        )

    def build_core_options(self, is_adjusted: bool = False) -> _core.DispersionOptions:
        options = _core.DispersionOptions()
        options.is_fitted, options.is_pooled = self.mode != "none", self.mode == "global"
        options.is_adjusted = is_adjusted
        options.min_dispersion, options.max_dispersion = (
            float(convert_theta_to_dispersion(self.loss, bound)) for bound in (self.maximum, self.minimum)
        )
        return options

    def estimate_values(
        self,
        objective: _core.Objective,
        model: _core.Model,
        loss: ScaledLoss,
        residual_scale: float,
        data: Dataset,
        holdout: Holdout | None,
        leverage_sums: Floats,
    ) -> Floats:
        """The values for a fitted model. A residual scale above 0 excludes outliers.

        `leverage_sums` holds the degrees of freedom that the means use in each row or column on `axis`.
        """
        count = len(model.get_factor(self.axis))
        if self.mode == "none" or (self.loss in COUNT_LOSSES and not loss.has_dispersion):
            return np.full(count, self.fixed_value)
        if loss.has_dispersion:
            return self.convert_core_values(model.dispersion.values)
        # The likelihood is not robust to outliers, and power 1 has no density.
        is_pearson = residual_scale > 0 or loss.power == 1
        if is_pearson:
            residual_sums, outliers = objective.compute_sums(
                _core.Op.pearson, self.axis, model, residual_scale
            ).T
        else:
            residual_sums = objective.compute_sums(_core.Op.loss, self.axis, model)[:, 0]
            outliers = np.zeros(count)
        entry_counts, nonzero_counts = objective.get_moments(self.axis).T[:2]
        # A row or column of zeros has no information on phi.
        sums = np.vstack([entry_counts - outliers, nonzero_counts, leverage_sums]) * (nonzero_counts > 0)
        if self.mode == "global":
            residual_sums, sums = residual_sums.sum(keepdims=True), sums.sum(axis=1, keepdims=True)
        entry_counts, nonzero_counts, leverage_sums = sums
        bounds = self.minimum, self.maximum
        if is_pearson:
            phi = np.clip(residual_sums / np.maximum(entry_counts - leverage_sums, 1), *bounds)
        else:
            phi = estimate_phi(
                data,
                holdout,
                loss,
                None if self.mode == "global" else self.axis,
                half_deviances=residual_sums,
                entry_counts=entry_counts,
                nonzero_counts=nonzero_counts,
                leverage_sums=leverage_sums,
                bounds=bounds,
            )
        # The bounds apply to the data divided by its typical value, so that they do not depend on its units.
        return np.full(count, np.where(entry_counts > 0, phi * loss.loss_scale, self.initial))

    def convert_core_values(self, values: Floats) -> Floats:
        options = self.build_core_options()
        # Converting back would round a value that equals a bound.
        on_bound = [values <= options.min_dispersion, values >= options.max_dispersion]
        theta = convert_dispersion_to_theta(self.loss, values)
        return np.select(on_bound, [self.maximum, self.minimum], theta)
