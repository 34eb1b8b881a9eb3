"""A Dask array as panels of full rows and of full columns, which stay on the workers."""

import math
import threading
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from distributed import Client, futures_of
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py import _core
from rcppml_py._arrays.convert import is_sparse
from rcppml_py._core import AXES, COLUMNS, ROWS, get_other_axis
from rcppml_py._data.storage.readers import validate_chunk

# A panel converts the entire fixed factor, or adds to the sums of all its rows, so it needs many entries for
# each of those.
_PANEL_ENTRIES, _MIN_ENTRIES_PER_FIXED_ROW = 1 << 25, 16
_MAX_BIN_COUNT = 1 << 13  # of the non-zero counts along an axis, apart from one for each chunk


class Panels(NamedTuple):
    futures: list[Any]
    bounds: list[int]
    shard_starts: list[int]  # the index of each worker's first panel, and the panel count
    threads: int  # for a task on one panel


class PartitionedArray:
    """An array partitioned by rows and by columns. Each partitioning is built on demand and persisted."""

    def __init__(self, client: Client, array: Any, panel_cols: int) -> None:
        self.client, self.panel_cols, self.shape = client, panel_cols, array.shape
        self._source = client.persist(_map_chunks(validate_chunk, array))
        widths = [math.ceil(size / _MAX_BIN_COUNT) for size in self.shape]
        counts = client.gather(
            client.map(_count_nonzeros, _get_futures(self._source), pure=False, bin_widths=widths)
        )
        grid = np.arange(len(counts)).reshape(array.numblocks)
        self.is_sparse = any(is_chunk_sparse for *_, is_chunk_sparse in counts)
        self._bin_counts = [
            np.concatenate([sum(counts[index][axis_index] for index in indices) for indices in axis_grid])
            for axis_index, axis_grid in enumerate((grid, grid.T))
        ]
        self._bin_ends = [_get_bin_ends(array.chunks[axis.value], widths[axis.value]) for axis in AXES]
        self._panels: dict[_core.Axis, Panels] = {}
        self._lock = threading.Lock()

    def get_panels(self, axis: _core.Axis) -> Panels:
        require_running_client(self.client)
        with self._lock:  # rechunking replaces the source, so it must not run concurrently
            if axis not in self._panels:
                self._panels[axis] = self._rechunk(axis)
        return self._panels[axis]

    def _rechunk(self, axis: _core.Axis) -> Panels:
        from dask import array

        thread_counts = self.client.nthreads()
        bounds = self._compute_bounds(axis, max(len(thread_counts), 1))
        convert = partial(_convert_layout, axis=axis, as_sparse=self.is_sparse)
        chunks = {axis.value: tuple(np.diff(bounds).tolist()), get_other_axis(axis).value: -1}
        rechunked = self.client.persist(_map_chunks(convert, self._source).rechunk(chunks, method="tasks"))
        sources = _get_futures(rechunked)
        shard_count = min(max(len(thread_counts), 1), len(sources))
        starts = [len(sources) * shard // shard_count for shard in range(shard_count + 1)]
        # Each panel is put where its shard will be, so that no second worker holds a copy.
        futures = [
            self.client.submit(
                convert, source, pure=False, workers=workers, allow_other_workers=bool(workers)
            )
            for shard, (begin, end) in enumerate(pairwise(starts))
            for workers in [sorted(thread_counts)[shard : shard + 1] or None]
            for source in sources[begin:end]
        ]
        blocks = [
            array.from_delayed(future, block.shape, meta=np.empty((0, 0)))
            for future, block in zip(futures, rechunked.blocks.ravel(), strict=True)
        ]
        self._source = array.concatenate(blocks, axis.value)
        return Panels(futures, bounds, starts, max(sum(thread_counts.values()) // len(futures), 1))

    def _compute_bounds(self, axis: _core.Axis, worker_count: int) -> list[int]:
        """Panels of about equal work, whose count is a multiple of `worker_count`."""
        major_count, minor_count = self.shape[axis.value], self.shape[get_other_axis(axis).value]
        if self.panel_cols:
            width = self.panel_cols if axis == COLUMNS else -(-self.panel_cols * major_count // minor_count)
            return [*range(0, major_count, width), major_count]
        ends = self._bin_ends[axis.value]
        work = np.cumsum(self._bin_counts[axis.value]) + ends
        max_work = max(_PANEL_ENTRIES, _MIN_ENTRIES_PER_FIXED_ROW * minor_count)
        count = worker_count * math.ceil(work[-1] / max_work / worker_count)
        boundaries = ends[np.searchsorted(work, work[-1] * np.arange(1, count) / count)]
        return sorted({0, *boundaries.tolist(), major_count})


def require_running_client(client: Client) -> None:
    if client.status != "running":
        raise RuntimeError("the Dask client that stored this matrix is closed; call stream() again")


def _get_bin_ends(chunk_sizes: tuple[int, ...], bin_width: int) -> NDArray[np.int64]:
    """Each chunk starts a new bin."""
    ranges = pairwise(np.cumsum((0, *chunk_sizes)))
    return np.concatenate([np.minimum(np.arange(*span, bin_width) + bin_width, span[1]) for span in ranges])


def _map_chunks(function: Callable[[Any], Any], array: Any) -> Any:
    return array.map_blocks(function, meta=np.empty((0, 0)))


def _get_futures(array: Any) -> list[Any]:
    return sorted(futures_of(array), key=lambda future: future.key[1:])


# The rest runs on the workers.


def _count_nonzeros(chunk: Any, bin_widths: list[int]) -> tuple[NDArray[np.int64], NDArray[np.int64], bool]:
    """The counts in bins of rows and in bins of columns."""
    counts = (
        np.count_nonzero(chunk, axis=axis) if not is_sparse(chunk) else chunk.count_nonzero(axis=axis)
        for axis in (1, 0)
    )
    rows, columns = (
        np.add.reduceat(values, np.arange(0, len(values), width), dtype=np.int64)
        for values, width in zip(counts, bin_widths, strict=True)
    )
    return rows, columns, is_sparse(chunk)


def _convert_layout(chunk: Any, axis: _core.Axis, as_sparse: bool) -> Any:
    if as_sparse:
        return sparse.csr_array(chunk) if axis == ROWS else sparse.csc_array(chunk)
    return np.asarray(chunk, order="C" if axis == ROWS else "F")
