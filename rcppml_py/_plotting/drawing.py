"""Helpers common to all plots. matplotlib is imported on first use."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rcppml_py._arrays.labels import get_axis_labels, has_labels, match_labels
from rcppml_py._utils.optional import import_optional

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def get_or_create_axes(ax: "Axes | None") -> "Axes":
    if ax is not None:
        return ax
    new_axes: Axes = import_optional("matplotlib.pyplot", "plot").subplots(layout="constrained")[1]
    return new_axes


def escape_mathtext(name: object) -> str:
    """Escape dollar signs, so that matplotlib does not parse `name` as mathtext."""
    return str(name).replace("$", r"\$")


def factorize_groups(
    group_by: Any, names: "pd.Index[Any]", item_type: str, has_default_index: bool = False
) -> tuple[Any, Any]:
    """Return the group code of each point and the label of each code. Missing labels form one group."""
    labels = pd.Series(np.zeros(len(names)) if group_by is None else group_by)
    is_labelled = isinstance(group_by, pd.Series | dict)
    reference = get_axis_labels(names.to_series())
    # A model of an array gives its points a default index too.
    if is_labelled and (has_labels(reference) or has_default_index):
        order = match_labels("group_by", get_axis_labels(labels), "the model", reference)
        labels = labels if order is None else labels.iloc[order]
    if len(labels) != len(names):
        raise ValueError(f"group_by has {len(labels)} labels, for {len(names)} {item_type}")
    return pd.factorize(labels, sort=True, use_na_sentinel=False)


def get_group_colors(count: int) -> list[Any]:
    """Return `count` colors from the color cycle, or from a colormap if the cycle is too short."""
    from matplotlib import colormaps, rcParams

    if count <= len(rcParams["axes.prop_cycle"]):
        return [f"C{number}" for number in range(count)]
    return [colormaps["tab20" if count <= 20 else "turbo"].resampled(max(count, 20))(n) for n in range(count)]


def add_side_legend(ax: "Axes", handles: Iterable[Any], **style: Any) -> None:
    """Add a legend right of the axes. Labels are set last, since `legend` omits those starting with "_"."""
    handles = list(handles)
    style |= {"fontsize": "small", "frameon": False, "loc": "upper left", "bbox_to_anchor": (1, 1)}
    legend = ax.legend(handles, [""] * len(handles), **style)
    for text, handle in zip(legend.get_texts(), handles, strict=True):
        text.set_text(escape_mathtext(handle.get_label()))
