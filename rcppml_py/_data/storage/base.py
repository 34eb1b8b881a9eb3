"""The storage interface, and its implementation for an array in memory."""

import functools
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py import _core
from rcppml_py._arrays.convert import is_sparse, validate_matrix
from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._core.cuda import import_cuda
from rcppml_py._utils.memory import require_memory
from rcppml_py._utils.types import Floats

_CHUNK_ENTRIES = 1 << 18

type Entries = tuple[NDArray[np.intp], NDArray[np.intp], Floats]  # rows, columns and values
# Returns the replacement for a column panel.
type PanelTransform = Callable[["Panel"], Any]


class Storage(ABC):
    """A matrix read in row panels or column panels. An axis of None selects the faster of the two."""

    shape: tuple[int, int]
    is_sparse: bool

    @abstractmethod
    def iter_panels(self, axis: _core.Axis | None, threads: int) -> Iterator["Panel"]:
        """Loads the panels into this process one at a time, in order."""

    def map[T](self, function: Callable[["Panel"], T], axis: _core.Axis | None, threads: int) -> Iterator[T]:
        """Applies `function` to each panel, in order, in the process that stores the panel."""
        return map(function, self.iter_panels(axis, threads))

    @abstractmethod
    def map_panels(self, transform: PanelTransform, row_count: int, threads: int) -> "Storage":
        """`row_count` is that of the matrices that `transform` returns."""

    @abstractmethod
    def transposed(self, threads: int) -> "Storage": ...

    @abstractmethod
    def load(
        self, layout_options: _core.LayoutOptions, single_precision: bool, threads: int
    ) -> _core.Data: ...

    def load_for_fit(
        self, layout_options: _core.LayoutOptions, single_precision: bool, threads: int
    ) -> _core.Data:
        """Like `load`, on a back end that may keep the factors with the data and so not in host memory."""
        return self.load(layout_options, single_precision, threads)

    def load_on_gpu(
        self, layout_options: _core.LayoutOptions, single_precision: bool, threads: int
    ) -> _core.Data:
        raise ValueError(
            'resource="gpu" does not support data that is streamed from disk or stored by Dask; '
            'pass streaming=False or resource="cpu"'
        )

    def compute_stats(self, threads: int, training: _core.Holdout | None = None) -> _core.ValueStats:
        panel_stats = self.map(lambda panel: panel.compute_stats(panel.threads, training), None, threads)
        return functools.reduce(operator.add, panel_stats)

    def to_memory(self, stored_count: int, threads: int) -> "Panel":
        """Loads the full matrix. `stored_count` is its number of stored entries."""
        byte_count = 24 * stored_count if self.is_sparse else 16 * self.shape[0] * self.shape[1]
        require_memory(byte_count, "loading the full {} x {} matrix".format(*self.shape))
        blocks = [sparse.csc_array(panel.matrix) for panel in self.iter_panels(COLUMNS, threads)]
        matrix = sparse.hstack(blocks, format="csc")  # a copy even of one block, which a worker may hold
        return Panel(matrix if self.is_sparse else matrix.toarray(), threads)


class Panel(Storage):
    """A validated array in memory: a full matrix, or a submatrix whose first entry is at `offset`."""

    def __init__(
        self, matrix: Any, threads: int, offset: tuple[int, int] = (0, 0), name: str = "data"
    ) -> None:
        self.matrix, self.view = validate_matrix(name, matrix, threads)
        self.shape, self.is_sparse = self.matrix.shape, is_sparse(self.matrix)
        self.threads, self.offset = threads, offset
        self._loaded: dict[bool, tuple[_core.LayoutOptions, int, _core.Data]] = {}  # on the CPU, on the GPU

    @classmethod
    def from_offset(cls, axis: _core.Axis, begin: int, matrix: Any, threads: int) -> "Panel":
        return cls(matrix, threads, (begin, 0) if axis == ROWS else (0, begin))

    def get_slice(self, axis: _core.Axis) -> slice:
        return slice(self.offset[axis.value], self.offset[axis.value] + self.shape[axis.value])

    def slice_entries(self, entries: Any) -> Any:
        """This panel's submatrix of `entries`, which has the shape of the full matrix."""
        return (
            entries if entries.shape == self.shape else entries[self.get_slice(ROWS), self.get_slice(COLUMNS)]
        )

    def iter_nonzeros(self) -> Iterator[Entries]:
        """Yields the non-zeros in chunks, with their indices in the full matrix. NaN is skipped."""
        is_csc = getattr(self.matrix, "format", None) == "csc"
        matrix = self.matrix.T if is_csc else self.matrix
        step = max(1, _CHUNK_ENTRIES * matrix.shape[0] // max(matrix.size, 1))
        for begin in range(0, matrix.shape[0], step):
            chunk = sparse.coo_array(matrix[begin : begin + step])
            is_nonzero = np.abs(chunk.data) > 0
            major, minor = (
                chunk.row[is_nonzero].astype(np.intp) + begin,
                chunk.col[is_nonzero].astype(np.intp),
            )
            rows, columns = (minor, major) if is_csc else (major, minor)
            yield rows + self.offset[0], columns + self.offset[1], chunk.data[is_nonzero].astype(np.float64)

    def iter_panels(self, axis: _core.Axis | None, threads: int) -> Iterator["Panel"]:
        yield self

    def map_panels(self, transform: PanelTransform, row_count: int, threads: int) -> "Panel":
        return Panel(transform(self), threads)

    def transposed(self, threads: int) -> "Panel":
        return Panel(self.matrix.T, threads)

    def load(self, layout_options: _core.LayoutOptions, single_precision: bool, threads: int) -> _core.Data:
        return self._load_cached(False, layout_options, single_precision, threads)

    def load_on_gpu(
        self, layout_options: _core.LayoutOptions, single_precision: bool, threads: int
    ) -> _core.Data:
        return self._load_cached(True, layout_options, single_precision, threads)

    def _load_cached(
        self, uses_gpu: bool, layout_options: _core.LayoutOptions, single_precision: bool, threads: int
    ) -> _core.Data:
        """Loading costs several iterations, so the last result is reused if it can be."""
        cached = self._loaded.get(uses_gpu)
        # A fit may have promoted it to double precision, which the next must not inherit.
        key = layout_options, threads, single_precision
        if cached and (*cached[:2], cached[2].is_single_precision) == key:
            return cached[2]
        del cached
        self._loaded.pop(uses_gpu, None)
        backend = import_cuda().create_backend(threads=threads) if uses_gpu else _core.CpuBackend(threads)
        data: _core.Data = backend.load(self.view, layout_options, single_precision)
        self._loaded[uses_gpu] = layout_options, threads, data
        return data

    def compute_stats(self, threads: int, training: _core.Holdout | None = None) -> _core.ValueStats:
        if training is None:
            return self.view.stats
        panel_holdout = training.offset_by(ROWS, self.offset[0]).offset_by(COLUMNS, self.offset[1])
        return self.view.compute_training_stats(panel_holdout, threads)

    def to_memory(self, stored_count: int, threads: int) -> "Panel":
        return self
