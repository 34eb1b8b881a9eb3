"""Plots of the factor matrices."""

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.summaries import summary
from rcppml_py._nmf.scoring import require_model
from rcppml_py._plotting.drawing import (
    add_side_legend,
    escape_mathtext,
    factorize_groups,
    get_group_colors,
    get_or_create_axes,
)
from rcppml_py._utils.validation import check_choice, check_integer

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_factors_by_group(
    model: NMFModel, group_by: Any, stat: Literal["mean", "sum"] = "mean", *, ax: "Axes | None" = None
) -> "Axes":
    """Plot a heat map of each factor's weight by group; each column sums to 1.

    Args:
        model: The model.
        group_by: A label for each sample or each feature, as for `summary`.
        stat: "mean" weights the groups equally, and "sum" weights their members equally.
        ax: The axes to draw on.
    """
    table, k = summary(model, pd.Series(group_by).astype("category"), stat), len(model.d)
    if table.empty:
        raise ValueError("every label in group_by is missing")
    weights = np.abs(table["stat"].to_numpy()).reshape(k, -1).T
    fractions = weights / np.maximum(weights.sum(axis=0), np.finfo(float).tiny)
    ax = get_or_create_axes(ax)
    image = ax.imshow(fractions, cmap="Blues", vmin=0, aspect="auto")
    ax.set_xticks(range(k), map(escape_mathtext, model.factor_names), rotation=90 if k > 5 else 0)
    ax.set_yticks(range(len(fractions)), map(escape_mathtext, table["group"].iloc[: len(fractions)]))
    ax.figure.colorbar(image, ax=ax, label=f"Fraction of the factor ({stat} weight)")
    return ax


def plot_top_features(
    model: NMFModel,
    factor: int | str = 0,
    n: int = 10,
    by: Literal["weight", "specificity"] = "weight",
    *,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot the weights of one factor's top-ranked features.

    Args:
        model: The model.
        factor: The index or name of the factor.
        n: The number of features.
        by: The ranking, as for `NMFModel.top_features`.
        ax: The axes to draw on.
    """
    (index,) = _resolve_factor_indices(model, [factor])
    # Without names, top_features returns row indices, which are unambiguous even for duplicate names.
    rows = NMFModel(model.w, model.d, model.h).top_features(n, by).iloc[:, index].to_numpy()
    ax = get_or_create_axes(ax)
    ax.barh(range(len(rows)), model.w[rows, index])
    names = [model.rownames[row] if model.rownames else row for row in rows]
    ax.set_yticks(range(len(rows)), map(escape_mathtext, names))
    ax.yaxis.set_inverted(True)
    ax.locator_params(axis="x", nbins=3)
    ax.set(xlabel="Weight in w", title=escape_mathtext(model.factor_names[index]))
    return ax


def biplot(
    model: NMFModel,
    factors: tuple[int | str, int | str] = (0, 1),
    matrix: Literal["w", "h"] = "w",
    group_by: Any = None,
    *,
    labels: int = 0,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot the features ("w") or samples ("h") on two factors.

    Args:
        model: The model.
        factors: Two factor indices or names.
        matrix: The factor matrix to plot.
        group_by: A label for each point, used for its color. A Series with the model's names is aligned.
        labels: The number of points to annotate, in order of decreasing distance from the origin.
        ax: The axes to draw on.
    """
    if np.shape(factors) != (2,):
        raise ValueError(f"factors must be two indices or names, not {factors!r}")
    indices, labels = _resolve_factor_indices(model, factors), check_integer("labels", labels, 0)
    frame = model.w_frame() if check_choice("matrix", matrix, ("w", "h")) == "w" else model.h_frame().T
    x, y = frame.to_numpy()[:, indices].T
    has_default_index = model.has_default_index[matrix == "h"]
    codes, groups = factorize_groups(group_by, frame.index, "points; see matrix=", has_default_index)
    ax = get_or_create_axes(ax)
    style: dict[str, Any] = {"s": 10, "alpha": 0.7, "linewidths": 0}
    handles = [
        ax.scatter(x[codes == code], y[codes == code], color=color, label=str(group), **style)
        for code, (group, color) in enumerate(zip(groups, get_group_colors(len(groups)), strict=True))
    ]
    if group_by is not None:
        add_side_legend(ax, handles, markerscale=2)
    for index in np.argsort(-np.hypot(x, y))[:labels]:
        label = escape_mathtext(frame.index[index])
        ax.annotate(label, (x[index], y[index]), (3, 3), textcoords="offset points", fontsize="small")
    ax.locator_params(nbins=5)
    xlabel, ylabel = (escape_mathtext(model.factor_names[index]) for index in indices)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    return ax


def _resolve_factor_indices(model: NMFModel, factors: Any) -> list[int]:
    require_model(model)
    names = list(model.factor_names)
    for factor in factors:
        if factor not in names and factor not in range(len(names)):
            raise ValueError(f"there is no factor {factor!r}; pass 0 to {len(names) - 1}, or one of {names}")
    return [names.index(factor) if factor in names else int(factor) for factor in factors]
