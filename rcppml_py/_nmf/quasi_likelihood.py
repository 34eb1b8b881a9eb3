"""nb on non-integer data, with the variance c mu + mu^2 / r. Divided by c, it is fitted as counts."""

import numpy as np

from rcppml_py import _core
from rcppml_py._core import AXES, COLUMNS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.storage.base import Panel
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._fitting.losses import ScaledLoss
from rcppml_py._utils.random import draw_splitmix_uniforms

_MIN_INTEGER_FRACTION = 0.9  # of the non-zeros, for data to be in units of counts
_PILOT_ITERATIONS = 30
_MIN_BIN_COUNT = 5


def estimate_count_scale(data: Dataset, rank: int, holdout: Holdout | None) -> float:
    """c, from the squared residuals of a Poisson fit."""
    from scipy.optimize import nnls

    if sum(data.map(_count_integers)) >= _MIN_INTEGER_FRACTION * data.stats.nonzeros:
        return 1.0
    training = holdout.to_core(_core.Part.train) if holdout else None
    data = data.with_training_set(training) if training else data
    loss, fit_options = ScaledLoss.from_deviance("nb", 1, data), _core.FitOptions()
    fit_options.loss = loss.build_core_loss(holdout=training)
    fit_options.loop.max_iterations, fit_options.estimates_prior = _PILOT_ITERATIONS, (True, True)
    w, ht = np.split(draw_splitmix_uniforms(1, sum(data.shape) * rank).reshape(-1, rank), data.shape[:1])
    core_data = data.load(loss.data_scale, loss.supports_single_precision(data))
    model = _core.Model(w, np.ones(rank), ht)
    _core.fit_model(core_data, model, fit_options, None)

    objective = _core.Objective(core_data, fit_options.loss)
    count, _, total, _ = objective.get_moments(COLUMNS).sum(axis=0)
    axis = AXES[data.shape[1] < data.shape[0]]
    sums = _core.diagnostics.compute_binned_sums(objective, axis, model, total / count or 1)
    counts, errors, _, means = sums[:, :-2].sum(axis=0).reshape(-1, 4).T
    retained = (counts >= _MIN_BIN_COUNT) & (errors > 0) & (np.arange(len(counts)) > 0)
    if retained.sum() < 2:
        return loss.data_scale
    counts = counts[retained]
    means, variances = means[retained] / counts, errors[retained] / counts
    variances /= max(1 - rank * sum(data.shape) / count, 0.5)
    design, expected = np.column_stack([means, means**2]), variances
    for _ in range(3):
        # Among small means the squared residuals are as rare as the non-zeros.
        weights = np.sqrt(counts * np.minimum(means**2 / expected, 1)) / expected
        coefficients = nnls(design * weights[:, None], variances * weights)[0]
        expected = design @ coefficients
    return float(loss.data_scale * max(coefficients[0], 1e-3))


def _count_integers(panel: Panel) -> int:
    return sum(int(np.count_nonzero(values % 1 == 0)) for _, _, values in panel.iter_nonzeros())
