"""Plots of gene programs: their usage, their stability, and their similarity to a reference."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.program_results import FactorComparison, Usage
from rcppml_py._nmf.scoring import require_model
from rcppml_py._plotting.drawing import (
    add_side_legend,
    escape_mathtext,
    factorize_groups,
    get_group_colors,
    get_or_create_axes,
)
from rcppml_py._programs.consensus import MIN_SUPPORT
from rcppml_py._programs.usage import get_sample_labels, get_usage_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_BAR_COUNT = 4000  # more than an axis has pixels
_GAP_FRACTION = 0.01  # between groups, relative to the sample count
_MAX_ANNOTATED_CELLS = 150


def plot_structure(
    model: NMFModel | Usage | pd.DataFrame, group_by: Any = None, *, ax: "Axes | None" = None
) -> "Axes":
    """Plot each sample's usages as a stacked bar, ordered by group, leading factor and its usage.

    Above 4,000 samples, each bar is the mean of adjacent samples.

    Args:
        model: A model, the result of `estimate_usage`, or a samples x factors table of usages.
        group_by: A label for each sample. A Series is matched with the samples by name.
        ax: The axes to draw on.
    """
    table = get_usage_table(model)
    codes, groups = factorize_groups(group_by, table.index, "samples", get_sample_labels(model) is not None)
    usage = table.to_numpy()
    order = np.lexsort([-usage.max(axis=1), usage.argmax(axis=1), codes])
    gap = len(usage) * min(_GAP_FRACTION, 0.2 / len(groups))
    ax, colors = get_or_create_axes(ax), get_group_colors(usage.shape[1])
    start, ticks, widths = 0.0, [], np.bincount(codes)
    for members in np.split(order, np.cumsum(widths)[:-1]):
        edges = np.append(np.arange(0, len(members), -(-len(usage) // _MAX_BAR_COUNT)), len(members))
        means = np.add.reduceat(usage[members], edges[:-1]) / np.diff(edges)[:, None]
        handles = ax.stackplot(
            start + edges,
            np.vstack([means, means[-1]]).T,
            labels=map(str, table.columns),
            colors=colors,
            step="post",
            linewidth=0,
            antialiased=False,
        )
        ticks.append(start + len(members) / 2)
        start += len(members) + gap
    labels = [escape_mathtext(group) for group in groups]
    is_crowded = any(len(label) > 90 * width / start for label, width in zip(labels, widths, strict=True))
    if group_by is None:
        ax.set(xticks=[], xlabel="Samples")
    else:
        ax.set_xticks(ticks, labels, rotation=90 if is_crowded else 0)
    ax.set(xlim=(0, start - gap), ylim=(0, 1), ylabel="Usage")
    add_side_legend(ax, handles[::-1], ncols=-(-len(handles) // 15))
    return ax


def plot_support(model: NMFModel, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the minimum and the mean support of the programs against the rank.

    Args:
        model: The result of `find_programs` with several ranks.
        ax: The axes to draw on.
    """
    require_model(model)
    search = model.misc.rank_search
    if search is None or search.min_support is None:
        raise TypeError("the model must come from find_programs with several ranks")
    ax = get_or_create_axes(ax)
    for label, field in (("minimum", "min_support"), ("mean", "mean_support")):
        ax.plot(search[field].index, search[field].to_numpy(), marker="o", label=label)
    ax.axhline(MIN_SUPPORT, color="grey", linestyle="--", linewidth=1, label="threshold")
    ax.axvline(search.k_optimal, color="grey", linestyle=":", label=f"selected: k = {search.k_optimal}")
    ax.set(xlabel="Rank k", ylabel="Support", ylim=(-0.03, 1.03))
    ax.locator_params(axis="x", integer=True)
    ax.legend(frameon=False)
    return ax


def plot_comparison(comparison: FactorComparison, *, ax: "Axes | None" = None) -> "Axes":
    """Plot a heat map of the similarities. The matches are outlined, and ordered along the diagonal.

    Args:
        comparison: The result of `compare_factors`.
        ax: The axes to draw on.
    """
    if not isinstance(comparison, FactorComparison):
        raise TypeError(f"comparison must come from compare_factors, not be a {type(comparison).__name__}")
    ax, matches = get_or_create_axes(ax), comparison.matches["reference"]
    from matplotlib.patches import Rectangle

    matched, columns = matches.dropna().tolist(), comparison.similarity.columns
    table = comparison.similarity[matched + columns.difference(matched, sort=False).tolist()]
    values = table.to_numpy()
    is_signed = comparison.method != "cosine" or values.min() < 0
    image = ax.imshow(values, "RdBu_r" if is_signed else "Blues", vmin=-int(is_signed), vmax=1, aspect="auto")
    for column, row in enumerate(np.flatnonzero(matches.notna())):
        ax.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, linewidth=1.5, clip_on=False))
    if values.size <= _MAX_ANNOTATED_CELLS:
        for (row, column), value in np.ndenumerate(values):
            color = "white" if abs(value) > 0.6 else "black"
            ax.text(column, row, f"{value:.2f}", color=color, ha="center", va="center", fontsize="small")
    size = "x-small" if len(columns) > 30 else None
    ax.set_xticks(range(len(columns)), map(escape_mathtext, table.columns), rotation=90, fontsize=size)
    ax.set_yticks(range(len(table)), map(escape_mathtext, table.index))
    ax.set(xlabel="Reference", ylabel="Model")
    titles = {"cosine": "Cosine", "cor": "Correlation", "residual": "Cosine of residuals"}
    ax.figure.colorbar(image, ax=ax, label=titles[comparison.method])
    return ax
