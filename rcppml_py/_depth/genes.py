"""Fits each gene to a design and assigns its status."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcppml_py import _core
from rcppml_py._core import ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.storage.base import Panel
from rcppml_py._depth.design import Design
from rcppml_py._utils.types import Floats

_MIN_NONZERO_COUNT = 5  # minimum for a stable slope
# Limits on the standard error of the change in log mean over one standard deviation of log depth.
_MAX_STABLE_ERROR, _MAX_FINITE_ERROR = 1.0, 1e3


def fit_genes(counts: Dataset, design: Design, alpha: Floats | None) -> dict[str, NDArray[Any]]:
    """Returns arrays with one row per gene. Genes are fitted independently."""

    def fit_panel(panel: Panel) -> dict[str, NDArray[Any]]:
        return _core.depth.fit(
            panel.view, design, None if alpha is None else alpha[panel.get_slice(ROWS)], panel.threads
        )

    panels = list(counts.map(fit_panel, ROWS))
    fits = {name: np.concatenate([panel[name] for panel in panels]) for name in panels[0]}
    error = fits["standard_errors"][:, -1] * design.cell_values[:, -1].std()
    has_few_nonzeros = (fits["nonzeros"] < _MIN_NONZERO_COUNT) & (not design.is_offset)
    status_masks = {
        "all_zero": fits["nonzeros"] == 0,
        "infinite_slope": error > _MAX_FINITE_ERROR,
        "not_converged": ~fits["converged"],
        "unstable_slope": has_few_nonzeros | (error > _MAX_STABLE_ERROR),
    }
    fits["status"] = np.select(list(status_masks.values()), list(status_masks), "ok")
    fits["converged"] &= ~status_masks["infinite_slope"]
    fits["standard_errors"][status_masks["infinite_slope"], -1] = np.inf
    return fits
