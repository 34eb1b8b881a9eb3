"""Decodes selected chunks, columns and rows of a section into SciPy arrays."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py._core import spz
from rcppml_py._utils.memory import require_memory

type Csc = "sparse.csc_array[Any]"
type Indices = NDArray[np.int64]

# The approximate number of entries in memory at a time during a batched pass over a file.
BATCH_ENTRIES = 1 << 22


def build_csc(values: NDArray[Any], indices: NDArray[Any], indptr: NDArray[Any], row_count: int) -> Csc:
    # SciPy would promote the row indices to the dtype of a 64-bit indptr.
    indptr = indptr.astype(np.int32, copy=False) if len(values) < 2**31 else indptr
    return sparse.csc_array((values, indices, indptr), shape=(row_count, len(indptr) - 1))


def slice_columns(matrix: Csc, begin: int, end: int) -> Csc:
    """Return ``matrix[:, begin:end]`` without SciPy's pass over the entries."""
    indptr = matrix.indptr[begin : end + 1]
    entries = slice(indptr[0], indptr[-1])
    return build_csc(matrix.data[entries], matrix.indices[entries], indptr - indptr[0], matrix.shape[0])


def concatenate_columns(blocks: Sequence[Csc]) -> Csc:
    return blocks[0] if len(blocks) == 1 else sparse.hstack(blocks, format="csc")


def compute_batch_bounds(entry_counts: NDArray[Any]) -> list[tuple[int, int]]:
    """Partition items with these `entry_counts` into (begin, end) ranges of about BATCH_ENTRIES entries."""
    batch = (np.cumsum(entry_counts) - entry_counts) // BATCH_ENTRIES
    starts = np.flatnonzero(np.diff(batch, prepend=-1)).tolist()
    return list(zip(starts, [*starts[1:], len(entry_counts)], strict=False))


class ChunkReader:
    """Reads a section, decoding only the required chunks."""

    def __init__(self, section: spz.Section, threads: int) -> None:
        self._section, self._threads = section, threads
        self._entry_counts = section.count_chunk_entries()
        self._all_chunks = np.arange(len(self._entry_counts), dtype=np.int64)

    def decode(self, chunks: Indices) -> Csc:
        """Decode the chunks with these indices and concatenate their columns."""
        section, entry_count = self._section, int(self._entry_counts[chunks].sum())
        column_count = min(len(chunks) * section.chunk_columns, section.columns)
        byte_count = (12 if entry_count < 2**31 else 20) * entry_count + 12 * column_count
        require_memory(byte_count, f"reading {column_count} columns with {entry_count} entries")
        return build_csc(*section.decode(chunks, self._threads), section.rows)

    def iter_batches(self) -> Iterator[Csc]:
        """Yield the full section in batches of chunks."""
        for begin, end in compute_batch_bounds(self._entry_counts):
            yield self.decode(self._all_chunks[begin:end])

    def _find_chunks(self, cols: Indices | None) -> Indices:
        return self._all_chunks if cols is None else np.unique(cols // self._section.chunk_columns)

    def count_entries(self, cols: Indices | None) -> int:
        """Count the entries that must be decoded to read `cols`."""
        return int(self._entry_counts[self._find_chunks(cols)].sum())

    def select(self, rows: Indices | None, cols: Indices | None) -> Csc:
        """Read `rows` and `cols` in the specified order; None selects the full axis."""
        chunks, width = self._find_chunks(cols), self._section.chunk_columns
        if rows is None and cols is None:
            return self.decode(chunks)
        if rows is not None:
            require_memory(8 * self._section.rows, f"selecting among {self._section.rows} rows")
        unique_cols, order = (None, None) if cols is None else np.unique(cols, return_inverse=True)
        blocks = []
        for begin, end in compute_batch_bounds(self._entry_counts[chunks]) or [(0, 0)]:
            batch = chunks[begin:end]
            block = self.decode(batch)
            if unique_cols is not None:
                batch_cols = unique_cols[np.isin(unique_cols // width, batch)]
                block = block[:, np.searchsorted(batch, batch_cols // width) * width + batch_cols % width]
            blocks.append(block if rows is None else block[rows, :])
        result = concatenate_columns(blocks)
        if order is not None and not np.array_equal(order, np.arange(result.shape[1])):
            result = result[:, order]
        result.sort_indices()
        return result
