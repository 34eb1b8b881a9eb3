"""Plots of the observed variance and zeros against a model's. Neither materializes the fitted matrix."""

from typing import TYPE_CHECKING, Literal

import numpy as np

from rcppml_py import _core
from rcppml_py._api.labelled_arguments import parse_paired_mask
from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._arrays.pairing import LabelPairing
from rcppml_py._core import COLUMNS, DROPOUT_AXES, ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._diagnostics.context import DiagnosticContext
from rcppml_py._diagnostics.variance import MeanBins
from rcppml_py._fitting.losses import COUNT_LOSSES, ScaledLoss
from rcppml_py._nmf.scoring import MEAN_FLOOR, build_core_count_model, open_model_data
from rcppml_py._plotting.drawing import get_or_create_axes
from rcppml_py._utils.types import Floats, MaskLike, MatrixLike
from rcppml_py._utils.validation import check_choice

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_VARIANCE_POWERS = {"mse: constant": 0, "gp: ∝ μ": 1, "gamma: ∝ μ²": 2, "inverse_gaussian: ∝ μ³": 3}


def plot_mean_variance(
    data: MatrixLike, model: NMFModel, *, mask: MaskLike = None, ax: "Axes | None" = None
) -> "Axes":
    """Plot the mean squared residual in bins of the fitted mean, with each family's best-fitting variance.

    Args:
        data: The model's data.
        model: A fit under any loss.
        mask: The entries to mask, as for `nmf`.
        ax: The axes to draw on.
    """
    context = DiagnosticContext.from_model(_open_masked_dataset(data, model, mask), model)
    bins = MeanBins(context, COLUMNS)
    mean, variance = bins.mean * context.data_scale, bins.variance * context.data_scale**2
    if len(mean) < 2:
        raise ValueError(f"the fitted means form {len(mean)} bins, but the plot requires at least 2")
    ax = get_or_create_axes(ax)
    ax.scatter(mean, variance, color="black", s=16, zorder=3, label="observed")
    for label, power in _VARIANCE_POWERS.items():
        scale = np.exp(np.average(np.log(variance) - power * np.log(mean), weights=bins.weights))
        ax.plot(mean, scale * mean**power, linewidth=1.2, label=label)
    if context.data.is_counts:
        size = _fit_nb_size(mean, variance, bins.weights)
        ax.plot(mean, mean + mean**2 / size, linewidth=1.2, label=f"nb: μ + μ²/{size:.3g}")
        ax.plot(mean, mean, color="grey", linestyle=":", label="Poisson: μ")
    ax.set(xscale="log", yscale="log", ylim=(variance.min() / 4, variance.max() * 4))
    ax.set(xlabel="Fitted mean μ", ylabel="Variance")
    ax.legend(fontsize="small", frameon=False, loc="upper left")
    return ax


def plot_zeros(
    data: MatrixLike,
    model: NMFModel,
    by: Literal["row", "col"] = "row",
    *,
    mask: MaskLike = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot the observed against the expected fraction of zeros in each row or column.

    Points above the diagonal have excess zeros.

    Args:
        data: The model's data, as integer counts.
        model: A gp or nb model uses its fitted dispersion and dropout; any other is treated as Poisson.
        by: A point for each "row" or each "col".
        mask: The entries to mask, as for `nmf`.
        ax: The axes to draw on.
    """
    axis = DROPOUT_AXES[check_choice("by", by, ("row", "col"))]
    dataset = _open_masked_dataset(data, model, mask)
    if not dataset.is_counts or dataset.zeros == _core.ObservedZeros.none:
        raise ValueError("the expected fraction of zeros requires data of integer counts with unmasked zeros")
    context, misc = DiagnosticContext.from_model(dataset, model), model.misc
    has_dispersion = misc.loss_type in COUNT_LOSSES and misc.theta is not None
    loss = misc.loss_type if has_dispersion else "nb"
    scaled_loss = ScaledLoss.from_likelihood(loss, dataset, is_poisson=False)
    if has_dispersion:
        counts_model = build_core_count_model(model, scaled_loss)
    else:
        counts_model = context.build_mean_model()
        counts_model.dispersion = _core.AxisParameter(ROWS, np.full(model.dim[0], 1e-8))
    entries, nonzeros = context.compute_moments(axis)[:2]
    objective = context.build_objective(scaled_loss.family, 1, floor=MEAN_FLOOR)
    expected = _core.diagnostics.sum_zero_probabilities(objective, axis, counts_model)[:, 0]
    is_observed, ax = entries > 0, get_or_create_axes(ax)
    counts = entries[is_observed]
    x, y = expected[is_observed] / counts, 1 - nonzeros[is_observed] / counts
    ax.scatter(x, y, s=8, alpha=0.5, linewidths=0)
    zero_fraction = 1 - nonzeros.sum() / entries.sum()
    ax.axline((zero_fraction, zero_fraction), slope=1, color="black", linewidth=1, linestyle="--")
    family = misc.loss_type + " with dropout" * ("pi_row" in misc or "pi_col" in misc)
    ax.set(xlabel=f"Expected fraction of zeros ({family if has_dispersion else 'Poisson'})")
    ax.set(ylabel=f"Observed fraction of zeros, by {'row' if by == 'row' else 'column'}")
    return ax


def _open_masked_dataset(data: MatrixLike, model: NMFModel, mask: MaskLike) -> Dataset:
    dataset = open_model_data(model, data, None)
    return dataset.apply_mask(parse_paired_mask(mask, dataset, LabelPairing()))


def _fit_nb_size(mean: Floats, variance: Floats, weights: Floats) -> float:
    sizes = np.geomspace(1e-2, 1e6, 801)
    errors = np.log((mean + mean**2 / sizes[:, None]) / variance) ** 2 @ weights
    return float(sizes[errors.argmin()])
