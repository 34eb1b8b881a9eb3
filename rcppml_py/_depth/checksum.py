"""A checksum of a count matrix that is independent of its storage, dtype and partitioning."""

import hashlib
from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.storage.base import Panel
from rcppml_py._utils.types import Floats


def compute_totals_and_checksum(counts: Dataset) -> tuple[Floats, str]:
    """Each column's total, and the SHA-256 of its weighted sum modulo 2^64, which is exact in any order.

    Saved models store the checksum, so changing the weights or the hash needs a new format version.
    """
    # Unlike NumPy's random streams, SHAKE's output is the same in every release.
    weights = np.frombuffer(hashlib.shake_128(b"rcppml_py").digest(8 * counts.shape[0]), dtype="<u8")

    def sum_panel(panel: Panel) -> tuple[slice, Any]:
        sums = _core.depth.sum_columns(panel.view, weights[panel.get_slice(ROWS)], panel.threads)
        return panel.get_slice(COLUMNS), sums

    totals, weighted_sums = np.zeros(counts.shape[1]), np.zeros(counts.shape[1], "<u8")
    for cells, (panel_totals, panel_weighted_sums) in counts.map(sum_panel):
        totals[cells] += panel_totals
        weighted_sums[cells] += panel_weighted_sums
    return totals, hashlib.sha256(weighted_sums.tobytes()).hexdigest()
