"""Reading a .spz file: in full, in slices, or only its tables."""

from typing import Any

import pandas as pd

from rcppml_py._arrays.named import NamedArray, NamedCsc
from rcppml_py._io.spz.container import open_container
from rcppml_py._io.spz.dense_file import read_dense
from rcppml_py._io.spz.read import read_slice
from rcppml_py._io.spz.sparse_file import open_sparse
from rcppml_py._utils.atomic_write import PathLike
from rcppml_py._utils.validation import check_flag


def st_read(path: PathLike, cols: Any = None, reorder: bool = True, threads: int | None = None) -> NamedCsc:
    """Read a sparse .spz file as a float64 CSC array with its names.

    Args:
        path: A sparse .spz file. Its checksum is verified when the full matrix is read.
        cols: The columns to read, as for `st_slice_cols`. None reads all.
        reorder: False leaves the rows of a file that R wrote with ``row_sort=TRUE`` in stored order.
        threads: The maximum number of threads. None and 0 use the value in `options`.
    """
    with open_sparse(path) as file:
        return read_slice(file, None, cols, threads, check_flag("reorder", reorder))


def st_slice(path: PathLike, rows: Any = None, cols: Any = None, threads: int | None = 0) -> NamedCsc:
    """Read ``A[rows][:, cols]``, decoding only the chunks that contain it.

    Args:
        path: A sparse .spz file.
        rows: 0-based indices (in any order, duplicates allowed), a boolean mask, a slice, or None for all.
        cols: The same forms as ``rows``.
        threads: The maximum number of threads. 0 uses the value in `options`.
    """
    with open_sparse(path) as file:
        return read_slice(file, rows, cols, threads)


def st_slice_cols(path: PathLike, cols: Any, threads: int | None = 0) -> NamedCsc:
    """Read ``A[:, cols]``. See `st_slice`."""
    return st_slice(path, None, cols, threads)


def st_slice_rows(path: PathLike, rows: Any, threads: int | None = 0) -> NamedCsc:
    """Read ``A[rows, :]``, which is fastest if the file stores a transpose. See `st_slice`."""
    return st_slice(path, rows, None, threads)


def st_read_obs(path: PathLike) -> pd.DataFrame:
    """Read the table with one record per matrix row; an empty frame if the file has none."""
    return _read_table(path, "obs")


def st_read_var(path: PathLike) -> pd.DataFrame:
    """Read the table with one record per matrix column; an empty frame if the file has none."""
    return _read_table(path, "var")


def _read_table(path: PathLike, name: str) -> pd.DataFrame:
    with open_sparse(path) as file:
        table = file.read_table(name)
    return pd.DataFrame() if table is None else table


def st_read_dense(path: PathLike) -> NamedArray:
    """Read a dense .spz file as a float64 array with its names, after verifying its checksum."""
    with open_container(path) as container:
        return read_dense(container)
