"""The layout of a sparse (version 2) file, and access to its sections."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rcppml_py._core import spz
from rcppml_py._io.spz.container import (
    HEADER_BYTES,
    SPARSE,
    Container,
    count_chunks,
    open_container,
    require_format,
)
from rcppml_py._io.spz.metadata import Metadata
from rcppml_py._io.spz.tables import decode_table
from rcppml_py._io.spz.values import QUANT8, VALUE_TYPES
from rcppml_py._utils.atomic_write import PathLike

INDEX_ENTRY_BYTES = 48
HEADER_FIELDS = struct.Struct("<IIQII4xIBBB5xQQQQQ4xfQQIB11x")
TRANSPOSE_PREFIX = struct.Struct("<I")
NO_PERMUTATION = np.empty(0, np.int32)


class SparseHeader(NamedTuple):
    """The fields after the signature, in file order. The offset of an absent section is 0."""

    rows: int
    cols: int
    nnz: int
    chunk_cols: int
    chunk_count: int
    reserved_11: int = 11
    value_code: int = 0
    reserved_1: int = 1
    row_sorted: int = 0
    index_offset: int = HEADER_BYTES
    data_offset_copy: int = 0
    data_offset: int = 0
    transpose_offset: int = 0
    metadata_offset: int = 0
    density: float = 0
    obs_offset: int = 0
    var_offset: int = 0
    transpose_cols: int = 0
    has_names: int = 0

    @property
    def transpose_width(self) -> int:
        return self.transpose_cols or self.chunk_cols

    @property
    def raw_bytes(self) -> int:
        """The size of the matrix as uncompressed CSC."""
        return 12 + 4 * (self.cols + 1) + (4 + VALUE_TYPES[self.value_code].itemsize) * self.nnz


class SparseFile:
    """An open sparse file. Each section is read and validated on first access."""

    def __init__(self, container: Container) -> None:
        if container.version != SPARSE:
            raise ValueError(f"{container.path} is a dense (version 3) file; read it with st_read_dense")
        self.container = container
        self.header = h = SparseHeader(*HEADER_FIELDS.unpack(container.header_fields))
        self.shape = h.rows, h.cols
        container.check_layout(h.rows, h.cols, h.chunk_cols, h.chunk_count, h.metadata_offset)
        require_format(h.value_code < len(VALUE_TYPES), f"the value type {h.value_code} is unknown")
        require_format(h.nnz <= h.rows * h.cols, f"the entry count {h.nnz} exceeds {h.rows} x {h.cols}")
        require_format(h.row_sorted <= 1, f"the row_sorted flag is {h.row_sorted}, not 0 or 1")
        max_offset = h.data_offset - INDEX_ENTRY_BYTES * h.chunk_count
        require_format(HEADER_BYTES <= h.index_offset <= max_offset, "the index offset is invalid")
        self.value_type = VALUE_TYPES[h.value_code]
        self.extents: dict[str, tuple[int, int]] = {}
        end = h.metadata_offset
        for name in ("var", "obs", "transpose", "data"):
            if begin := getattr(h, f"{name}_offset"):
                require_format(begin <= end, f"the {name} offset {begin} is invalid")
                self.extents[name], end = (begin, end), begin

    @cached_property
    def metadata(self) -> Metadata:
        return Metadata(self.container.read_metadata(), self.shape)

    def read_extent(self, name: str) -> bytes:
        begin, end = self.extents.get(name, (0, 0))
        return self.container.file.read(begin, end - begin)

    def read_table(self, name: str) -> pd.DataFrame | None:
        """Read the "obs" or "var" table; None if it is absent."""
        record_count = self.shape[name == "var"]
        return decode_table(self.read_extent(name), record_count) if name in self.extents else None

    def read_index(self) -> bytes:
        return self.container.file.read(self.header.index_offset, INDEX_ENTRY_BYTES * self.header.chunk_count)

    def open_forward(self, reorder: bool = True) -> spz.Section:
        """Open the section of column chunks. Without ``reorder``, permuted rows remain in stored order."""
        row_map = self.metadata.get_row_permutation() if self.header.row_sorted else NO_PERMUTATION
        row_map = row_map if reorder else np.sort(row_map)
        index, width = self.read_index(), self.header.chunk_cols
        return self._open_section(index, self.shape, width, self.extents["data"], row_map)

    def open_transpose(self) -> spz.Section | None:
        """Open the transpose section if it exists and has exactly the values of the forward section.

        The values differ if rows are permuted, and for quant8, which rounds each section separately.
        """
        if "transpose" not in self.extents or self.header.row_sorted or self.value_type == QUANT8:
            return None
        file, (begin, end) = self.container.file, self.extents["transpose"]
        (chunk_count,) = TRANSPOSE_PREFIX.unpack(file.read(begin, TRANSPOSE_PREFIX.size))
        width = self.header.transpose_width
        is_valid_count = chunk_count == count_chunks(self.header.rows, width)
        require_format(is_valid_count, f"the transpose chunk count {chunk_count} is invalid")
        begin += TRANSPOSE_PREFIX.size
        index = file.read(begin, INDEX_ENTRY_BYTES * chunk_count)
        return self._open_section(index, self.shape[::-1], width, (begin + len(index), end), NO_PERMUTATION)

    def _open_section(
        self,
        index: bytes,
        shape: tuple[int, int],
        width: int,
        extent: tuple[int, int],
        row_map: NDArray[np.int32],
    ) -> spz.Section:
        return spz.Section(
            self.container.file,
            index,
            rows=shape[0],
            columns=shape[1],
            chunk_columns=width,
            entries=self.header.nnz,
            value_type=self.value_type.code,
            data_begin=extent[0],
            data_end=extent[1],
            row_map=row_map,
        )


@contextmanager
def open_sparse(path: PathLike) -> Iterator[SparseFile]:
    with open_container(path) as container:
        yield SparseFile(container)
