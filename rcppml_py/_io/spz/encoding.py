"""Encodes columns into sections, and writes the sections as a sparse file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import IO, Any, NamedTuple

import numpy as np

from rcppml_py._core import spz
from rcppml_py._io.spz.chunks import Csc, build_csc
from rcppml_py._io.spz.container import HEADER_BYTES, SPARSE, write_container
from rcppml_py._io.spz.sparse_file import (
    HEADER_FIELDS,
    INDEX_ENTRY_BYTES,
    NO_PERMUTATION,
    TRANSPOSE_PREFIX,
    SparseHeader,
)
from rcppml_py._io.spz.strategy import SpzWriteStrategy
from rcppml_py._io.spz.values import FLOAT16, ValueType, cast_values


class EncodedSection(NamedTuple):
    chunk_index: bytes
    size: int
    data: Iterable[bytes]


class Annotations(NamedTuple):
    """The encoded sections that follow the matrix. An absent table is empty."""

    obs: bytes
    var: bytes
    metadata: bytes


def narrow_dtypes(matrix: Csc, value_type: ValueType) -> Csc:
    values = cast_values(matrix.data, value_type.buffer_dtype)
    return build_csc(values, matrix.indices, matrix.indptr, matrix.shape[0])


@dataclass
class SectionEncoder:
    """Appends encoded chunks to ``output``. Except in the last block, ``width`` divides the column count."""

    output: IO[bytes]
    value_type: ValueType
    width: int
    strategy: SpzWriteStrategy
    threads: int

    def __post_init__(self) -> None:
        self.index = bytearray()
        self.column_count = self.nnz = self.size = 0

    def append(self, block: Csc) -> None:
        values: Any = cast_values(block.data, self.value_type.buffer_dtype)
        if self.value_type == FLOAT16:
            values = self.strategy.cast_to_float16(values)
        index, chunks = spz.encode(
            np.require(values, requirements=["C", "A"]),
            np.ascontiguousarray(block.indices, np.int32),
            block.indptr.astype(np.int64),
            value_type=self.value_type.code,
            chunk_columns=self.width,
            first_column=self.column_count,
            first_byte=self.size,
            threads=self.threads,
        )
        self.output.writelines(chunks)
        self.index += index
        self.column_count += block.shape[1]
        self.nnz += block.nnz
        self.size += sum(map(len, chunks))

    def finish_section(self, blocks: Iterable[Csc] = ()) -> EncodedSection:
        """Append the final `blocks` and return the encoded section."""
        for block in blocks:
            self.append(block)
        return EncodedSection(bytes(self.index), self.size, self._iter_output())

    def open_section(self, file: spz.File, rows: int, begin: int = 0) -> spz.Section:
        """Open the chunks written so far; `file` is ``output`` opened for reading, with them at `begin`."""
        return spz.Section(
            file,
            bytes(self.index),
            rows=rows,
            columns=self.column_count,
            chunk_columns=self.width,
            entries=self.nnz,
            value_type=self.value_type.code,
            data_begin=begin,
            data_end=begin + self.size,
            row_map=NO_PERMUTATION,
        )

    def _iter_output(self) -> Iterator[bytes]:
        self.output.seek(0)
        while buffer := self.output.read(1 << 18):
            yield buffer


def write_sparse(
    output: IO[bytes],
    header: SparseHeader,
    forward: EncodedSection,
    transpose: EncodedSection | None,
    annotations: Annotations,
) -> SparseHeader:
    """Write a complete file, and return its header with the offsets set."""
    transpose_prefix = b""
    if transpose is not None:
        chunk_count = len(transpose.chunk_index) // INDEX_ENTRY_BYTES
        transpose_prefix = TRANSPOSE_PREFIX.pack(chunk_count) + transpose.chunk_index
    obs, var, metadata = annotations
    data_offset = HEADER_BYTES + len(forward.chunk_index)
    transpose_offset = data_offset + forward.size
    obs_offset = transpose_offset + len(transpose_prefix) + (transpose.size if transpose else 0)
    element_count = np.float32(header.rows) * np.float32(header.cols)
    header = header._replace(
        index_offset=HEADER_BYTES,
        data_offset=data_offset,
        data_offset_copy=data_offset,
        transpose_offset=transpose_offset if transpose else 0,
        obs_offset=obs_offset if obs else 0,
        var_offset=obs_offset + len(obs) if var else 0,
        metadata_offset=obs_offset + len(obs) + len(var),
        density=float(np.float32(header.nnz) / element_count) if element_count else 0,
    )
    transpose_data = transpose.data if transpose else []
    body = chain([forward.chunk_index], forward.data, [transpose_prefix], transpose_data, [obs, var])
    write_container(output, SPARSE, HEADER_FIELDS.pack(*header), body, metadata, header.chunk_count)
    return header
