"""Converts a matrix losslessly to the writers' input formats, without modifying it."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py._arrays.convert import (
    has_sparse_dtypes,
    is_sparse,
    require_real_columns,
    validate_sparse_structure,
)
from rcppml_py._io.spz.axes import check_shape
from rcppml_py._io.spz.chunks import Csc
from rcppml_py._io.spz.values import is_lossless_cast


def convert_to_dense(x: Any) -> NDArray[Any]:
    if is_sparse(x):
        raise TypeError("x must be dense; write a sparse matrix with st_write")
    if np.ma.is_masked(x):
        raise TypeError("x is a masked array, which .spz cannot store; fill it first, for example with NaN")
    array = _convert_frame(x) if isinstance(x, pd.DataFrame) else np.asarray(x)
    _check_values(array)
    check_shape(array.shape)
    if array.dtype.kind == "f" and array.itemsize not in (4, 8):
        return array.astype(np.float64)
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def convert_to_csc(x: Any) -> Csc:
    """Return a CSC array with sorted indices and no duplicates, which may share memory with ``x``."""
    if isinstance(x, pd.DataFrame) and x.size and has_sparse_dtypes(x.dtypes):
        x = x.sparse.to_coo()  # type: ignore[attr-defined]
    if not is_sparse(x):
        return sparse.csc_array(convert_to_dense(x))
    check_shape(x.shape)
    matrix = sparse.csc_array(validate_sparse_structure("x", x))
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    _check_values(matrix.data)
    return matrix


def _convert_frame(frame: pd.DataFrame) -> NDArray[Any]:
    if any(dtype.kind == "O" for dtype in require_real_columns("x", frame)):
        raise TypeError("x contains decimals, which .spz would round; convert them to float first")
    for _, column in frame.select_dtypes(["int64", "uint64", "longdouble"]).items():
        _check_values(column.dropna().to_numpy())
    return frame.to_numpy(dtype=np.float64, na_value=np.nan)


def _check_values(values: NDArray[Any]) -> None:
    if values.dtype.kind not in "biuf":
        raise TypeError(f"x must contain real numbers, not {values.dtype} values")
    if values.itemsize >= 8 and values.dtype != np.float64 and not is_lossless_cast(values, np.float64):
        raise ValueError(f"x has {values.dtype} values that float64, the widest stored type, would round")
