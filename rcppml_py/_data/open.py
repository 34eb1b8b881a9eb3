"""Resolves a matrix argument, and decides whether to load it or to stream it."""

import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from types import NoneType
from typing import Any, NoReturn

import numpy as np
from scipy import sparse

from rcppml_py import _core
from rcppml_py._arrays.anndata_layer import AnnDataLayer, is_anndata
from rcppml_py._arrays.convert import get_dimnames, is_dask, is_sparse, require_real_matrix, validate_matrix
from rcppml_py._arrays.labels import find_default_indexes
from rcppml_py._arrays.named import attach_names
from rcppml_py._data.storage import readers
from rcppml_py._data.storage.base import Panel, Storage
from rcppml_py._data.storage.disk import DiskStorage
from rcppml_py._io.readers.matrix import read_matrix_file
from rcppml_py._io.spz.container import DENSE, open_container
from rcppml_py._io.spz.dense_file import DenseFile
from rcppml_py._io.spz.sparse_file import SparseFile
from rcppml_py._utils.memory import get_available_bytes
from rcppml_py._utils.optional import import_optional
from rcppml_py._utils.options import resolve_thread_count
from rcppml_py._utils.types import Floats, MatrixLike, Names, Streaming
from rcppml_py._utils.validation import check_choice, check_flag, check_integer

# Sparse and dense: the array and the back end's two layouts in double precision, plus a 25% margin.
_FIT_BYTES_PER_ENTRY = {True: 45, False: 30}
_IN_MEMORY_TYPES = np.ndarray, sparse.sparray, sparse.spmatrix, NoneType, int


@dataclass(frozen=True, repr=False)
class StreamedMatrix:
    """A matrix that stays on disk or on a cluster. `stream` returns one; pass it as data."""

    storage: Storage
    stats: _core.ValueStats
    rownames: Names
    colnames: Names
    has_default_index: tuple[bool, bool] = (False, False)

    ndim = 2

    @property
    def shape(self) -> tuple[int, int]:
        return self.storage.shape

    def to_memory(self) -> Any:
        """The full matrix as a NumPy or SciPy array, with its names."""
        panel = self.storage.to_memory(self.stats.stored, resolve_thread_count(None))
        return attach_names(panel.matrix, self.rownames, self.colnames)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a streamed matrix cannot be pickled or copied; call stream() in each process")

    def __repr__(self) -> str:
        location = "on disk" if isinstance(self.storage, DiskStorage) else "on a Dask cluster"
        return "<{} x {} matrix {}, with {:,} non-zeros>".format(*self.shape, location, self.stats.nonzeros)


def open_matrix(data: MatrixLike, streaming: Streaming, panel_cols: int, threads: int) -> MatrixLike:
    """A `StreamedMatrix`, or the matrix in memory."""
    if isinstance(streaming, str):
        check_choice("streaming, unless True or False,", streaming, ("auto",))
    else:
        streaming = check_flag("streaming", streaming)
    panel_cols = check_integer("panel_cols", panel_cols, 0)
    if panel_cols and (streaming is False or isinstance(data, StreamedMatrix)):
        raise ValueError("panel_cols has no effect with streaming=False, or on a result of stream()")
    if streaming is False or (streaming is not True and isinstance(data, _IN_MEMORY_TYPES)):
        return load_matrix(data)
    return _Opener(streaming is True, panel_cols, threads).open(data)


@dataclass(frozen=True)
class _Opener:
    is_forced: bool
    panel_cols: int
    threads: int

    def open(self, data: MatrixLike) -> MatrixLike:
        if isinstance(data, StreamedMatrix):
            return data
        if isinstance(data, str | os.PathLike):
            path = Path(data).expanduser()
            opener = {".spz": self._open_spz, ".h5ad": self._open_h5ad}.get(path.suffix.lower())
            if opener and path.is_file():
                return opener(path) or load_matrix(data)
        if is_anndata(data):
            data = AnnDataLayer.from_anndata(data)
        if isinstance(data, AnnDataLayer) and not data.is_in_memory:
            return self._open_layer(data) or data.to_memory()
        if is_dask(data) or readers.is_on_disk(data):
            storage = self._open_array(data)
            return self._wrap_storage(storage) if storage else load_matrix(data)
        data = load_matrix(data)
        if not self.is_forced:
            return data
        storage = self._open_array(data if isinstance(data, np.ndarray) else Panel(data, self.threads).matrix)
        assert storage
        streamed = self._wrap_storage(storage, *get_dimnames(data))
        return replace(streamed, has_default_index=find_default_indexes(data))

    def _should_stream(self, shape: tuple[int, int], stored_count: int, is_sparse: bool) -> bool:
        byte_count = stored_count * _FIT_BYTES_PER_ENTRY[is_sparse]
        return 0 not in shape and (self.is_forced or byte_count > get_available_bytes())

    def _wrap_storage(self, storage: Storage, rownames: Any = None, colnames: Any = None) -> StreamedMatrix:
        rows, columns = (None if axis is None else list(axis) for axis in (rownames, colnames))
        return StreamedMatrix(storage, storage.compute_stats(self.threads), rows, columns)

    def _open_spz(self, path: Path) -> StreamedMatrix | None:
        with open_container(path, stays_open=True) as container:
            if container.version == DENSE:
                if not (storage := self._spill_to_disk(readers.open_dense_spz(path))):
                    return None
                return self._wrap_storage(storage, *map(DenseFile(container).metadata.get_names, (0, 1)))
            file = SparseFile(container)
            if not self._should_stream(file.shape, file.header.nnz, True):
                return None
            container.verify_checksum()
            storage = DiskStorage.from_sections(file.open_forward(), file.open_transpose(), self.panel_cols)
            return self._wrap_storage(storage, file.metadata.get_names(0), file.metadata.get_names(1))

    def _open_h5ad(self, path: Path) -> StreamedMatrix | None:
        """Only X and the names are read, whereas a backed AnnData loads its layers."""
        anndata, h5py = (import_optional(name, "anndata") for name in ("anndata", "h5py"))
        if not h5py.is_hdf5(path):
            return None
        with h5py.File(path) as file:
            if not all(key in file and "encoding-type" in file[key].attrs for key in ("X", "obs", "var")):
                return None
            array = anndata.io.sparse_dataset(file["X"]) if isinstance(file["X"], h5py.Group) else file["X"]
            if not (storage := self._open_array(array, is_transposed=True)):
                return None
            names = (anndata.io.read_elem(file[key][file[key].attrs["_index"]]) for key in ("var", "obs"))
            return self._wrap_storage(
                storage.transposed(self.threads), *(list(map(str, axis)) for axis in names)
            )

    def _open_layer(self, layer: AnnDataLayer) -> StreamedMatrix | None:
        if not (storage := self._open_array(layer.array, is_transposed=True)):
            return None
        storage, genes = storage.transposed(self.threads), layer.genes
        if genes is not None:
            storage = storage.map_panels(lambda panel: panel.matrix[genes], len(genes), self.threads)
        return self._wrap_storage(storage, *layer.names)

    def _open_array(self, array: Any, is_transposed: bool = False) -> Storage | None:
        """`is_transposed` means that the array's rows become the matrix's columns."""
        if is_dask(array) and np.isnan(array.shape).any():  # as after a filter
            array = array.copy().compute_chunk_sizes()
        require_real_matrix("data", array)
        width = self.panel_cols
        if is_transposed:
            width = -(-width * array.shape[1] // array.shape[0])
        if not is_dask(array):
            return self._spill_to_disk(readers.open_array(array), width)
        if client := _get_active_client():
            from rcppml_py._data.dask.storage import DaskStorage

            return DaskStorage.from_array(client, array, width)
        return self._spill_to_disk(readers.open_dask_array(array), width)

    def _spill_to_disk(self, blocks: readers.BlockReader, panel_cols: int | None = None) -> Storage | None:
        if not self._should_stream(blocks.shape, blocks.stored, blocks.is_sparse):
            return None
        validated = (Panel(block, self.threads).matrix for block in blocks.read())
        width = self.panel_cols if panel_cols is None else panel_cols
        return DiskStorage.from_blocks(
            validated, blocks.axis, blocks.shape, blocks.is_sparse, width, self.threads
        )


def _get_active_client() -> Any:
    if "distributed" not in sys.modules:
        return None
    try:
        return sys.modules["distributed"].get_client()
    except ValueError:
        return None


def load_matrix(data: MatrixLike) -> MatrixLike:
    """Loads a path, a Dask array or a streamed matrix, and reads an AnnData as genes x cells."""
    if isinstance(data, _IN_MEMORY_TYPES) and not hasattr(type(data), "to_memory"):
        return data
    if isinstance(data, str | os.PathLike):
        return read_matrix_file(data)
    if is_dask(data):
        return data.compute()
    if is_anndata(data):
        data = AnnDataLayer.from_anndata(data)
    return data.to_memory() if hasattr(type(data), "to_memory") else data


def load_finite_array(name: str, values: MatrixLike) -> Floats:
    """A small matrix, such as a factor, as a dense float64 array."""
    matrix, view = validate_matrix(name, load_matrix(values), threads=1)
    if view.stats.missing_count or view.stats.infinities:
        raise ValueError(f"{name} contains NaN or Inf")
    return np.asarray(matrix.toarray() if is_sparse(matrix) else matrix, dtype=np.float64)
