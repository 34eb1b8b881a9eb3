"""Converts a selection by index, name, slice or boolean mask to indices."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rcppml_py._arrays.labels import Labels, get_axis_labels, match_labels

# A name, an index, a list of either, a slice or a boolean mask. None selects all.
type IndexSelector = Any


def resolve_indices(item_type: str, selector: IndexSelector, count: int, names: Labels) -> NDArray[np.intp]:
    if selector is None or isinstance(selector, slice):
        return np.arange(count)[selector or slice(None)]
    selection = np.atleast_1d(selector)
    if selection.ndim != 1:
        raise ValueError(f"the selection of {item_type}s must be a vector, not of shape {selection.shape}")
    if selection.dtype == bool:
        order = match_labels(f"the {item_type} mask", get_axis_labels(selector), f"the {item_type}s", names)
        selection = selection if order is None else selection[order]
    if selection.dtype.kind in "biu" or not selection.size:
        try:
            return np.arange(count)[selection if selection.size else slice(0)]
        except IndexError as error:
            raise IndexError(f"invalid selection from {count} {item_type}s: {error}") from None
    indices = pd.Index(names or []).get_indexer_for(pd.Index(selection))
    if (indices < 0).any():
        unknown_name = next(name for name in selection.tolist() if name not in (names or []))
        raise KeyError(f"no {item_type} is named {unknown_name!r}")
    return indices
