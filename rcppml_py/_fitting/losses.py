"""The registered losses: their families, supported data and scales."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from rcppml_py import _core
from rcppml_py._data.dataset import Dataset
from rcppml_py._utils.types import Floats
from rcppml_py._utils.validation import check_number

LOSSES: dict[str, _core.LossTraits] = {traits.loss_name: traits for traits in _core.LOSSES}
COUNT_LOSSES = tuple(name for name, traits in LOSSES.items() if traits.is_count)
POWER_LOSSES = tuple(name for name, traits in LOSSES.items() if not (traits.is_count or traits.is_signed))
COUNT_FAMILIES = {name: traits.family for name, traits in LOSSES.items() if traits.has_dispersion}

_TRAITS = {traits.family: traits for traits in LOSSES.values()}
# The families whose deviance is Tweedie's at their variance power.
_FAMILY_OF_POWER = {
    LOSSES[name].variance_power: LOSSES[name].family for name in ("poisson", "gamma", "inverse_gaussian")
}
# Below this size double precision has a negligible cost.
SMALL_MATRIX_SIZE = 50_000
_MAX_ABS_VALUE = 1e120


def get_variance_power(loss: str, tweedie_power: float | None) -> float:
    if not math.isnan(power := LOSSES[loss].variance_power):
        return round(power) if power.is_integer() else power
    if tweedie_power is None:
        return 1.5
    # No distribution has a power between 0 and 1.
    power = check_number("tweedie_power", tweedie_power, 1 - 1e-6, 10)
    return round(power) if abs(power - round(power)) <= 1e-6 else power


def convert_theta_to_dispersion(loss: str, theta: Floats | float) -> Floats:
    """Converts gp's theta or nb's size to the back end's parameterization."""
    return np.asarray(LOSSES[loss].from_public(theta))


def convert_dispersion_to_theta(loss: str, dispersion: Floats) -> Floats:
    return np.asarray(LOSSES[loss].to_public(dispersion))


@dataclass(frozen=True)
class ScaledLoss:
    """A loss, with the scale of a particular dataset."""

    family: _core.Family
    power: float
    is_likelihood: bool  # the negative log-likelihood of counts; otherwise a deviance
    data_scale: float  # the back end divides the data by this
    has_non_integers: bool = False  # the likelihood is interpolated between the neighbouring counts

    @classmethod
    def from_deviance(cls, loss: str, power: float, data: Dataset) -> Self:
        """The deviance, which for gp and nb is Poisson's."""
        _require_support(loss, power, data)
        stats = data.fitted_stats
        data_scale = stats.abs_sum / stats.nonzeros if stats.nonzeros else 1.0
        if not abs(math.log(data_scale)) * max(abs(2 - power), 1) < 2 * math.log(_MAX_ABS_VALUE):
            raise ValueError(
                f"the data's values, about {data_scale:g}, are too extreme for this loss; rescale them"
            )
        traits = LOSSES[loss]
        has_dedicated_family = power == traits.variance_power and not traits.has_dispersion
        family = traits.family if has_dedicated_family else _FAMILY_OF_POWER.get(power, traits.family)
        return cls(family, power, False, data_scale)

    @classmethod
    def from_likelihood(cls, loss: str, data: Dataset, is_poisson: bool) -> Self:
        """The likelihood of integer counts."""
        _require_support(loss, 1, data)
        return cls(_core.Family.poisson if is_poisson else LOSSES[loss].family, 1, True, 1.0)

    @classmethod
    def from_quasi_likelihood(cls, data: Dataset, count_scale: float) -> Self:
        """nb's likelihood of the data divided by `count_scale`."""
        _require_support("nb", 1, data)
        return cls(_core.Family.negative_binomial, 1, True, count_scale, True)

    @property
    def has_dispersion(self) -> bool:
        return _TRAITS[self.family].has_dispersion

    @property
    def loss_scale(self) -> float:
        """The back end's losses and Pearson sums are multiplied by this."""
        return 1.0 if self.is_likelihood else float(self.data_scale ** (2 - self.power))

    def build_core_loss(
        self, mean_floor: float | None = None, holdout: _core.Holdout | None = None
    ) -> _core.LossConfig:
        loss = _core.LossConfig()
        loss.family, loss.power, loss.is_likelihood = self.family, self.power, self.is_likelihood
        loss.has_non_integers = self.has_non_integers
        loss.mean_floor = None if mean_floor is None else mean_floor / self.data_scale
        if holdout:
            loss.holdout = holdout
        return loss

    def build_objective(self, data: Dataset, mean_floor: float | None = None) -> _core.Objective:
        """In double precision."""
        return _core.Objective(data.load(self.data_scale), self.build_core_loss(mean_floor))

    def supports_single_precision(self, data: Dataset) -> bool:
        stats = data.fitted_stats
        if math.prod(data.shape) <= SMALL_MATRIX_SIZE or not 1e-3 <= stats.max_abs / self.data_scale <= 1e6:
            return False
        if self.family == _core.Family.tweedie:
            # Its deviance is a difference of terms that grow without bound near powers 1 and 2.
            if min(abs(self.power - 1), abs(self.power - 2)) < 0.05 or self.power > 3:
                return False
            if self.power < 2:
                return True
        return self.power == 0 or stats.min_abs >= 1e-6 * self.data_scale


def _require_support(loss: str, power: float, data: Dataset) -> None:
    data.require_finite()
    if power > 0 and data.stats.negatives:
        raise ValueError(
            f'loss="{loss}" needs non-negative data, but {data.stats.negatives} values are negative '
            f'({data.describe_first_invalid(lambda values: values < 0)}); mask them or use loss="mse"'
        )
    admits_zeros = power < 2 and LOSSES[loss].zero_term != _core.ZeroTerm.impossible
    if not admits_zeros and (zero_count := data.count - data.stats.nonzeros):
        raise ValueError(
            f'loss="{loss}" needs positive data, but {zero_count} values are zero; '
            'pass mask="zeros", or use loss="tweedie" with a power between 1 and 2'
        )
