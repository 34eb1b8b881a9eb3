"""Compares distribution families by their likelihoods."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rcppml_py import _core
from rcppml_py._core import AXES, DROPOUT_AXES, get_dispersion_axis
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._fitting.losses import COUNT_LOSSES, LOSSES, POWER_LOSSES, ScaledLoss, get_variance_power
from rcppml_py._nmf.likelihood import compute_log_likelihood
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.scoring import build_core_model
from rcppml_py._nmf.strategy import NMFStrategy, apply_fit_mask, fit_nmf
from rcppml_py._utils.result import Result
from rcppml_py._utils.validation import check_choice
from rcppml_py._utils.warnings import warn

_TWEEDIE_POWERS = (1.1, 1.3, 1.5, 1.7)
# A bound on the log-likelihood that a refit adds per factor entry at a neighbouring power.
_MAX_REFIT_IMPROVEMENT = 0.25


@dataclass(frozen=True, eq=False, repr=False)
class DistributionChoice(Result):
    """The result of `auto_nmf_distribution`.

    Attributes:
        loss: The name of the selected family.
        comparison: A row for each family: `distribution`, `nll`, `df`, `aic`, `bic` and `selected`.
        models: The fits, by name.
    """

    loss: str
    comparison: pd.DataFrame
    models: dict[str, NMFResult]
    criterion: str

    def __repr__(self) -> str:
        table = self.comparison.assign(selected=np.where(self.comparison["selected"], "***", ""))
        text = table.to_string(index=False, float_format="{:.1f}".format)
        return f'{self.criterion.upper()} selects loss="{self.loss}"\n\n{text}'


class SelectionStrategy:
    """The default mode: every family is scored by its likelihood of the same entries."""

    nmf_strategy: type[NMFStrategy] = NMFStrategy

    def __init__(self, data: Dataset, mask: Mask, options: NMFOptions) -> None:
        if len(options.ranks) != 1 or options.test_fraction:
            raise ValueError(
                "families are compared at one rank and on all the data: pass one k and no test_fraction"
            )
        self.options = options
        self.data, self.mask = self.prepare(data, mask)

    def compare(
        self, distributions: str | Iterable[str], criterion: str, profiles_power: bool = False
    ) -> DistributionChoice:
        """Without a `tweedie_power`, the power is profiled for "auto" or if `profiles_power` is set."""
        check_choice("criterion", criterion, ("bic", "aic"))
        requested = list(dict.fromkeys([distributions] if isinstance(distributions, str) else distributions))
        names = self.select_losses(self.get_supported_losses() if requested == ["auto"] else requested)
        profiles_power = (profiles_power or requested == ["auto"]) and self.options.tweedie_power is None
        models, rows = {}, []
        for name in names:
            if self.options.verbose:
                print(f"fitting {name}", flush=True)
            is_profiled = profiles_power and name == "tweedie"
            model = self._fit_best_power() if is_profiled else self.fit(name)
            if model is not None:
                models[name] = model
            nll, df = (np.nan, np.nan) if model is None else self.score(model, names)
            rows.append((name, nll, df + is_profiled))
        table = pd.DataFrame(rows, columns=["distribution", "nll", "df"])
        table["aic"] = 2 * table["nll"] + 2 * table["df"]
        table["bic"] = 2 * table["nll"] + table["df"] * np.log(self.get_sample_size())
        table["selected"] = table.index == table[criterion].idxmin()
        choice = DistributionChoice(names[table["selected"].argmax()], table, models, criterion)
        if self.options.verbose:
            print(choice)
        return choice

    def fit_with_loss(self, loss: str, **changes: Any) -> NMFResult:
        """`changes` are those of `NMFOptions.with_loss`."""
        options = replace(self.options.with_loss(loss, **changes), verbose=False)
        return fit_nmf(self.data, self.mask, options, self.nmf_strategy)

    def prepare(self, data: Dataset, mask: Mask) -> tuple[Dataset, Mask]:
        data = apply_fit_mask(data, mask)
        data.require_finite()
        return data, Mask(expects_nan=True)

    def get_sample_size(self) -> int:
        return self.data.count

    def get_supported_losses(self) -> list[str]:
        # A count loss without a dispersion is the limit of one with it.
        names = (name for name, traits in LOSSES.items() if traits.has_dispersion or not traits.is_count)
        return [name for name in names if not self.get_incompatibility(name)]

    def select_losses(self, names: list[str]) -> list[str]:
        for name in names:
            check_choice("each distribution", name, tuple(LOSSES))
            if name in POWER_LOSSES and (reason := self.get_incompatibility(name)):
                raise ValueError(
                    f'"{name}" cannot be compared: {reason}; distributions="auto" selects those supported'
                )
        unscored = [name for name in names if self.get_incompatibility(name)]
        if len(unscored) == len(names):
            raise ValueError(
                'no distribution can be compared: gp and nb need integer counts; try distributions="auto"'
            )
        if unscored:
            advice = "" if self.data.stats.negatives else '; "tweedie" supports non-negative non-integer data'
            warn(
                f"{' and '.join(unscored)} were not compared, "
                f"since {self.get_incompatibility(unscored[0])}{advice}"
            )
        return names

    def get_incompatibility(self, name: str) -> str | None:
        stats = self.data.stats
        if name == "mse":
            return None
        if stats.negatives:
            return "the data has negative values"
        if name in COUNT_LOSSES:
            return "the data is not integer counts" if stats.has_non_integers else None
        if not stats.has_non_integers:
            return "it has a density, whereas integer counts have probabilities"
        power = get_variance_power(name, self.options.tweedie_power)
        if power == 1:
            return "with power 1 it has no density"
        return "the data has zeros" if power >= 2 and self.data.count > stats.nonzeros else None

    def fit(self, name: str) -> NMFResult | None:
        if name not in COUNT_LOSSES:
            return self.fit_with_loss(loss=name, zi="none")
        if self.data.is_counts:
            return self.fit_with_loss(loss=name)
        return (
            None if self.data.stats.negatives else self.fit_with_loss(loss=name, dispersion="none", zi="none")
        )

    def _fit_best_power(self) -> NMFResult:
        """Scores every power at the means fitted so far, and fits only the powers that could be best."""
        fits: dict[float, NMFResult] = {}
        likelihoods = dict.fromkeys(_TWEEDIE_POWERS, -np.inf)
        power = get_variance_power("tweedie", None)
        max_improvement = _MAX_REFIT_IMPROVEMENT * self.options.ranks[0] * sum(self._nonempty_counts)
        while power not in fits:
            fits[power] = model = self.fit_with_loss(loss="tweedie", zi="none", tweedie_power=power)
            likelihoods[power] = self._compute_profile_likelihood(model, power)
            for candidate in likelihoods.keys() - fits.keys():
                likelihoods[candidate] = self._compute_profile_likelihood(model, candidate) + max_improvement
            power = max(likelihoods, key=lambda candidate: (likelihoods[candidate], candidate in fits))
        return fits[power]

    def _compute_profile_likelihood(self, model: NMFResult, power: float) -> float:
        """The log-likelihood of the model's means under this power, with phi estimated again."""
        data, dispersion = self.data, self.options.dispersion.with_loss("tweedie")
        loss = ScaledLoss.from_deviance("tweedie", power, data)
        leverage_sums = np.zeros(data.shape[dispersion.axis.value])
        phi = dispersion.estimate_values(
            loss.build_objective(data), build_core_model(model, loss), loss, 0, data, None, leverage_sums
        )
        misc = replace(model.misc, tweedie_power=power, dispersion=phi)
        return compute_log_likelihood(replace(model, misc=misc), data)

    @cached_property
    def _nonempty_counts(self) -> list[int]:
        """The numbers of rows and of columns that contain a non-zero."""
        objective = ScaledLoss.from_deviance("mse", 0, self.data).build_objective(self.data)
        return [int(np.count_nonzero(objective.get_moments(axis)[:, 1])) for axis in AXES]

    def score(self, model: NMFResult, names: list[str]) -> tuple[float, float]:
        """The negative log-likelihood, and the number of parameters fitted."""
        data, name, mode = self.data, model.loss_type, model.dispersion_mode
        df = len(model.d) * sum(self._nonempty_counts) + (name == "mse" or mode == "global")
        df += self._nonempty_counts[get_dispersion_axis(mode).value] if mode in ("per_row", "per_col") else 0
        df += sum(
            self._nonempty_counts[axis.value] for zi, axis in DROPOUT_AXES.items() if f"pi_{zi}" in model.misc
        )
        if self.get_incompatibility(name):
            return np.nan, df
        if name == "mse" and (
            not data.stats.has_non_integers or ("tweedie" in names and data.count > data.stats.nonzeros)
        ):
            return _compute_coarsened_loss(model, data), df
        return -compute_log_likelihood(model, data), df


def _compute_coarsened_loss(model: NMFResult, data: Dataset) -> float:
    """The Gaussian NLL of data rounded or censored at 0, which is comparable with discrete families."""
    loss = ScaledLoss.from_deviance("mse", 0, data)
    squared_error = loss.build_objective(data).compute_loss(build_core_model(model, loss)) * loss.loss_scale
    sigma = max(np.sqrt(squared_error / data.count), 1e-8 * loss.data_scale)
    loss, is_rounded = replace(loss, data_scale=sigma), not data.stats.has_non_integers
    nll = _core.diagnostics.compute_coarsened_loss(
        loss.build_objective(data), build_core_model(model, loss), is_rounded * 0.5 / sigma
    )
    return float(nll if is_rounded else nll + data.stats.nonzeros * np.log(sigma))
