"""Validation of counts, depths and per-gene parameters. Errors name the invalid cells or genes."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rcppml_py import _core
from rcppml_py._arrays.convert import is_sparse
from rcppml_py._arrays.labels import (
    Labels,
    get_axis_labels,
    has_labels,
    match_labels,
)
from rcppml_py._core import COLUMNS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.open import open_matrix
from rcppml_py._data.storage.base import Panel
from rcppml_py._utils.types import Floats, MatrixLike, Names, Streaming

_MAX_REPORTED_NAMES = 5
_MAX_COUNT = 2.0**53


def format_invalid_names(is_invalid: NDArray[np.bool_], names: Labels, noun: str = "cell") -> str:
    indices = np.flatnonzero(is_invalid).tolist()
    prefix = ", ".join(repr(names[index]) if names else str(index) for index in indices[:_MAX_REPORTED_NAMES])
    suffix = f" and {len(indices) - _MAX_REPORTED_NAMES} more" if len(indices) > _MAX_REPORTED_NAMES else ""
    return f"{noun}{'s' * (len(indices) > 1)} {prefix}{suffix}"


def open_counts(
    counts: MatrixLike, threads: int, streaming: Streaming = "auto", panel_cols: int = 0
) -> Dataset:
    """Opens and validates a genes x cells matrix. A vector is one gene."""
    matrix = open_matrix(counts, streaming, panel_cols, threads)
    if not isinstance(matrix, Dataset) and not is_sparse(matrix) and np.ndim(matrix) == 1:
        matrix = np.asanyarray(matrix)[None, :]
    dataset = Dataset.from_matrix(matrix, threads, "counts")
    stats = dataset.stats
    if stats.missing_count:
        has_nan = np.isnan(compute_cell_totals(dataset))
        raise ValueError(f"counts must not be NaN: see {format_invalid_names(has_nan, dataset.names[1])}")
    for has_invalid, constraint, is_invalid in (
        (stats.infinities, "be finite", np.isinf),
        (stats.negatives, "not be negative", lambda y: y < 0),
        (stats.has_non_integers, "be integers, not normalised values", lambda y: y % 1 != 0),
        (stats.max_abs > _MAX_COUNT, "be at most 2^53", lambda y: y > _MAX_COUNT),
    ):
        if has_invalid:
            is_invalid_cell = np.zeros(dataset.shape[1], dtype=bool)
            for _, columns, values in dataset.iter_nonzeros():
                is_invalid_cell[columns[is_invalid(values)]] = True
            raise ValueError(
                f"counts must {constraint}: see {format_invalid_names(is_invalid_cell, dataset.names[1])} "
                f"(for example {dataset.describe_first_invalid(is_invalid)})"
            )
    return dataset


def compute_cell_totals(counts: Dataset) -> Floats:
    def sum_panel(panel: Panel) -> tuple[slice, Floats]:
        return panel.get_slice(COLUMNS), _core.depth.sum_columns(panel.view, None, panel.threads)[0]

    totals = np.zeros(counts.shape[1])
    for cells, panel_totals in counts.map(sum_panel):
        totals[cells] += panel_totals
    return totals


def require_counts_in_every_cell(totals: Floats, names: Names) -> None:
    if not totals.all():
        raise ValueError(
            f"counts has a column sum of zero in {format_invalid_names(totals == 0, names)}, so the default "
            "depth is 0; remove those cells or pass depth="
        )


def get_cell_labels(counts: MatrixLike, dataset: Dataset, depth: ArrayLike | None) -> Labels:
    """The labels that depths and covariates are paired with: those of `counts`, or else of `depth`."""
    if dataset.names[1]:
        return dataset.names[1]
    labels = get_axis_labels(counts) if isinstance(counts, pd.Series) else dataset.labels[1]
    depth_labels = get_axis_labels(depth)
    if has_labels(labels) or not has_labels(depth_labels) or len(depth_labels or ()) != dataset.shape[1]:
        return labels
    match_labels("depth", depth_labels, "counts", labels)  # raises if they overlap a default index
    return depth_labels


def _to_real_vector(name: str, values: ArrayLike) -> Floats:
    array = np.atleast_1d(values)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must contain real numbers, not dtype {array.dtype}")
    if array.ndim != 1:
        raise ValueError(f"{name} must be a vector, not of shape {array.shape}")
    return array.astype(np.float64)


def validate_depth(depth: ArrayLike, cell_count: int | None = None, names: Labels = None) -> Floats:
    values = _to_real_vector("depth", depth)
    if (order := match_labels("depth", get_axis_labels(depth), "counts", names)) is not None:
        values = values[order]
    if cell_count is not None and len(values) != cell_count:
        raise ValueError(f"depth has length {len(values)}, but counts has {cell_count} cells (columns)")
    for reason, is_invalid in (
        ("NaN", np.isnan(values)),
        ("zero", values == 0),
        ("negative", values < 0),
        ("infinite", np.isinf(values)),
    ):
        if is_invalid.any():
            raise ValueError(
                f"depth must be positive and finite, but is {reason} in "
                f"{format_invalid_names(is_invalid, names)}"
            )
    return values


def validate_gene_parameter(name: str, argument: ArrayLike, gene_count: int, names: Labels = None) -> Floats:
    """Broadcasts a scalar to all genes. Only beta0 may be infinite: -inf is a mean of 0."""
    values = _to_real_vector(name, argument)
    if (order := match_labels(name, get_axis_labels(argument), "the genes", names)) is not None:
        values = values[order]
    if len(values) not in (1, gene_count):
        raise ValueError(
            f"{name} must have one value, or one for each of {gene_count} genes, not {len(values)}"
        )
    values = np.broadcast_to(values, gene_count).copy()
    min_value = {"alpha": 0, "beta0": -np.inf}.get(name, np.finfo(float).min)
    max_value = _MAX_COUNT if name == "alpha" else np.finfo(float).max
    if (is_invalid := ~((values >= min_value) & (values <= max_value))).any():
        constraint = "from 0 to 2^53" if name == "alpha" else "finite"
        raise ValueError(
            f"{name} must be {constraint}, but is not for {format_invalid_names(is_invalid, names, 'gene')}"
        )
    return values
