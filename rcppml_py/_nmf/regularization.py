"""The weak regularization of the default mode, and the priors that a model stores for `predict`."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rcppml_py import _core
from rcppml_py._fitting.losses import ScaledLoss
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import Floats

# Gamma and inverse Gaussian data has no zeros, at which means diverge fastest, so a smaller weight suffices.
_POISSON_FRACTION, _POISSON_FRACTION_WITHOUT_ZEROS = 0.7, 0.5
_FACTOR_FIELDS = ("precision", "mean", "dirichlet_rates")


def compute_poisson_weights(
    objective: _core.Objective, loss: ScaledLoss, axis: _core.Axis, has_dropout: bool
) -> Floats | None:
    """The weight of the Poisson half-deviance in each row or column, or None if the family needs none.

    A loss whose variance grows faster than the mean hardly penalizes a mean that is too high, nor does a
    zero that may be a dropout. The weight is a fraction of mean / variance at the mean of the row or column
    (for nb, with a size of 1), so it is dimensionless.
    """
    power = 2 if loss.family == _core.Family.negative_binomial or has_dropout else loss.power
    if power <= 1:
        return None
    fraction = _POISSON_FRACTION if loss.power < 2 else _POISSON_FRACTION_WITHOUT_ZEROS
    counts, _, totals, _ = objective.get_moments(axis).T
    means = totals / np.maximum(counts, 1) + loss.is_likelihood
    return np.asarray(fraction * np.power(means, 1 - power, out=np.zeros(len(means)), where=means > 0))


@dataclass(frozen=True, eq=False, repr=False)
class Prior(Result):
    """The estimated priors of a fit. Each array's first index is 0 for w and 1 for h.

    A factor's prior is on its coefficients with d folded in, in units of half the loss.

    Attributes:
        precision, mean, covariance: The normal prior under "mse", and the other factor's posterior
            covariance.
        missing_weight: Under "mse", each missing entry counts as a zero of this weight.
        dirichlet_rates, dirichlet_weight: The prior on the factors' proportions under other losses.
        dropout_mean, dropout_sd: The normal prior on -log(1 - pi).
    """

    precision: Floats | None = None
    mean: Floats | None = None
    covariance: Floats | None = None
    missing_weight: Floats | None = None
    dirichlet_rates: Floats | None = None
    dirichlet_weight: Floats | None = None
    dropout_mean: float | None = None
    dropout_sd: float | None = None

    @classmethod
    def from_fit(cls, fit: _core.FitResult, scales: tuple[Floats, Floats], loss_scale: float) -> Self | None:
        """`scales` convert the coefficients of each of the fit's half-steps to those of the model."""
        terms = [term.rescale(scale) for term, scale in zip(fit.prior, scales, strict=True)]
        rank, prior = len(scales[0]), cls()

        def stack(name: str, shape: tuple[int, ...]) -> Floats:
            return np.stack(
                [values if (values := getattr(term, name)).size else np.zeros(shape) for term in terms]
            )

        if any(term.precision.size for term in terms):
            prior = replace(
                prior,
                precision=stack("precision", (rank,)) * loss_scale,
                missing_weight=np.array([term.missing_weight for term in terms]),
                mean=stack("mean", (rank,)),
                covariance=stack("covariance", (rank, rank)) * loss_scale,
            )
        if any(term.dirichlet_weight for term in terms):
            weights = np.array([term.dirichlet_weight for term in terms]) * loss_scale
            prior = replace(
                prior, dirichlet_rates=stack("dirichlet_rates", (rank,)), dirichlet_weight=weights
            )
        if np.isfinite(fit.dropout_prior.sd):
            prior = replace(prior, dropout_mean=fit.dropout_prior.mean, dropout_sd=fit.dropout_prior.sd)
        return prior if len(prior) else None

    def get_terms(self, axis: _core.Axis) -> _core.PriorTerms:
        terms = _core.PriorTerms()
        for name in self.keys() - {"dropout_mean", "dropout_sd"}:
            setattr(terms, name, self[name][axis.value])
        return terms

    def select_factors(self, indices: NDArray[np.intp]) -> Self:
        changes = {name: self[name][:, indices] for name in _FACTOR_FIELDS if name in self}
        if self.covariance is not None:
            changes["covariance"] = self.covariance[:, indices][:, :, indices]
        return replace(self, **changes)

    def transpose(self) -> Self:
        return replace(self, **{name: value[::-1] for name, value in self.items() if np.ndim(value)})
