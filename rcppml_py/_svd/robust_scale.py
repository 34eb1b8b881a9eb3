"""The robust scale of the residuals, from histogram counts that can be summed over partitions."""

import numpy as np

from rcppml_py import _core
from rcppml_py._svd.operators import StandardizedOperator
from rcppml_py._svd.triplets import Triplets

_NORMAL_QUARTILE = 0.6745
_MIN_RELATIVE_SCALE = 1e-8  # so that an exact fit does not weight its rounding errors


def estimate_residual_scale(x: StandardizedOperator, *terms: Triplets) -> float:
    """The median absolute residual, scaled to a standard deviation.

    Only non-zero entries are used: on sparse data the zeros would drive the scale, and so the fit, to 0.
    """
    zero_term = x.build_row_constant(np.zeros(x.shape[0]))  # the kernels require at least one factor
    model, threshold_count = x.build_core_model(*terms, zero_term), _core.svd.THRESHOLDS
    rms = np.sqrt(x.rows.total_squares / x.count) or 1.0
    low, high = _MIN_RELATIVE_SCALE * rms, 1e4 * rms
    for _ in range(2):
        ratio = (high / low) ** (1 / (threshold_count - 1))
        *cumulative, total = _core.svd.count_residuals(x.objective, model, low, ratio).sum(axis=0)
        index = int(np.clip(np.searchsorted(cumulative, total / 2), 1, threshold_count - 1))
        low, high = low * ratio ** (index - 1), low * ratio**index
    bin_count = max(cumulative[index] - cumulative[index - 1], 1)
    fraction = np.clip((total / 2 - cumulative[index - 1]) / bin_count, 0, 1)
    return float(low + fraction * (high - low)) / _NORMAL_QUARTILE
