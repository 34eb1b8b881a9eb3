"""Tables and comparisons of fitted factors."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py._arrays.convert import is_sparse, validate_matrix
from rcppml_py._arrays.labels import get_axis_labels, has_common_labels, match_labels
from rcppml_py._data.open import load_finite_array, load_matrix
from rcppml_py._nmf.feature_alignment import describe_absent_weight
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.scoring import require_model
from rcppml_py._utils.options import resolve_thread_count
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import MatrixLike
from rcppml_py._utils.validation import check_choice
from rcppml_py._utils.warnings import warn


def sparsity(x: NMFResult) -> pd.DataFrame:
    """The fraction of exact zeros in each column of w, then in each row of h."""
    require_model(x)
    zero_fractions = np.concatenate([(x.w == 0).mean(axis=0), (x.h == 0).mean(axis=1)])
    return pd.DataFrame(
        {
            "factor": list(x.factor_names) * 2,
            "sparsity": zero_fractions,
            "model": np.repeat(["w", "h"], len(x.d)),
        }
    )


def summary(x: Any, group_by: Any = None, stat: Literal["sum", "mean"] = "sum") -> Any:
    """The sum or mean of each factor's weights in each group, as a table of `group`, `factor` and `stat`.

    Args:
        x: The model. Any other result that has a `summary` method is accepted without the other arguments.
        group_by: A label for each sample (which summarises h), or else for each feature (w). Missing labels
            are dropped. A Series is matched with the model by name.
        stat: "sum" or "mean".
    """
    if not isinstance(x, NMFResult) and hasattr(x, "summary"):
        if group_by is not None or stat != "sum":
            raise TypeError(f"the summary of a {type(x).__name__} takes no group_by or stat")
        return x.summary()
    require_model(x)
    if group_by is None:
        raise TypeError("the summary of a model requires group_by, a label for each sample or each feature")
    check_choice("stat", stat, ("sum", "mean"))
    labels = pd.Series(group_by)
    index, axes = get_axis_labels(labels), ((x.h.T, x._labels[1]), (x.w, x._labels[0]))
    candidates = [axis for axis in axes if has_common_labels(index, axis[1])]
    candidates = candidates or [axis for axis in axes if len(axis[0]) == len(labels)]
    if not candidates:
        raise ValueError(f"group_by has {len(labels)} labels, for {x.dim[1]} samples and {x.dim[0]} features")
    # Samples and features can have names in common, such as integers.
    exact_matches = [axis for axis in candidates if set(axis[1] or ()) == set(labels.index)]
    weights, names = (exact_matches or candidates)[0]
    if isinstance(group_by, pd.Series | dict):
        order = match_labels("group_by", index, "the model", names)
        labels = labels if order is None else labels.iloc[order]
    grouped = pd.DataFrame(weights).groupby(labels.reset_index(drop=True), observed=True).agg(stat)
    groups, factors = np.tile(grouped.index, len(x.d)), np.repeat(x.factor_names, len(grouped))
    return pd.DataFrame({"group": groups, "factor": factors, "stat": grouped.to_numpy().ravel(order="F")})


def cosine(x: MatrixLike, y: MatrixLike = None) -> Any:
    """The cosines between the columns of `x` and those of `y` (by default, of `x` again).

    Rows are matched by name if both have names, which must then be the same set. A vector is treated as one
    column, and that axis is dropped from the result. A zero column has cosine 0 with every column; a zero
    vector gives NaN.
    """
    x, y = load_matrix(x), load_matrix(y)
    if y is None and np.ndim(x) == 1:
        raise ValueError("y is required if x is a vector")
    left = _normalize_columns("x", x)
    right = left if y is None else _normalize_columns("y", y)
    if (order := match_labels("y", get_axis_labels(y), "x", get_axis_labels(x), "same")) is not None:
        right = right[order]
    if left.shape[0] != right.shape[0]:
        raise ValueError(f"x has {left.shape[0]} rows and y has {right.shape[0]}")
    products = left.T @ right
    cosines = products.toarray() if is_sparse(products) else products
    if any(np.ndim(operand) == 1 and not normalized.any() for operand, normalized in ((x, left), (y, right))):
        cosines[:] = np.nan
    return cosines[tuple(0 if np.ndim(operand) == 1 else slice(None) for operand in (x, y))]


def _normalize_columns(name: str, values: MatrixLike) -> Any:
    columns = np.reshape(np.asarray(values), (-1, 1)) if np.ndim(values) == 1 else values
    matrix, view = validate_matrix(name, columns, resolve_thread_count(None))
    if view.stats.missing_count or view.stats.infinities:
        raise ValueError(f"{name} contains NaN or Inf")
    matrix = matrix.astype(np.float64, copy=False)
    if not 1e-50 < (max_abs := view.stats.max_abs or 1) < 1e50:  # avoids overflow and underflow
        matrix = matrix / max_abs
    squares = (matrix * matrix).sum(axis=0) if is_sparse(matrix) else np.einsum("ij,ij->j", matrix, matrix)
    scales = np.where(squares > 0, squares, 1) ** -0.5
    return matrix @ sparse.diags_array(scales) if is_sparse(matrix) else matrix * scales


@dataclass(frozen=True, eq=False, repr=False)
class Matching(Result):
    """`assignment` is each row's column, or -1 for the unassigned rows of a tall matrix."""

    assignment: NDArray[np.intp]
    cost: float


def bipartiteMatch(x: MatrixLike) -> Matching:
    """The assignment of rows to columns with the minimum total cost."""
    from scipy.optimize import linear_sum_assignment

    costs = load_finite_array("x", x)
    rows, columns = linear_sum_assignment(costs)
    assignment = np.full(len(costs), -1)
    assignment[rows] = columns
    return Matching(assignment, float(costs[rows, columns].sum()))


def align[Model: NMFResult](x: Model, ref: NMFResult, method: Literal["cosine", "cor"] = "cosine") -> Model:
    """`x` with its factors in the order that best matches `ref`, by the cosine or correlation of w.

    If both models have feature names, the features that they have in common are compared.
    """
    require_model(x)
    require_model(ref)
    w, reference_w = x.w, ref.w
    order = match_labels("ref", ref._labels[0], "x", x._labels[0], "overlap")
    if w.shape[1] != reference_w.shape[1] or (order is None and len(w) != len(reference_w)):
        raise ValueError(f"x.w and ref.w must have the same shape, not {x.w.shape} and {ref.w.shape}")
    if order is not None:
        rows = np.flatnonzero(order >= 0)
        w, reference_w = w[rows], reference_w[order[rows]]
        for name, model, common in (("x", x, rows), ("ref", ref, order[rows])):
            if description := describe_absent_weight(model.w, common, model.factor_names):
                warn(f"aligning by the {len(rows)} features common to x and ref; in {name}, {description}")
    if check_choice("method", method, ("cosine", "cor")) == "cor":
        w, reference_w = w - w.mean(axis=0), reference_w - reference_w.mean(axis=0)
    return x.subset(np.argsort(bipartiteMatch(1 - cosine(w, reference_w)).assignment))
