"""Regression of usage on covariates, with donors as the replicates.

The covariance is cluster-robust with the bias reduction (CR2) and the degrees of freedom of Bell and
McCaffrey (2002). It has no matrix larger than the design.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py._programs.counts import divide_or_zero
from rcppml_py._utils.types import Floats

_MIN_RESIDUAL_EIGENVALUE = 1e-9
_MAX_TERM_COUNT = 200


def is_numeric(values: "pd.Series[Any]") -> bool:
    return pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)


def _encode_terms(name: str, values: "pd.Series[Any]") -> pd.DataFrame:
    """A centred numeric column, or an indicator for each level but the first."""
    if is_numeric(values) and not np.isfinite(values.to_numpy(float)).all():
        raise ValueError(f"{name} contains Inf")
    if values.nunique() < 2:
        raise ValueError(f"{name} has only one value, {values.iloc[0]!r}")
    if is_numeric(values):
        return pd.DataFrame({"slope": values - values.mean()}, dtype=float)
    codes, levels = pd.factorize(values, sort=True)
    if len(levels) > _MAX_TERM_COUNT:
        raise ValueError(f"{name} has {len(levels)} levels, but the maximum is {_MAX_TERM_COUNT}")
    labels = [f"{level} - {levels[0]}" for level in levels[1:]]
    return pd.DataFrame(codes[:, None] == np.arange(1, len(levels)), columns=labels, dtype=float)


def compute_usage_tests(
    usage: pd.DataFrame,
    covariate: "pd.Series[Any]",
    donors: "pd.Series[Any]",
    adjustments: dict[str, "pd.Series[Any]"],
) -> pd.DataFrame:
    """The arguments are in the same order, and have no missing values."""
    from scipy.special import stdtr
    from scipy.stats import false_discovery_control

    donor_codes, donor_names = pd.factorize(donors)
    if len(donor_names) < 3:
        raise ValueError(f"donors must have at least 3 distinct values, not {len(donor_names)}")
    terms = _encode_terms("covariate", covariate)
    other_terms = [_encode_terms(name, values).to_numpy() for name, values in adjustments.items()]
    design = np.column_stack([terms, *other_terms, np.ones(len(terms))])
    # The samples of one donor and level have a total weight of 1, however many there are.
    levels = 0 if is_numeric(covariate) else pd.factorize(covariate)[0]
    units = levels * len(donor_names) + donor_codes
    root_weights = np.bincount(units)[units, None] ** -0.5
    design, response = design * root_weights, usage.to_numpy() * root_weights
    norms = np.linalg.norm(design, axis=0)
    basis, triangle = np.linalg.qr(design / norms)
    if len(design) < len(norms) or np.abs(triangle.diagonal()).min() < 1e-7:
        raise ValueError("the columns of adjust_for are collinear with each other or with covariate")
    contrasts = (np.linalg.inv(triangle) / norms[:, None])[: terms.shape[1]]
    coefficients = basis.T @ response
    variances, df = _estimate_variances(
        basis, response - basis @ coefficients, contrasts, donor_codes, donor_names
    )
    estimates, se = contrasts @ coefficients, np.sqrt(variances)
    # A usage that does not vary leaves only rounding errors in both.
    is_varying = np.ptp(usage.to_numpy(), axis=0) > 1e-12
    statistic = divide_or_zero(estimates, se * is_varying)
    p_values = 2 * stdtr(df[:, None], -np.abs(statistic)).T.ravel()
    return pd.DataFrame(
        {
            "factor": usage.columns.repeat(len(df)),
            "term": np.tile(terms.columns, usage.shape[1]),
            "estimate": estimates.T.ravel(),
            "se": se.T.ravel(),
            "statistic": statistic.T.ravel(),
            "df": np.tile(df, usage.shape[1]),
            "p_value": p_values,
            "fdr": false_discovery_control(p_values),
        }
    )


def _estimate_variances(
    basis: Floats, residuals: Floats, contrasts: Floats, donor_codes: NDArray[np.intp], donor_names: Any
) -> tuple[Floats, Floats]:
    """Terms x factors, and each term's degrees of freedom. `contrasts` are in the orthonormal `basis`."""
    members = sparse.csr_array((np.ones(len(basis)), (donor_codes, np.arange(len(basis)))))
    variances = np.zeros((len(contrasts), residuals.shape[1]))
    diagonals, projections = [], []
    for name, rows in zip(donor_names, np.split(members.indices, members.indptr[1:-1]), strict=True):
        leverages, vectors = np.linalg.eigh(basis[rows].T @ basis[rows])
        is_replicated, rotated = 1 - leverages > _MIN_RESIDUAL_EIGENVALUE, contrasts @ vectors
        if (np.abs(rotated[:, ~is_replicated]) > 1e-6 * np.linalg.norm(contrasts, axis=1)[:, None]).any():
            raise ValueError(
                f"the effect of covariate depends on the single donor {name!r}, so it has no replicate; "
                "each level needs at least 2 donors"
            )
        adjusted = rotated * is_replicated / np.sqrt(np.maximum(1 - leverages, _MIN_RESIDUAL_EIGENVALUE))
        variances += (adjusted @ vectors.T @ (basis[rows].T @ residuals[rows])) ** 2
        diagonals.append((adjusted**2 * leverages).sum(axis=1))
        projections.append(adjusted * leverages @ vectors.T)
    # Under independent errors, the donors' scores have the covariance diag(diagonal) - B B'.
    diagonal, stacked = np.transpose(diagonals), np.stack(projections, axis=1)
    squares = (stacked**2).sum(axis=2)
    gram_squares = ((stacked.transpose(0, 2, 1) @ stacked) ** 2).sum(axis=(1, 2))
    square_sums = (diagonal * (diagonal - 2 * squares)).sum(axis=1) + gram_squares
    return variances, (diagonal - squares).sum(axis=1) ** 2 / square_sums
