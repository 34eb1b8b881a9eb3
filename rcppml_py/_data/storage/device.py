"""A matrix that is already in a GPU's memory."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py import _core
from rcppml_py._arrays.convert import require_real_matrix
from rcppml_py._core import COLUMNS, ROWS, get_other_axis
from rcppml_py._core.cuda import find_gpu_problem, import_cuda
from rcppml_py._data.storage.base import Panel, PanelTransform, Storage
from rcppml_py._utils.types import Names


@dataclass(frozen=True)
class DeviceStorage(Storage):
    """`values` and `indices` are vectors with `__cuda_array_interface__`, whose `get()` copies to the host.

    Fits read them on the device. Everything else, such as a mask, works on a copy on the host.
    """

    shape: tuple[int, int]
    major_axis: _core.Axis
    values: Any
    indices: Any = None  # this and the next are None if the matrix is dense
    starts: NDArray[np.int64] | None = None

    @classmethod
    def from_cupy(cls, name: str, matrix: Any) -> Self:
        require_real_matrix(name, matrix)
        if problem := find_gpu_problem():
            raise RuntimeError(f"{name} is a CuPy array, but {problem}; pass {name}.get()")
        matrix = matrix if matrix.dtype in (np.float32, np.float64) else matrix.astype(np.float64)
        if not hasattr(matrix, "format"):
            is_row_major = not matrix.flags.f_contiguous
            return cls(
                matrix.shape, ROWS if is_row_major else COLUMNS, matrix.ravel("C" if is_row_major else "F")
            )
        matrix = matrix if matrix.format in ("csr", "csc") else matrix.tocsc()
        if not matrix.has_canonical_format:
            matrix = matrix.copy()
            matrix.sum_duplicates()
        axis = ROWS if matrix.format == "csr" else COLUMNS
        return cls(matrix.shape, axis, matrix.data, matrix.indices, matrix.indptr.get().astype(np.int64))

    @property
    def is_sparse(self) -> bool:  # type: ignore[override]
        return self.starts is not None

    @cached_property
    def view(self) -> Any:
        return import_cuda().DeviceInput(
            axis=self.major_axis,
            major_count=self.shape[self.major_axis.value],
            minor_count=self.shape[1 - self.major_axis.value],
            value=self.values,
            start=self.starts,
            index=self.indices,
        )

    def to_memory(self, stored_count: int, threads: int) -> Panel:
        is_row_major = self.major_axis == ROWS
        if self.starts is None:
            return Panel(self.values.get().reshape(self.shape, order="C" if is_row_major else "F"), threads)
        arrays = self.values.get(), self.indices.get(), self.starts
        return Panel((sparse.csr_array if is_row_major else sparse.csc_array)(arrays, self.shape), threads)

    def iter_panels(self, axis: _core.Axis | None, threads: int) -> Iterator[Panel]:
        yield self.to_memory(0, threads)

    def map_panels(self, transform: PanelTransform, row_count: int, threads: int) -> Panel:
        return self.to_memory(0, threads).map_panels(transform, row_count, threads)

    def transposed(self, threads: int) -> Self:
        return replace(self, shape=self.shape[::-1], major_axis=get_other_axis(self.major_axis))

    def compute_stats(self, threads: int, training: _core.Holdout | None = None) -> _core.ValueStats:
        stats: _core.ValueStats = self.view.compute_training_stats(training) if training else self.view.stats
        return stats

    def load(self, layout_options: _core.LayoutOptions, single_precision: bool, threads: int) -> _core.Data:
        return self.to_memory(0, threads).load(layout_options, single_precision, threads)

    def load_on_gpu(
        self, layout_options: _core.LayoutOptions, single_precision: bool, threads: int
    ) -> _core.Data:
        backend = import_cuda().create_backend(self.view.device, threads)
        data: _core.Data = self.view.load(backend, layout_options, single_precision)
        return data


@dataclass(eq=False)
class GpuMatrix:
    """A sparse matrix in a GPU's memory. `st_read_gpu` makes one, and `nmf` takes it as data.

    Attributes:
        m, n, nnz: Its numbers of rows, columns and stored entries.
        device: The index of the GPU.
    """

    m: int
    n: int
    nnz: int
    device: int
    rownames: Names
    colnames: Names
    _storage: DeviceStorage | None

    ndim = 2

    @property
    def dim(self) -> tuple[int, int]:
        return self.m, self.n

    shape = dim

    def __repr__(self) -> str:
        state = f"on GPU {self.device}" if self._storage else "freed"
        return f"<{self.m} x {self.n} matrix with {self.nnz:,} non-zeros, {state}>"


def open_device_matrix(name: str, data: Any) -> DeviceStorage | None:
    """None unless `data` is in a GPU's memory."""
    if not isinstance(data, GpuMatrix):
        is_cupy = type(data).__module__.partition(".")[0] in ("cupy", "cupyx")
        return DeviceStorage.from_cupy(name, data) if is_cupy else None
    if data._storage is None:
        raise ValueError(f"{name} was freed by st_free_gpu; read it again with st_read_gpu")
    return data._storage
