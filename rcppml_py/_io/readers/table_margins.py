"""Moves a table's counter rows and marginal totals from its matrix to `attrs`."""

from typing import Any

import numpy as np
import pandas as pd

from rcppml_py._arrays.convert import is_sparse
from rcppml_py._arrays.named import attach_names
from rcppml_py._io.readers.conventions import MEAN_NAME, TOTAL_NAME, find_counter_rows, normalize_name
from rcppml_py._utils.types import Floats, Names


def build_table_matrix(
    values: Any, rownames: Names, colnames: Names, annotations: pd.DataFrame, keeps_columns: bool
) -> Any:
    """`keeps_columns` means that the caller selected the data columns."""
    attrs: dict[str, Any] = {}
    if colnames and not keeps_columns and (totals := _find_margins(values.T, colnames, is_strict=True)):
        margins = pd.DataFrame(_take_dense_rows(values.T, totals).T, columns=[colnames[i] for i in totals])
        annotations = pd.concat([annotations, margins], axis=1)
        retained = np.delete(np.arange(len(colnames)), totals)
        values, colnames = values[:, retained], [colnames[index] for index in retained]
    if rownames and (counters := sorted({*find_counter_rows(rownames), *_find_margins(values, rownames)})):
        attrs["counters"] = pd.DataFrame(
            _take_dense_rows(values, counters), [rownames[index] for index in counters], colnames
        )
        retained = np.delete(np.arange(len(rownames)), counters)
        values, rownames = values[retained], [rownames[index] for index in retained]
        annotations = annotations.iloc[retained]
    if 0 in values.shape:
        raise ValueError("it has no rows of numbers other than counters")
    if annotations.shape[1]:
        attrs["row_annotations"] = annotations.set_axis(rownames or range(values.shape[0]))
    return attach_names(values.tocsc() if is_sparse(values) else values, rownames, colnames, attrs)


def _take_dense_rows(values: Any, indices: list[int]) -> Floats:
    rows: Floats = values[indices].toarray() if is_sparse(values) else values[indices]
    return rows


def _find_margins(values: Any, names: list[str], is_strict: bool = False) -> list[int]:
    """Return the rows that are named as, and equal to, the sum or the mean of the other rows."""
    keys = list(map(normalize_name, names))
    candidates = [
        index
        for index, key in enumerate(keys)
        if TOTAL_NAME.fullmatch(key)
        or MEAN_NAME.fullmatch(key)
        or (index in (0, len(keys) - 1) and (key == "all" or not names[index]))
    ]
    other_count = len(names) - len(candidates)
    if not candidates or other_count < 2:
        return []
    is_other = np.ones(len(names), bool)
    is_other[candidates] = False
    if is_sparse(values):
        observed = values.copy()
        observed.data[np.isnan(observed.data)] = 0
        sums = is_other.astype(np.float64) @ observed
    else:
        sums = np.sum(values, axis=0, where=is_other[:, None] & ~np.isnan(values))
    margins = []
    for index, row in zip(candidates, _take_dense_rows(values, candidates), strict=True):
        is_mean = MEAN_NAME.fullmatch(keys[index])
        if np.allclose(row, sums / other_count if is_mean else sums, rtol=1e-2 if is_mean else 1e-3):
            margins.append(index)
        elif is_strict and TOTAL_NAME.fullmatch(keys[index]) and (row >= sums).all():
            raise ValueError(
                f"its column {names[index]!r} exceeds the sum of the others, so it could be a total or data; "
                f"pass annotations=[{names[index]!r}] to read_matrix to exclude it, or annotations=[]"
            )
    return margins
