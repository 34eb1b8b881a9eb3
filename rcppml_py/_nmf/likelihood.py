"""The full log-likelihood, constants included."""

import numpy as np

from rcppml_py import _core
from rcppml_py._core import get_dispersion_axis
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.storage.base import Panel
from rcppml_py._fitting.losses import COUNT_LOSSES, ScaledLoss
from rcppml_py._nmf.evaluate import compute_mean_loss
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.scoring import build_core_count_model, build_core_model, get_model_power


def compute_log_likelihood(model: NMFResult, data: Dataset) -> float:
    if model.misc.loss_type in COUNT_LOSSES:
        return _compute_count_likelihood(model, data)
    if model.misc.loss_type != "mse":
        return _compute_power_likelihood(model, data)
    variance = compute_mean_loss(model, data, "mse", 0, None)[0]
    if variance == 0:
        return np.inf if data.count else 0.0
    return float(-data.count / 2 * (1 + np.log(2 * np.pi * variance)))


def _compute_count_likelihood(model: NMFResult, data: Dataset) -> float:
    loss = ScaledLoss.from_likelihood(model.misc.loss_type, data, is_poisson=model.misc.theta is None)
    if not data.is_counts:
        description = data.describe_first_invalid(lambda values: values % 1 != 0)
        raise ValueError(
            f"{model.misc.loss_type} has a likelihood only for integer counts, but the data has {description}"
        )
    return -loss.build_objective(data, mean_floor=0).compute_loss(build_core_count_model(model, loss))


def _compute_power_likelihood(model: NMFResult, data: Dataset) -> float:
    """The log density is -deviance / (2 phi), plus its value at a mean equal to y."""
    from rcppml_py._fitting.tweedie_density import compute_saturated_log_density

    loss = ScaledLoss.from_deviance(model.misc.loss_type, get_model_power(model), data)
    axis = get_dispersion_axis(model.misc.dispersion_mode)
    dispersion = model.misc.dispersion
    phi = np.ones(data.shape[axis.value]) if dispersion is None else np.asarray(dispersion)
    half_deviances = loss.build_objective(data, mean_floor=0).compute_sums(
        _core.Op.loss, axis, build_core_model(model, loss)
    )

    def sum_saturated_densities(panel: Panel) -> float:
        chunks = ((values, phi[indices[axis.value]]) for *indices, values in panel.iter_nonzeros())
        return sum(compute_saturated_log_density(*chunk, loss.power).sum() for chunk in chunks)

    return float(
        sum(data.map(sum_saturated_densities)) - (half_deviances[:, 0] * loss.loss_scale / phi).sum()
    )
