"""A negative `target_lambda`: the part of the data that the target's rows explain is subtracted."""

import numpy as np

from rcppml_py import _core
from rcppml_py._core import ROWS
from rcppml_py._fitting.penalties import FactorPenalties
from rcppml_py._utils.blas import limit_blas_threads
from rcppml_py._utils.types import Floats

_RANK_TOLERANCE = 1e-6


def compute_batch_basis(target: Floats) -> Floats:
    """Q: an orthonormal basis of the centred columns of `target`, which has a row for each sample."""
    with limit_blas_threads():
        vectors, values, _ = np.linalg.svd(target - target.mean(axis=0), full_matrices=False)
    # The second bound is the rounding error from centring constant columns.
    return np.asarray(vectors[:, values > max(_RANK_TOLERANCE * values[0], 1e-12 * np.abs(target).sum())])


def set_batch_offset(
    options: _core.FitOptions, penalties: FactorPenalties, objective: _core.Objective
) -> None:
    """The back end then fits A - |lambda| A Q Q'."""
    if penalties.target is None or penalties.target_lambda > 0:
        return
    basis = compute_batch_basis(penalties.target)
    if basis.size:
        fraction, effects = -penalties.target_lambda, objective.multiply(ROWS, basis)
        options.offset = fraction * effects, basis
        options.offset_square_change = -fraction * (2 - fraction) * np.sum(effects**2)
