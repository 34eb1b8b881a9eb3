"""Divides counts by their cells' depths."""

from typing import Any

from rcppml_py import _core
from rcppml_py._data.dataset import Dataset
from rcppml_py._utils.types import Floats


def divide_by_depth(counts: Dataset, depth: Floats) -> Any:
    """A dense or CSC array that shares no memory with `counts`."""
    panel = counts.storage.to_memory(counts.stats.stored, counts.threads)
    if not panel.is_sparse:
        return panel.matrix / depth
    values, indices = _core.depth.divide_columns(panel.view, depth, counts.threads)
    return type(panel.matrix)((values, indices, panel.matrix.indptr.copy()), panel.shape).tocsc()
