"""Projections onto unit-norm columns, with an optional bound on their entries."""

import numpy as np

from rcppml_py._fitting.penalties import compute_factor_norms
from rcppml_py._utils.types import Floats


def normalize_columns(x: Floats) -> tuple[Floats, Floats]:
    """Returns the normalised columns and their norms. Zero columns are unchanged."""
    norms = compute_factor_norms(x, "L2")
    return x / np.where(norms > 0, norms, 1), norms


def project_to_bounded_sphere(directions: Floats, bound: float) -> Floats:
    """Returns the nearest unit-norm columns whose absolute values are at most `bound`."""
    result = directions.copy()
    for column in result.T:
        if np.abs(column).max() > bound:
            column[:] = _project_column(column, bound)
    return result


def _project_column(x: Floats, bound: float) -> Floats:
    """Clips the largest entries and scales up the others to restore unit norm."""
    squares = np.sort(x[x * x > 0] ** 2)[::-1]
    # With the first i entries clipped, the others are scaled by sqrt(remainders[i] / tails[i]).
    remainders, tails = np.maximum(1 - np.arange(len(squares)) * bound**2, 0), np.cumsum(squares[::-1])[::-1]
    for i in np.flatnonzero(squares / tails * remainders <= bound**2)[:1]:
        return np.asarray(np.clip(x * np.sqrt(remainders[i]) / np.sqrt(tails[i]), -bound, bound))
    # The non-zeros cannot reach unit norm, so the minimum number of zeros is made positive.
    result, deficit = np.sign(x) * (x * x > 0) * bound, max(1 - len(squares) * bound**2, 0)
    fill_indices = np.flatnonzero(result == 0)[: int(np.ceil(deficit / bound**2))]
    result[fill_indices] = min(np.sqrt(deficit / max(len(fill_indices), 1)), bound)
    return np.asarray(result)
