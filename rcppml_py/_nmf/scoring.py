"""Helpers shared by the functions that score a model on data."""

import numpy as np

from rcppml_py import _core
from rcppml_py._arrays.labels import require_same_order
from rcppml_py._core import COLUMNS, ROWS, get_dispersion_axis
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._fitting.losses import ScaledLoss, convert_theta_to_dispersion, get_variance_power
from rcppml_py._nmf.result import NMFResult
from rcppml_py._utils.options import resolve_thread_count
from rcppml_py._utils.types import MatrixLike, Streaming

MEAN_FLOOR = 1e-10  # keeps the score of a positive entry finite where its mean is 0


def require_model(model: object) -> None:
    if not isinstance(model, NMFResult):
        raise TypeError(f"the model must come from nmf(), not be a {type(model).__name__}")


def open_model_data(
    model: NMFResult,
    data: MatrixLike,
    threads: int | None,
    streaming: Streaming = "auto",
    panel_cols: int = 0,
) -> Dataset:
    require_model(model)
    dataset = Dataset.from_matrix(data, resolve_thread_count(threads), "data", streaming, panel_cols)
    if dataset.shape != model.dim[:2]:
        raise ValueError(f"the data has shape {dataset.shape}, but the model is of shape {model.dim[:2]}")
    for model_labels, data_labels in zip(model._labels, dataset.labels, strict=True):
        require_same_order("the model", model_labels, data_labels)
    return dataset.apply_mask(Mask(zeros=bool(model.misc.mask_zeros)))


def get_model_power(model: NMFResult) -> float:
    return get_variance_power(model.misc.loss_type, model.misc.tweedie_power or 1.5)


def build_core_model(model: NMFResult, loss: ScaledLoss) -> _core.Model:
    """The model's mean, divided by `loss.data_scale`."""
    arrays = (model.w, model.d, model.h)
    if not all(np.isfinite(array).all() for array in arrays):
        raise ValueError("the model contains NaN or Inf")
    if loss.power > 0 and min(array.min() for array in arrays) < 0:
        raise ValueError("the model has negative values, so only squared error can score it")
    return _core.Model(model.w, model.d / loss.data_scale, model.h.T)


def compute_observed_mean(objective: _core.Objective) -> tuple[int, float]:
    """The number of entries, and their mean."""
    count, _, total, _ = objective.get_moments(COLUMNS).sum(axis=0)
    return int(count), total / max(count, 1)


def add_background_mean(model: _core.Model, background: float, fraction: float = 0.01) -> _core.Model:
    """The model with `fraction` of its mean replaced by `background`, so no count has probability 0."""
    return model.add_background_mean(background, fraction)


def build_core_count_model(model: NMFResult, loss: ScaledLoss) -> _core.Model:
    """A gp or nb model with its dispersion and dropout."""
    core_model, misc = build_core_model(model, loss), model.misc
    if loss.has_dispersion:
        dispersion = convert_theta_to_dispersion(misc.loss_type, np.asarray(misc.theta, dtype=np.float64))
        core_model.dispersion = _core.AxisParameter(get_dispersion_axis(misc.dispersion_mode), dispersion)
    core_model.dropout = build_core_dropout(model)
    return core_model


def build_core_dropout(model: NMFResult) -> _core.AxisParameter:
    axis, dropout = (ROWS, model.misc.pi_row) if model.misc.pi_col is None else (COLUMNS, model.misc.pi_col)
    return _core.AxisParameter(axis, np.asarray(() if dropout is None else dropout, dtype=np.float64))
