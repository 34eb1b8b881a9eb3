"""The design matrix common to all genes, in the layout of cpp/depth/kernel_arguments.hpp."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py import _core
from rcppml_py._depth import quadrature
from rcppml_py._depth.covariates import Covariates
from rcppml_py._utils.types import Floats

_MIN_GROUP_SIZE = 16  # mean cell count below which a numeric covariate is faster to evaluate per cell
_COLLINEARITY_TOLERANCE = 1e-10  # minimum fraction of a column's variance not explained by the others
_MIN_DEPTH_RANGE, _MAX_DEPTH_RANGE = 1e-12, 50  # of the depths, in orders of magnitude
_MAX_COLUMN_COUNT = 2000


@dataclass(frozen=True)
class QuadratureRule:
    start: NDArray[np.int64]
    group: NDArray[np.int32]
    weight: Floats
    values: Floats
    max_steepness: float

    @classmethod
    def from_points(
        cls, group: NDArray[np.intp], values: Floats, weight: Floats, max_steepness: float
    ) -> Self:
        """`values` is points x columns, sorted by `group`."""
        starts, padding = quadrature.find_run_starts(group), (0, _core.depth.PADDING)
        return cls(
            np.append(starts, len(group)).astype(np.int64),
            group[starts].astype(np.int32),
            np.pad(weight, padding),
            np.ascontiguousarray(np.pad(values.T, ((0, 0), padding))),
            max_steepness,
        )


@dataclass(frozen=True)
class Design:
    is_offset: bool
    group_start: NDArray[np.int64]
    group_column: NDArray[np.int32]
    group_value: Floats
    group_of_cell: NDArray[np.int32]
    cell_values: Floats
    rules: list[QuadratureRule]
    max_abs: Floats
    steepness: Floats
    origin: Floats
    total_depth: float
    level_direction: Floats
    coefficient_index: NDArray[np.intp]  # kernel column of each covariate column, the intercept and the slope


def build_design(
    depth: Floats, covariates: Covariates, *, is_offset: bool, is_quadratic: bool = False
) -> Design:
    """With `is_quadratic`, the second-to-last column is the squared centred log depth."""
    _require_estimable(depth, covariates, is_offset)
    log_depth = np.log(depth)
    mean_log_depth = log_depth.mean()
    log_depth -= mean_log_depth
    powers = np.array([2, 1] if is_quadratic else [1])
    matrix, centres, is_indicator = _center_columns(covariates.matrix)
    trend = log_depth[:, None] ** powers
    labels = [*covariates.labels, *["squared log depth"] * is_quadratic, *["log depth"] * (not is_offset)]
    fitted_trend = sparse.csc_array(trend[:, : len(powers) - is_offset])
    _require_full_rank(sparse.hstack([matrix, fitted_trend], format="csc"), labels)

    factors = _find_indicator_sets(covariates, is_indicator)
    group, constant, varying = _group_cells(matrix, factors)
    first_cells = np.unique(group, return_index=True)[1]
    intercept = sparse.csr_array(np.ones((len(first_cells), 1)))
    rows = sparse.csr_array(sparse.hstack([matrix[:, constant].tocsr()[first_cells], intercept]))
    rows.sort_indices()
    cell_values = np.ascontiguousarray(np.column_stack([matrix[:, varying].toarray(), trend]))
    coefficient_index = np.argsort([*constant, matrix.shape[1], *varying])
    column_count = len(coefficient_index) + len(powers)
    origin, steepness = np.zeros(column_count), np.zeros(column_count)
    origin[coefficient_index] = np.append(-centres, 1)
    origin[len(coefficient_index) :] = (-mean_log_depth) ** powers
    # The derivative of x^2 is 2x, and the quadrature error depends on it slightly outside the data's range.
    steepness[len(coefficient_index) :] = np.where(powers == 2, 4 * np.abs(log_depth).max(), 1)
    if varying:
        order = np.argsort(group, kind="stable")
        rules = [QuadratureRule.from_points(group[order], cell_values[order], np.ones(len(group)), np.inf)]
    else:
        rules = [
            QuadratureRule.from_points(groups, nodes[:, None] ** powers, weights, max_steepness)
            for (groups, nodes, weights), max_steepness in quadrature.generate_rules(group, log_depth)
        ][::-1]
    return Design(
        is_offset=is_offset,
        group_start=rows.indptr.astype(np.int64),
        group_column=rows.indices.astype(np.int32),
        group_value=rows.data,
        group_of_cell=group.astype(np.int32),
        cell_values=cell_values,
        rules=rules,
        max_abs=np.r_[abs(rows).max(axis=0).toarray().ravel(), np.abs(cell_values).max(axis=0)],
        steepness=steepness,
        origin=origin,
        total_depth=float(np.exp(log_depth).sum()),
        level_direction=_build_level_directions(factors, coefficient_index, column_count),
        coefficient_index=np.append(coefficient_index, column_count - 1),
    )


def _require_estimable(depth: Floats, covariates: Covariates, is_offset: bool) -> None:
    depth_range = np.log10(depth.max()) - np.log10(depth.min())
    if depth_range <= _MIN_DEPTH_RANGE and not is_offset:
        raise ValueError(
            f"all depths are equal ({depth[0]:g} in cell 0 and every other), so the slope is not "
            'identifiable; use slope="offset"'
        )
    if depth_range > _MAX_DEPTH_RANGE:
        raise ValueError(
            f"depth spans over {_MAX_DEPTH_RANGE} orders of magnitude, from cell {depth.argmin()} to cell "
            f"{depth.argmax()}"
        )
    if (column_count := covariates.matrix.shape[1]) > _MAX_COLUMN_COUNT:
        largest_term = max(covariates.terms, key=lambda term: len(term.labels))
        raise ValueError(
            f"covariates encodes to {column_count} columns, {len(largest_term.labels)} of them from "
            f"{largest_term.name!r}; the maximum is {_MAX_COLUMN_COUNT}"
        )


def _center_columns(matrix: sparse.csr_array) -> tuple[Any, Floats, list[bool]]:
    """Centres every column except the indicators, which remain sparse."""
    csc = matrix.tocsc()
    columns = [csc[:, [j]] for j in range(matrix.shape[1])]
    is_indicator = [bool((column.data == 1).all()) for column in columns]
    centres = np.where(is_indicator, 0, csc.sum(axis=0) / matrix.shape[0])
    for j in np.flatnonzero(centres):
        columns[j] = sparse.csc_array(columns[j].toarray() - centres[j])
    return sparse.hstack(columns, format="csc") if columns else csc, centres, is_indicator


def _require_full_rank(matrix: Any, labels: list[str]) -> None:
    gram, sums = (matrix.T @ matrix).toarray(), matrix.sum(axis=0)
    scale = np.sqrt(np.maximum(np.diag(gram), np.finfo(float).tiny))
    gram = (gram - np.outer(sums, sums) / matrix.shape[0]) / np.outer(scale, scale)
    residual = gram.copy()
    for j, label in enumerate(labels):
        if residual[j, j] < _COLLINEARITY_TOLERANCE:
            weights = np.linalg.solve(gram[:j, :j], gram[:j, j])
            dependencies = [repr(labels[i]) for i in np.flatnonzero(np.abs(weights) > 1e-4)]
            reason = f"is a function of {', '.join(dependencies[:8])}" if dependencies else "is constant"
            raise ValueError(f"the covariates are collinear: in every cell, {label!r} {reason}")
        residual[j + 1 :, j + 1 :] -= np.outer(residual[j + 1 :, j], residual[j + 1 :, j] / residual[j, j])


def _find_indicator_sets(covariates: Covariates, is_indicator: list[bool]) -> list[list[int]]:
    """Returns the sets of mutually exclusive indicator columns, largest first."""
    factors: list[list[int]] = []
    binary, offset = [], 0
    for term in covariates.terms:
        if term.levels is not None and term.labels:
            factors.append(list(range(offset, offset + len(term.labels))))
        elif term.levels is None and is_indicator[offset]:
            binary.append(offset)
        offset += len(term.labels)
    if binary:
        factors += [binary] if covariates.matrix[:, binary].sum(axis=1).max() == 1 else [[j] for j in binary]
    return sorted(factors, key=len, reverse=True)


def _group_cells(matrix: Any, factors: list[list[int]]) -> tuple[NDArray[np.intp], list[int], list[int]]:
    """Returns each cell's group, the columns that are constant within groups, and the varying columns."""
    cell_count = matrix.shape[0]

    def split_groups(group: NDArray[np.intp], values: Floats) -> NDArray[np.intp]:
        return np.asarray(pd.factorize(group * cell_count + pd.factorize(values)[0])[0])

    group = np.zeros(cell_count, dtype=np.intp)
    for factor in factors:
        group = split_groups(group, matrix[:, factor] @ np.arange(1.0, len(factor) + 1))
    constant, varying = [j for factor in factors for j in factor], []
    for j in sorted(set(range(matrix.shape[1])) - set(constant)):
        refined_group = split_groups(group, matrix[:, [j]].toarray().ravel())
        if refined_group.max() <= max(group.max(), cell_count // _MIN_GROUP_SIZE):
            group = refined_group
            constant.append(j)
        else:
            varying.append(j)
    return group, constant, varying


def _build_level_directions(
    factors: list[list[int]], coefficient_index: NDArray[np.intp], column_count: int
) -> Floats:
    basis, directions = np.eye(column_count)[coefficient_index], []
    for factor in factors:
        directions += [basis[-1] - basis[factor].sum(axis=0), *basis[factor]]
    return np.array(directions).reshape(-1, column_count)
