"""Transposing a matrix that need not fit in memory, in time linear in its entries."""

from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py._io.spz import chunks
from rcppml_py._io.spz.chunks import Csc, build_csc, compute_batch_bounds, concatenate_columns
from rcppml_py._utils.memory import require_memory


class _SpilledArray(NamedTuple):
    """An array in the scratch file."""

    offset: int
    dtype: np.dtype[Any]


class _Run(NamedTuple):
    """Consecutive columns, stored as CSR so that a range of rows is contiguous."""

    width: int
    values: _SpilledArray
    columns: _SpilledArray
    indptr: _SpilledArray


class Transposer:
    """Spills blocks of columns to a scratch file, and yields blocks of rows."""

    def __init__(self, scratch_file: IO[bytes], rows: int) -> None:
        require_memory(32 * rows, f"transposing a matrix with {rows} rows")
        self._scratch_file = scratch_file
        self._row_nnz = np.zeros(rows, np.int64)
        self._runs: list[_Run] = []
        self._pending_blocks: list[Csc] = []
        self._pending_nnz = 0

    def extend(self, blocks: Iterable[Csc]) -> None:
        for block in blocks:
            self._pending_blocks.append(block)
            self._pending_nnz += block.nnz
            if self._pending_nnz >= chunks.BATCH_ENTRIES:
                self._spill()

    def iter_transposed(self, width: int) -> Iterator[Csc]:
        """Yield the columns of the transpose in blocks of complete chunks of `width` columns."""
        self._spill()
        rows = len(self._row_nnz)
        chunk_nnz = np.add.reduceat(self._row_nnz, np.arange(0, rows, width))
        for start, stop in compute_batch_bounds(chunk_nnz):
            begin, end = start * width, min(stop * width, rows)
            blocks = [self._read_rows(run, begin, end) for run in self._runs]
            yield sparse.vstack(blocks, format="csc") if blocks else sparse.csc_array((0, end - begin))

    def _spill(self) -> None:
        if self._pending_blocks:
            csr = concatenate_columns(self._pending_blocks).tocsr()
            self._pending_blocks, self._pending_nnz = [], 0
            self._row_nnz += np.diff(csr.indptr)
            arrays = map(self._write_array, (csr.data, csr.indices, csr.indptr))
            self._runs.append(_Run(csr.shape[1], *arrays))

    def _read_rows(self, run: _Run, begin: int, end: int) -> Csc:
        indptr = self._read_array(run.indptr, begin, end + 1)
        start, stop = int(indptr[0]), int(indptr[-1])
        values, columns = (self._read_array(array, start, stop) for array in (run.values, run.columns))
        return build_csc(values, columns, indptr - start, run.width)

    def _write_array(self, array: NDArray[Any]) -> _SpilledArray:
        spilled = _SpilledArray(self._scratch_file.tell(), array.dtype)
        self._scratch_file.write(array.data)
        return spilled

    def _read_array(self, array: _SpilledArray, begin: int, end: int) -> NDArray[Any]:
        self._scratch_file.seek(array.offset + begin * array.dtype.itemsize)
        return np.frombuffer(self._scratch_file.read((end - begin) * array.dtype.itemsize), array.dtype)
