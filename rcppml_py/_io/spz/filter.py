"""Evaluates a condition on the obs or var table."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rcppml_py._io.spz.chunks import Indices
from rcppml_py._io.spz.sparse_file import SparseFile

type Condition = str | Callable[[pd.DataFrame], Any] | None


def find_matching_records(
    file: SparseFile, name: str, condition: Condition, require_match: bool = False
) -> Indices:
    table = file.read_table(name)
    if table is None:
        raise ValueError(f"{file.container.path} has no {name} table")
    records = table.index
    mask: Any
    if condition is None:
        mask = np.ones(len(records), bool)
    elif isinstance(condition, str):
        try:
            # level=2 resolves @name in the caller of the public function.
            mask = _convert_to_nullable(table).eval(condition, engine="python", level=2)
        except pd.errors.UndefinedVariableError as error:
            raise ValueError(f"{error}; the columns of {name} are {list(table.columns)}") from None
    elif callable(condition):
        mask = condition(table)
    else:
        raise TypeError(f"condition must be a query string or a function, not {type(condition).__name__}")
    if np.shape(mask) != records.shape or pd.api.types.infer_dtype(mask) not in ("boolean", "empty"):
        raise ValueError(f"condition must return one boolean for each of the {len(records)} {name} records")
    if isinstance(mask, pd.Series):
        mask = mask.reindex(records)
    indices = np.flatnonzero(pd.array(mask, dtype="boolean").to_numpy(bool, na_value=False))
    if require_match and not indices.size:
        raise ValueError(f"no {name} record matches the condition {condition!r}")
    return indices.astype(np.int64)


class _NullableCategorical(pd.Categorical):
    """pandas evaluates ``!= "B"`` as ``not isin``, which would be True for a missing label."""

    def isin(self, values: Any) -> Any:
        return pd.arrays.BooleanArray(np.asarray(super().isin(values)), np.asarray(self.isna()))


def _convert_to_nullable(table: pd.DataFrame) -> pd.DataFrame:
    """Convert the columns to dtypes whose comparisons propagate missing values, as in R."""
    for index, (_, column) in enumerate(table.items()):
        if isinstance(column.dtype, pd.CategoricalDtype):
            table.isetitem(index, _NullableCategorical(column))
        elif column.dtype.kind == "f":
            table.isetitem(index, pd.array(column.to_numpy()))
    return table
