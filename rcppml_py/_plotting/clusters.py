"""Plots of cluster trees and consensus matrices."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rcppml_py._api.models.consensus import Consensus
from rcppml_py._clustering.results import ClusterTree
from rcppml_py._plotting.drawing import (
    add_side_legend,
    escape_mathtext,
    factorize_groups,
    get_group_colors,
    get_or_create_axes,
)
from rcppml_py._utils.validation import check_flag

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_LABELS = 40
_MAX_PIXELS = 1500


def plot_cluster_tree(
    tree: ClusterTree, group_by: Any = None, *, labels: Any = None, ax: "Axes | None" = None
) -> "Axes":
    """Plot the splits of `dclust`, each with its `dist`, and a bar for the size of each leaf.

    Args:
        tree: The result of `dclust`.
        group_by: A label for each sample, by which the bars are stacked.
        labels: R's name for `group_by`.
        ax: The axes to draw on.
    """
    if not isinstance(tree, ClusterTree):
        raise TypeError(f"tree must be the result of dclust, not {type(tree).__name__}")
    if labels is not None and group_by is not None:
        raise TypeError("labels is an alias of group_by; pass only one of them")
    group_by = labels if group_by is None else group_by
    codes, groups = factorize_groups(group_by, tree.labels.index, "samples", tree.has_default_index)
    counts = np.array([np.bincount(codes[leaf.samples], minlength=len(groups)) for leaf in tree])
    ax, ids = get_or_create_axes(ax), [leaf.id for leaf in tree]
    has_labels = len(tree) <= _MAX_LABELS
    # The tree is drawn to the left of the bars, in their units, with the width of the longest bar.
    max_size = max(leaf.size for leaf in tree)
    _draw_splits(tree, max_size, has_labels, ax)
    starts, bars = np.zeros(len(tree)), []
    for group, sizes, color in zip(groups, counts.T, get_group_colors(len(groups)), strict=True):
        bars.append(ax.barh(np.arange(len(tree)), sizes, left=starts, color=color, label=str(group)))
        starts = starts + sizes
    if group_by is not None:
        add_side_legend(ax, bars)
    ax.set_xticks([tick for tick in ax.get_xticks() if 0 <= tick <= max_size])
    ax.set_yticks(range(len(ids)) if has_labels else [], ids if has_labels else [])
    ax.set(xlabel="Samples", ylabel="Cluster", ylim=(len(tree) - 0.4, -0.6))
    ax.set_xlim(-1.05 * max_size if tree.splits else 0, 1.05 * max_size)
    return ax


def _draw_splits(tree: ClusterTree, width: float, has_labels: bool, ax: "Axes") -> None:
    from matplotlib.collections import LineCollection

    depth = max(len(leaf.id) for leaf in tree)
    coordinates, branches = {leaf.id: (0.0, float(row)) for row, leaf in enumerate(tree)}, []
    for node in sorted(tree.splits, key=len, reverse=True):
        left, right = coordinates[node + "0"], coordinates[node + "1"]
        x, _ = coordinates[node] = width * (len(node) / depth - 1), (left[1] + right[1]) / 2
        branches.append([left, (x, left[1]), (x, right[1]), right])
        if has_labels:
            text = f"{tree.splits[node]:.2f}"
            style: dict[str, Any] = {"textcoords": "offset points", "va": "center", "size": "x-small"}
            ax.annotate(text, coordinates[node], (2, 0), **style)
    ax.add_collection(LineCollection(branches, colors="0.4", linewidths=1))


def plot_consensus(
    result: Consensus, *, cluster_rows: bool = True, show_clusters: bool = True, ax: "Axes | None" = None
) -> "Axes":
    """Plot the consensus matrix in dendrogram order, with each cluster outlined.

    Args:
        result: The result of `consensus_nmf`. Above 1,500 rows, evenly spaced rows are shown.
        cluster_rows: False retains the order of the data, in the rows and the columns.
        show_clusters: Outline and label the clusters. With ``cluster_rows=False`` they are not contiguous,
            so a colored strip below the matrix shows them instead.
        ax: The axes to draw on.
    """
    if not isinstance(result, Consensus):
        raise TypeError(f"result must be the result of consensus_nmf, not {type(result).__name__}")
    cluster_rows = check_flag("cluster_rows", cluster_rows)
    show_clusters = check_flag("show_clusters", show_clusters)
    order = result.hclust.order if cluster_rows else np.arange(len(result.clusters))
    ax = get_or_create_axes(ax)
    count, sampled = len(order), order[:: -(-len(order) // _MAX_PIXELS)]
    values = np.asarray(result.consensus)[np.ix_(sampled, sampled)]
    image = ax.imshow(values, cmap="Blues", vmin=0, vmax=1, extent=(0, count, count, 0))
    ax.figure.colorbar(image, ax=ax, label="Consensus")
    clusters = np.asarray(result.clusters)[order]
    ax.set_xticks([])
    if show_clusters:
        (_draw_cluster_outlines if cluster_rows else _draw_cluster_strip)(clusters, ax)
    if isinstance(result.clusters, pd.Series) and count <= _MAX_LABELS:
        names = map(escape_mathtext, result.clusters.index[order])
        ax.set_yticks(np.arange(count) + 0.5, names, size="x-small")
    else:
        ax.set_yticks([])
    title = f"k = {result.k}, cophenetic correlation {result.cophenetic:.3f}"
    ax.set(title=title, xlim=(0, count), ylim=(count, 0))
    return ax


def _draw_cluster_outlines(clusters: NDArray[Any], ax: "Axes") -> None:
    labels, starts, sizes = np.unique(clusters, return_index=True, return_counts=True)
    ax.bar(starts, sizes, sizes, starts, align="edge", fill=False, edgecolor="C1")
    ax.set_xticks(starts + sizes / 2, map(str, labels))
    ax.set_xlabel("Cluster")


def _draw_cluster_strip(clusters: NDArray[Any], ax: "Axes") -> None:
    from matplotlib.colors import to_rgba_array
    from matplotlib.patches import Patch

    labels, codes = np.unique(clusters, return_inverse=True)
    colors = to_rgba_array(get_group_colors(len(labels)))
    strip = ax.inset_axes((0, -0.05, 1, 0.04), xticks=[], yticks=[])
    strip.imshow(colors[codes][None], aspect="auto", interpolation="nearest")
    handles = [Patch(color=color, label=str(label)) for label, color in zip(labels, colors, strict=True)]
    style: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.05), "frameon": False}
    ax.legend(handles=handles, title="Cluster", ncols=min(len(labels), 6), fontsize="small", **style)
