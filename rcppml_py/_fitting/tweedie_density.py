"""The part of a Tweedie density that does not depend on the mean."""

import numpy as np
from scipy import special

from rcppml_py._utils.types import Floats

# Below this coefficient of variation, squared, the saddle-point series is exact to about 1e-9.
_MAX_SADDLE_POINT_CV2 = 1e-4


def compute_saturated_log_density(y: Floats, phi: Floats, power: float) -> Floats:
    """The log density at y > 0 of the distribution with mean y and variance phi * y^power."""
    # After rescaling y to 1, the only parameter is the squared coefficient of variation.
    cv2 = phi * y ** (power - 2)
    if power == 1:
        # Multiples of a Poisson count are discrete, so this is a probability.
        count = 1 / cv2
        return np.asarray(special.xlogy(count, count) - count - special.gammaln(count + 1))
    log_density = -np.log(2 * np.pi * cv2) / 2 + power * (power - 3) / 24 * cv2
    needs_exact = cv2 > _MAX_SADDLE_POINT_CV2
    if power != 3 and needs_exact.any():
        evaluate = (
            _evaluate_gamma
            if power == 2
            else _evaluate_compound_poisson
            if power < 2
            else _evaluate_tilted_stable
        )
        log_density[needs_exact] = evaluate(cv2[needs_exact], power)
    return np.asarray(log_density - np.log(y))


def _evaluate_gamma(cv2: Floats, power: float) -> Floats:
    shape = 1 / cv2
    return np.asarray(shape * np.log(shape) - shape - special.gammaln(shape))


def _evaluate_compound_poisson(cv2: Floats, power: float) -> Floats:
    """A sum over the number of gamma jumps, taken around its largest term."""
    rate, shape = 1 / (cv2 * (2 - power)), (2 - power) / (power - 1)
    width = np.sqrt(rate * (power - 1))
    # The terms form a peak of that width, so a wide peak can be sampled coarsely.
    stride = np.maximum(np.floor(width / 1.5), 1)
    log_argument = np.log(rate) + shape * np.log(rate * shape)
    first = np.maximum(np.round(rate) - 24 * stride, 1)
    total = np.full_like(rate, -np.inf)
    for step in range(49):
        jumps = first + step * stride
        total = np.logaddexp(
            total, jumps * log_argument - special.gammaln(jumps + 1) - special.gammaln(jumps * shape)
        )
    return np.asarray(total + np.log(stride) - rate * (1 + shape))


def _evaluate_tilted_stable(cv2: Floats, power: float) -> Floats:
    """Powers above 2 tilt the positive stable density with Laplace transform exp(-scale * s^index)."""
    index = (power - 2) / (power - 1)
    scale = ((power - 1) * cv2) ** (index - 1) / index
    # Where the series converges quickly, the integrand is too narrow for quadrature.
    uses_series = scale < 0.5
    result = np.empty_like(cv2)
    orders = np.arange(1, 61)
    coefficients = (
        special.gamma(1 + index * orders) / special.gamma(1 + orders) * np.sin(np.pi * index * orders)
    )
    series = np.polynomial.polynomial.polyval(-scale[uses_series], coefficients) * scale[uses_series] / np.pi
    result[uses_series] = np.log(series) + 1 / (cv2[uses_series] * (power - 1) * (power - 2))
    if not uses_series.all():
        result[~uses_series] = _integrate_tilted_stable(cv2[~uses_series], power)
    return result


def _integrate_tilted_stable(cv2: Floats, power: float) -> Floats:
    """Zolotarev's integral."""
    from scipy.integrate import quad_vec

    index = (power - 2) / (power - 1)
    peak = 1 / (cv2 * (power - 1) * (power - 2))

    def integrand(angle: float) -> Floats:
        sines = np.sin(np.array([index, 1 - index, 1]) * angle) / [index, 1 - index, 1]
        log_ratio = min(np.log(sines) @ [index, 1 - index, -1] / (1 - index), 600)
        return np.asarray(np.exp(log_ratio - peak * np.expm1(log_ratio)) * np.sqrt(peak))

    # Near power 2, rounding error exceeds epsrel, so only `limit` ends the subdivision.
    integral = quad_vec(
        integrand, 0, np.pi, epsrel=1e-10, norm="max", limit=200, points=np.pi * 0.5 ** np.arange(1, 10)
    )[0]
    return np.asarray(np.log(integral * np.sqrt(peak) * (power - 2) / np.pi))
