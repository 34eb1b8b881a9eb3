"""Plots of a depth model: the fit of one gene, and the parameters of all genes."""

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from rcppml_py._api.models.depth import DepthModel
from rcppml_py._arrays.labels import get_axis_labels, require_same_order
from rcppml_py._arrays.selection import resolve_indices
from rcppml_py._depth.cells import Cells
from rcppml_py._plotting.drawing import add_side_legend, escape_mathtext, get_group_colors, get_or_create_axes
from rcppml_py._utils.types import MatrixLike
from rcppml_py._utils.validation import check_choice, check_fraction

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CURVE_POINTS = 200
_SLOPE_TICKS = -1000, -100, -20, -10, -5, -2, -1, 0, 1, 2, 3, 5, 10, 20, 100, 1000


def plot_depth_gene(
    model: DepthModel,
    counts: MatrixLike,
    gene: str | int,
    *,
    groups: ArrayLike | None = None,
    level: float = 0.95,
    depth: ArrayLike | None = None,
    covariates: MatrixLike = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot a gene's counts against depth, with the fitted mean and the prediction interval at `level`.

    `groups` is a label for each cell, used for its color. A model with covariates has a curve and an interval
    per group, at the group's mean covariates. `depth` and `covariates` are as in `DepthModel.residuals`.
    """
    level = check_fraction("level", level)
    cells = model._resolve_cells(counts, depth, covariates, None)
    gene_index = resolve_indices("gene", gene, len(model.beta0), model._labels)
    if len(gene_index) != 1:
        raise ValueError(f"gene must select one gene, but {gene!r} selects {len(gene_index)}")
    group_indices = _get_group_indices(groups, cells)
    index = gene_index[0]
    y = cells.get_dense_counts(slice(index, index + 1))[0]
    ax = get_or_create_axes(ax)
    has_group_curves = model.coefficients is not None and groups is not None
    handles: list[Any] = []
    for (label, indices), color in zip(
        group_indices.items(), get_group_colors(len(group_indices)), strict=True
    ):
        x = cells.depth[indices]
        handles.append(ax.scatter(x, y[indices], s=9, color=color, alpha=0.6, linewidths=0, label=label))
        if has_group_curves:
            _draw_fit(ax, model, gene_index, cells, indices, level, color)
    if not has_group_curves:
        _draw_fit(ax, model, gene_index, cells, np.arange(len(y)), level, "black")
        ax.lines[-1].set_label("fitted mean")
        ax.collections[-1].set_label(f"{100 * level:g}% of counts")
        handles += ax.lines[-1], ax.collections[-1]
    name = escape_mathtext(f"Gene {index}" if model.genes is None else model.genes[index])
    ax.set_title(f"{name}: slope {model.beta1[index]:.2f}, dispersion {model.alpha[index]:.3g}")
    ax.set(xscale="log", xlabel="Relative depth", ylabel="Count")
    ax.set_yscale("symlog", linthresh=1, linscale=0.4)
    ax.set_ylim(-0.2, 2 * y.max() + 2)
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter(lambda x, _: f"{x:g}" if f"{x:e}"[0] in "25" else "")
    add_side_legend(ax, handles)
    return ax


def plot_depth_parameters(
    model: DepthModel, parameter: Literal["beta1", "alpha"] = "beta1", *, ax: "Axes | None" = None
) -> "Axes":
    """Plot each gene's slope or dispersion against its mean count. Genes without a finite fit are omitted."""
    check_choice("parameter", parameter, ("beta1", "alpha"))
    table = model.table
    mean = table["mean_count"].to_numpy() if "mean_count" in table else np.exp(model.beta0)
    status = table["status"].to_numpy() if "status" in table else np.full(len(table), "ok")
    values = model[parameter]
    ax = get_or_create_axes(ax)
    for status_name, label, color in ("unstable_slope", "unstable slope", "C1"), ("ok", "stable fit", "C0"):
        if (mask := status == status_name).any():
            ax.scatter(mean[mask], values[mask], s=5, color=color, alpha=0.4, linewidths=0, label=label)
    if parameter == "beta1":
        ax.axhline(1, color="black", linewidth=1, linestyle="--", label="proportional to depth")
        ax.set_yscale("asinh", linear_width=3)
        lower, upper = ax.get_ylim()
        ticks = [tick for tick in _SLOPE_TICKS if lower <= tick <= upper]
        ax.set_yticks(ticks if len(ticks) > 3 else np.unique(np.linspace(lower, upper, 7)[1:-1].round(2)))
        ax.set_yticks([], minor=True)
        ax.yaxis.set_major_formatter("{x:g}")
    else:
        ax.set_yscale("symlog", linthresh=0.01, linscale=0.5)
        ax.set_ylim(bottom=-0.002)
    ax.set(xscale="log", xlabel="Mean count", ylabel="Slope β₁" if parameter == "beta1" else "Dispersion α")
    ax.legend(fontsize="small", frameon=False, markerscale=3)
    return ax


def _get_group_indices(groups: Any, cells: Cells) -> dict[str, NDArray[np.intp]]:
    count = len(cells.depth)
    if groups is None:
        return {"cells": np.arange(count)}
    if np.shape(groups) != (count,):
        raise ValueError(f"groups must have a label for each of {count} cells, not shape {np.shape(groups)}")
    require_same_order("groups", get_axis_labels(groups), cells.labels)
    codes, labels = pd.factorize(pd.Series(groups), sort=True, use_na_sentinel=False)
    return {str(label): np.flatnonzero(codes == code) for code, label in enumerate(labels)}


def _draw_fit(
    ax: "Axes",
    model: DepthModel,
    gene: NDArray[np.intp],
    cells: Cells,
    indices: NDArray[np.intp],
    level: float,
    color: str,
) -> None:
    from scipy import stats

    depth = np.geomspace(cells.depth[indices].min(), cells.depth[indices].max(), _CURVE_POINTS)
    mean_covariates = cells.covariates[indices].sum(axis=0) / len(indices)
    block = model._build_block(
        Cells(depth, sparse.csr_array(np.tile(mean_covariates, (_CURVE_POINTS, 1)))), gene
    )
    mean, alpha = np.minimum(block.mean()[0], 1e9), block.alpha[0]
    distribution = stats.nbinom(1 / alpha, 1 / (1 + alpha * mean)) if alpha > 1e-8 else stats.poisson(mean)
    lower, upper = distribution.interval(level)
    ax.fill_between(depth, lower, upper, color=color, alpha=0.1, linewidth=0, zorder=0)
    ax.plot(depth, mean, color=color, linewidth=1.5)
