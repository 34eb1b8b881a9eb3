"""The expected Huber-weighted score of a skewed family, which a robust fit subtracts to stay unbiased."""

import functools
from typing import NamedTuple

import numpy as np

from rcppml_py import _core
from rcppml_py._fitting.losses import ScaledLoss
from rcppml_py._utils.types import Floats

_NODE_COUNT = 192
_SD_COUNT = 8
_MEANS = _core.BIAS_MEANS[:, None]
_DISPERSIONS = _core.BIAS_DISPERSIONS[::4, None, None]  # the others are interpolated


class _Quadrature(NamedTuple):
    """Nodes along the last axis, for each mean and dispersion of the back end's grid."""

    values: Floats
    probabilities: Floats
    has_zeros: bool  # the first node is 0


def tabulate_score_bias(
    loss: ScaledLoss, mean_scale: float, residual_floor: float, threshold: float, dispersion: float
) -> Floats:
    """The back end's table, over means in units of `mean_scale`. `dispersion` is the Pearson estimate."""
    floored_means = np.maximum(_MEANS, residual_floor / mean_scale)
    residual_scale = mean_scale ** (1 - loss.power / 2)
    threshold, dispersion = threshold / residual_scale, dispersion / residual_scale**2
    if loss.has_dispersion:
        nodes = _get_count_quadrature(loss.family)
        variance, floored_variance = (
            _get_count_variance(loss.family, mu, _DISPERSIONS) for mu in (_MEANS, floored_means)
        )
    else:
        variance, floored_variance = _MEANS**loss.power, floored_means**loss.power
        if loss.is_likelihood:
            # Counts that vary more than Poisson's are taken to be generalised Poisson.
            dispersions = np.full((1, 1, 1), min(dispersion**-0.5, 1))
            nodes = _build_count_quadrature(_core.Family.generalized_poisson, dispersions)
        else:
            nodes = _build_power_quadrature(max(loss.power, 1.05), dispersion)
    weights = threshold / np.maximum(np.abs(nodes.values - _MEANS) / np.sqrt(floored_variance), threshold)
    scores = (_MEANS - nodes.values) / variance
    weighted_scores = weights * scores
    if nodes.has_zeros:
        weighted_scores = weighted_scores - weighted_scores[..., :1]

    def compute_expectation(terms: Floats) -> Floats:
        return np.asarray((nodes.probabilities * terms).sum(axis=-1))

    # The score's expectation is 0, so the second term only cancels quadrature error.
    bias = compute_expectation(weighted_scores) - compute_expectation(weights) * compute_expectation(scores)
    table = np.broadcast_to(
        residual_scale * bias * np.sqrt(variance)[..., 0], (len(_DISPERSIONS), len(_MEANS))
    )
    indices = np.arange(len(_DISPERSIONS))
    positions = np.interp(np.log(_core.BIAS_DISPERSIONS), np.log(_DISPERSIONS.ravel()), indices)[:, None]
    lower_indices = np.minimum(positions.astype(np.intp), len(_DISPERSIONS) - 2)
    return np.asarray(
        table[lower_indices[:, 0]] + (positions - lower_indices) * np.diff(table, axis=0)[lower_indices[:, 0]]
    )


def _get_count_variance(family: _core.Family, means: Floats, dispersions: Floats) -> Floats:
    if family == _core.Family.negative_binomial:
        return means * (1 + dispersions * means)
    return means / np.minimum(dispersions, 1) ** 2


def _get_bounds(variance: Floats, tail_scale: Floats) -> tuple[Floats, Floats]:
    half_width = _SD_COUNT * np.sqrt(variance)
    return np.maximum(_MEANS - half_width, 0), _MEANS + half_width + 20 * tail_scale


def _normalize(log_weights: Floats) -> Floats:
    weights = np.exp(log_weights - log_weights.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


@functools.cache
def _get_count_quadrature(family: _core.Family) -> _Quadrature:
    return _build_count_quadrature(family, _DISPERSIONS)


def _build_count_quadrature(family: _core.Family, dispersions: Floats) -> _Quadrature:
    """Small counts each have a node, and large ones are binned."""
    from scipy.special import betaln, gammaln

    variance = _get_count_variance(family, _MEANS, dispersions)
    low, high = _get_bounds(variance, 2 * variance / _MEANS)
    steps = np.arange(_NODE_COUNT)
    spaced = np.expm1(np.log1p(low) + (np.log1p(high) - np.log1p(low)) * steps / _NODE_COUNT)
    edges = np.maximum.accumulate(np.floor(np.maximum(spaced, 1)) - steps, axis=-1) + steps
    edges = np.concatenate([np.zeros_like(edges[..., :1]), edges], axis=-1)
    widths = np.diff(edges)
    widths[..., 0] = 1
    y = edges[..., :-1] + (widths - 1) / 2
    if family == _core.Family.negative_binomial:
        odds = dispersions * _MEANS
        log_pmf = (
            -betaln(y + 1, 1 / dispersions) - np.log(y + 1 / dispersions) + y * np.log(odds / (1 + odds))
        )
    else:
        dispersions = np.minimum(dispersions, 1)
        rate = dispersions * _MEANS + (1 - dispersions) * y
        log_pmf = (y - 1) * np.log(rate) - rate - gammaln(y + 1)
    return _Quadrature(y, _normalize(log_pmf + np.log(widths)), True)


def _build_power_quadrature(power: float, dispersion: float) -> _Quadrature:
    from rcppml_py._fitting.tweedie_density import compute_saturated_log_density

    # Divided by its mean, the variable has one parameter, which has little effect beyond these bounds.
    squared_cv = np.clip(dispersion * _MEANS ** (power - 2), 1e-10, 1e12 if power < 2 else 1e3)
    half_width = _SD_COUNT * np.sqrt(squared_cv)
    low, high = np.log(np.maximum(1 - half_width, 1e-6)), np.log(1 + half_width + 40 * squared_cv)
    log_y = low + (high - low) * (np.arange(_NODE_COUNT) + 0.5) / _NODE_COUNT
    y = np.exp(log_y)
    half_deviance = (
        y - 1 - log_y
        if power == 2
        else (y ** (2 - power) - (2 - power) * y + 1 - power) / ((1 - power) * (2 - power))
    )
    log_weights = log_y - half_deviance / squared_cv
    if power < 2:
        log_weights += compute_saturated_log_density(
            y.ravel(), np.repeat(squared_cv, _NODE_COUNT), power
        ).reshape(y.shape)
    else:
        log_weights -= power / 2 * log_y  # the saddle-point density, exact for powers 2 and 3
    probabilities = _normalize(log_weights)
    if power < 2:
        log_zero_probability = -1 / (squared_cv * (2 - power))
        y = np.hstack([np.zeros_like(squared_cv), y])
        probabilities = np.hstack(
            [np.exp(log_zero_probability), -np.expm1(log_zero_probability) * probabilities]
        )
    return _Quadrature(y * _MEANS, probabilities, power < 2)
