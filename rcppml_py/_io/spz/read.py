"""Reading a selection of the rows and columns of a sparse file."""

from typing import Any

import numpy as np

from rcppml_py._arrays.named import NamedCsc, attach_names, take_names
from rcppml_py._io.spz.chunks import ChunkReader, Csc, Indices
from rcppml_py._io.spz.sparse_file import SparseFile
from rcppml_py._utils.options import resolve_thread_count


def read_slice(file: SparseFile, rows: Any, cols: Any, threads: int | None, reorder: bool = True) -> NamedCsc:
    rows, cols = _parse_indices("rows", rows, file.shape[0]), _parse_indices("cols", cols, file.shape[1])
    if rows is None and cols is None:
        file.container.verify_checksum()
    rownames, colnames = file.metadata.get_names(0), file.metadata.get_names(1)
    if file.header.row_sorted and not reorder and len(stored_order := file.metadata.get_row_permutation()):
        rownames = take_names(rownames, stored_order)
    matrix = _read_block(file, rows, cols, resolve_thread_count(threads), reorder)
    return attach_names(matrix, take_names(rownames, rows), take_names(colnames, cols))


def _read_block(
    file: SparseFile, rows: Indices | None, cols: Indices | None, threads: int, reorder: bool
) -> Csc:
    """Read the selection from the section with fewer entries to decode."""
    forward = ChunkReader(file.open_forward(reorder), threads)
    if rows is not None and (section := file.open_transpose()):
        transpose = ChunkReader(section, threads)
        if transpose.count_entries(rows) < forward.count_entries(cols):
            return transpose.select(cols, rows).T.tocsc()
    return forward.select(rows, cols)


def _parse_indices(name: str, selection: Any, length: int) -> Indices | None:
    if selection is None:
        return None
    if isinstance(selection, slice):
        return np.arange(*selection.indices(length), dtype=np.int64)
    indices = np.atleast_1d(np.asarray(selection))
    if indices.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, not of shape {indices.shape}")
    if indices.dtype.kind == "b":
        if len(indices) != length:
            raise ValueError(f"a mask for {name} must have length {length}, not {len(indices)}")
        return np.flatnonzero(indices).astype(np.int64)
    if indices.size and indices.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, a boolean mask or a slice, not {indices.dtype} values")
    if indices.size and (invalid := indices[(indices < 0) | (indices >= length)]).size:
        raise IndexError(f"index {invalid[0]} is out of range for a matrix with {length} {name}")
    return indices.astype(np.int64)
