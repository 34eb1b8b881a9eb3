"""Matrices that can be read a block at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from rcppml_py import _core
from rcppml_py._arrays.convert import is_sparse, validate_matrix
from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._io.spz.chunks import compute_batch_bounds, concatenate_columns
from rcppml_py._io.spz.container import open_container
from rcppml_py._io.spz.dense_file import DenseFile
from rcppml_py._io.spz.values import cast_values, is_lossless_cast


@dataclass(frozen=True)
class BlockReader:
    shape: tuple[int, int]
    is_sparse: bool
    stored: int
    axis: _core.Axis
    read: Callable[[], Iterator[Any]]  # panels along that axis


def validate_chunk(chunk: Any) -> Any:
    """Validates a chunk, and casts it to float32 if that is lossless."""
    if not is_sparse(chunk) and hasattr(chunk, "tocsc"):  # of the package "sparse"
        chunk = chunk.tocsc()
    if 0 in chunk.shape:
        return chunk
    matrix = validate_matrix("data", chunk, 1).matrix
    if is_lossless_cast(matrix.data if is_sparse(matrix) else matrix, np.float32):
        return matrix.astype(np.float32, copy=False) if is_sparse(matrix) else cast_values(matrix, np.float32)
    return matrix


def is_on_disk(data: Any) -> bool:
    """Whether it is an HDF5 or Zarr array, or anndata's sparse data set."""
    library = type(data).__module__.partition(".")[0]
    is_view = isinstance(data, np.ndarray) or is_sparse(data)  # anndata has those too
    return library in ("h5py", "zarr", "anndata") and not is_view and hasattr(data, "dtype")


def open_array(array: Any) -> BlockReader:
    """For any sliceable array: an array in memory, an HDF5 or Zarr array, or anndata's sparse data set."""
    layout = getattr(array, "format", None)
    axis = COLUMNS if layout == "csc" else ROWS
    if layout is None:
        sizes = np.full(array.shape[0], array.shape[1])
    else:
        sizes = np.diff(array.indptr if is_sparse(array) else array.group["indptr"][:])

    def read() -> Iterator[Any]:
        for begin, end in compute_batch_bounds(sizes):
            yield array[begin:end, :] if axis == ROWS else array[:, begin:end]

    return BlockReader(array.shape, layout is not None, int(sizes.sum()), axis, read)


def open_dask_array(array: Any) -> BlockReader:
    """For Dask's local schedulers, which compute one row or column of chunks at a time."""
    import dask

    axis = ROWS if array.numblocks[0] > array.numblocks[1] else COLUMNS
    grid = array.map_blocks(validate_chunk, meta=np.empty((0, 0))).to_delayed()
    sparse_flags, sizes = zip(*dask.compute(*map(dask.delayed(_describe_chunk), grid.flat)), strict=True)

    def read() -> Iterator[Any]:
        for chunks, major_count in zip(
            grid if axis == ROWS else grid.T, array.chunks[axis.value], strict=True
        ):
            if major_count:
                yield _concatenate(list(dask.compute(*chunks)), 1 - axis.value, any(sparse_flags))

    return BlockReader(array.shape, any(sparse_flags), sum(sizes), axis, read)


def _describe_chunk(chunk: Any) -> tuple[bool, int]:
    return is_sparse(chunk), chunk.size


def _concatenate(blocks: list[Any], axis: int, as_sparse: bool) -> Any:
    if not as_sparse:
        return np.concatenate(blocks, axis)
    matrix = concatenate_columns([sparse.csc_array(block if axis else block.T) for block in blocks])
    return matrix if axis else matrix.T


def open_dense_spz(path: Path) -> BlockReader:
    with open_container(path) as container:
        header = DenseFile(container).header

    def read() -> Iterator[Any]:
        with open_container(path) as container:
            container.verify_checksum()
            yield from DenseFile(container).iter_panels()

    return BlockReader((header.rows, header.cols), False, header.nnz, COLUMNS, read)
