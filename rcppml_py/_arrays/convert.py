"""Validates matrix arguments and converts them for the extension module, without modifying them."""

import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from rcppml_py import _core
from rcppml_py._utils.types import MatrixLike, Names

_MAX_AXIS_LENGTH = 2**31 - 1
_MIN_CAST_SIZE = 1 << 20  # for one thread


class ValidatedMatrix(NamedTuple):
    matrix: Any  # a contiguous float array, or a canonical CSC or CSR array
    view: _core.Input


def is_sparse(data: object) -> bool:
    return type(data) is not np.ndarray and sparse.issparse(data)


def is_dask(data: object) -> bool:
    return "dask.array" in sys.modules and isinstance(data, sys.modules["dask.array"].Array)


def get_dimnames(data: MatrixLike) -> tuple[Names, Names]:
    if isinstance(data, pd.DataFrame):
        return tuple(  # type: ignore[return-value]
            None if axis.equals(pd.RangeIndex(len(axis))) else axis.tolist() for axis in data.axes
        )
    rows, columns = getattr(data, "rownames", None), getattr(data, "colnames", None)
    return None if rows is None else list(rows), None if columns is None else list(columns)


def promote_to_matrix(values: MatrixLike, shape: tuple[int, int]) -> MatrixLike:
    """Reshape a vector to a matrix with one sample; return any other input unchanged."""
    if len(values.shape if hasattr(values, "shape") else np.shape(values)) != 1:
        return values
    if hasattr(values, "to_frame"):
        return values.to_frame() if shape[1] == 1 else values.to_frame().T
    return np.reshape(values, shape)


def validate_matrix(name: str, data: MatrixLike, threads: int) -> ValidatedMatrix:
    if isinstance(data, pd.DataFrame):
        data = get_frame_values(name, data)
    matrix = (_convert_to_compressed if is_sparse(data) else _convert_to_contiguous)(name, data, threads)
    view = create_core_input(matrix, threads)
    if not view.stats.is_canonical:
        matrix = matrix.copy()
        matrix.has_sorted_indices = matrix.has_canonical_format = False
        matrix.sum_duplicates()
        view = create_core_input(matrix, threads)
    if is_sparse(data) and data.dtype.kind == "b" and view.stats.max_abs > 1:  # duplicates of True are True
        matrix.data = np.minimum(matrix.data, 1)
        view = create_core_input(matrix, threads)
    return ValidatedMatrix(matrix, view)


def create_core_input(matrix: Any, threads: int) -> _core.Input:
    """Wrap `matrix` for the extension module, which validates a sparse structure before indexing into it."""
    if is_sparse(matrix):
        is_column_major, values = matrix.format == "csc", np.ascontiguousarray(matrix.data)
        indptr = np.ascontiguousarray(matrix.indptr, dtype=np.int64)
        indices = np.ascontiguousarray(matrix.indices, dtype=np.promote_types(matrix.indices.dtype, np.int32))
    else:
        is_column_major, indptr, indices = not matrix.flags.c_contiguous, None, None
        values = matrix.T if is_column_major else matrix
    major_count, minor_count = matrix.shape[::-1] if is_column_major else matrix.shape
    return _core.Input(
        axis=_core.COLUMNS if is_column_major else _core.ROWS,
        major_count=major_count,
        minor_count=minor_count,
        value=values,
        start=indptr,
        index=indices,
        threads=threads,
    )


def require_real_columns(name: str, frame: pd.DataFrame) -> set[Any]:
    """Raise TypeError for a column that is not real-valued; return the distinct dtypes."""
    dtypes = set(frame.dtypes)
    for dtype in dtypes:
        if dtype.kind not in "biuf" and (dtype.kind == "c" or not pd.api.types.is_numeric_dtype(dtype)):
            column = frame.columns[frame.dtypes == dtype][0]
            raise TypeError(
                f"{name} must contain real numbers, but column {column!r} has dtype {dtype}; "
                "if it contains the row names, set it as the index"
            )
    return dtypes


def has_sparse_dtypes(dtypes: Iterable[Any]) -> bool:
    """Whether a frame with columns of these dtypes is a sparse matrix."""
    return all(isinstance(dtype, pd.SparseDtype) and dtype.fill_value == 0 for dtype in dtypes)


def get_frame_values(name: str, frame: pd.DataFrame) -> Any:
    dtypes = require_real_columns(name, frame)
    if dtypes and has_sparse_dtypes(dtypes):
        return frame.sparse.to_coo()  # type: ignore[attr-defined]
    if all(isinstance(dtype, np.dtype) for dtype in dtypes) and len(dtypes) == 1:
        return frame.to_numpy()
    return frame.to_numpy(dtype=np.float64, na_value=np.nan)


def require_real_matrix(name: str, data: Any) -> None:
    if data.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be a matrix of real numbers, not of dtype {data.dtype}")
    if len(data.shape) != 2 or not 0 < min(data.shape) <= max(data.shape) <= _MAX_AXIS_LENGTH:
        raise ValueError(
            f"{name} must be a matrix with 1 to 2^31 - 1 rows and columns, not of shape {data.shape}"
        )


def validate_sparse_structure(name: str, data: Any) -> Any:
    """Return a validated matrix that may share its arrays. SciPy's conversions crash on invalid indices."""
    try:
        if data.format == "coo":
            return sparse.coo_array((data.data, data.coords), shape=data.shape)
        if data.format in ("csc", "csr"):
            array_type = sparse.csc_array if data.format == "csc" else sparse.csr_array
            data = array_type((data.data, data.indices, data.indptr), shape=data.shape)
        else:
            data = data.copy()  # the constructors validate the indices
        if hasattr(data, "indptr"):
            data.check_format(full_check=True)
            if (np.diff(data.indptr) < 0).any():
                raise ValueError("indptr must not decrease")
    except ValueError as error:
        raise ValueError(f"{name} is a malformed sparse matrix: {error}") from None
    return data


def _select_float_dtype(name: str, data: Any) -> type:
    require_real_matrix(name, data)
    return np.float32 if data.dtype.itemsize <= (4 if data.dtype.kind == "f" else 2) else np.float64


def _cast_array(array: Any, dtype: type, threads: int) -> Any:
    """`astype` without a needless copy, and in parallel for a large array."""
    threads = min(threads, array.size // _MIN_CAST_SIZE)
    if threads < 2 or array.dtype == dtype or not array.flags.forc:
        return array.astype(dtype, copy=False)
    result = np.empty_like(array, dtype)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(np.copyto, *(np.array_split(x.ravel("K"), threads) for x in (result, array))))
    return result


def _convert_to_contiguous(name: str, data: Any, threads: int) -> Any:
    array = np.asarray(data)
    array = _cast_array(array, _select_float_dtype(name, array), threads)
    if type(data) is not np.ndarray and np.ma.is_masked(data):
        array = np.where(data.mask, np.nan, array)
    return array if array.flags.forc and array.flags.aligned else array.copy()


def _convert_to_compressed(name: str, data: Any, threads: int) -> Any:
    dtype = _select_float_dtype(name, data)
    if data.format not in ("csc", "csr"):
        data = validate_sparse_structure(name, data).astype(dtype, copy=False).tocsc()
    # Shares the arrays but not SciPy's cached flags, and calls no SciPy code on unvalidated indices.
    matrix = (sparse.csc_array if data.format == "csc" else sparse.csr_array)(data.shape)
    matrix.data = _cast_array(data.data, dtype, threads)
    matrix.indices, matrix.indptr = data.indices, data.indptr
    return matrix
