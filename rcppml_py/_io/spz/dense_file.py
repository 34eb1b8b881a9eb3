"""The layout of a dense (version 3) file."""

import struct
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rcppml_py._arrays.named import NamedArray, attach_names
from rcppml_py._io.spz.container import (
    DENSE,
    HEADER_BYTES,
    Container,
    count_chunks,
    require_format,
    write_container,
)
from rcppml_py._io.spz.metadata import Metadata
from rcppml_py._io.spz.panels import CODECS, PanelCodec
from rcppml_py._io.spz.values import FLOAT32, FLOAT64
from rcppml_py._utils.memory import require_memory

_HEADER_FIELDS = struct.Struct("<IIQIIIBB2xQQQQQBB46x")
_RAW_ENTRY = struct.Struct("<IIQQ")
_ENCODED_ENTRY = struct.Struct("<II8xQQQ")


class DenseHeader(NamedTuple):
    """The fields after the signature, in file order."""

    rows: int
    cols: int
    nnz: int
    chunk_cols: int
    chunk_count: int
    transpose_chunk_count: int
    value_code: int
    has_transpose: int
    index_offset: int
    data_offset: int
    transpose_index_offset: int
    transpose_data_offset: int
    metadata_offset: int
    codec_code: int
    delta: int


def _get_entry_layout(codec: PanelCodec) -> struct.Struct:
    return _RAW_ENTRY if codec.name == "raw" else _ENCODED_ENTRY


class DenseFile:
    def __init__(self, container: Container) -> None:
        if container.version != DENSE:
            raise ValueError(f"{container.path} is a sparse (version 2) file; read it with st_read")
        self._container, self._file = container, container.file
        self.header = h = DenseHeader(*_HEADER_FIELDS.unpack(container.header_fields))
        container.check_layout(h.rows, h.cols, h.chunk_cols, h.chunk_count, h.metadata_offset)
        require_format(h.nnz == h.rows * h.cols, f"the element count {h.nnz} does not match the shape")
        require_format(h.codec_code < len(CODECS), f"the codec {h.codec_code} is unknown")
        self._codec = PanelCodec(CODECS[h.codec_code], bool(h.delta), h.value_code == FLOAT64.code)
        is_valid_type = h.value_code == FLOAT32.code or self._codec.value_type == FLOAT64
        require_format(is_valid_type, f"the value type {h.value_code} is invalid")
        entry_bytes = _get_entry_layout(self._codec).size
        offsets = [HEADER_BYTES, h.index_offset, h.index_offset + entry_bytes * h.chunk_count, h.data_offset]
        if h.has_transpose:
            count = h.transpose_chunk_count
            require_format(count == count_chunks(h.rows, h.chunk_cols), f"the panel count {count} is invalid")
            index_end = h.transpose_index_offset + entry_bytes * count
            offsets += [h.transpose_index_offset, index_end, h.transpose_data_offset]
        offsets.append(h.metadata_offset)
        require_format(offsets == sorted(offsets), f"the section offsets {offsets} are not ascending")
        self._data_end = offsets[4]

    def _read_panel_index(self) -> list[tuple[int, int, int, int]]:
        """Return (first column, column count, file offset, byte count) for each panel."""
        h, layout = self.header, _get_entry_layout(self._codec)
        index = layout.iter_unpack(self._file.read(h.index_offset, layout.size * h.chunk_count))
        panels = []
        for expected, (start, count, offset, length, *_) in zip(
            range(0, h.cols, h.chunk_cols), index, strict=True
        ):
            is_expected_range = (start, count) == (expected, min(h.chunk_cols, h.cols - expected))
            require_format(is_expected_range, f"the panel at column {expected} has an invalid column range")
            offset += h.data_offset
            require_format(offset + length <= self._data_end, "a panel lies outside its section")
            require_format(self._codec.is_valid_length(length, h.rows * count), "a panel's length is invalid")
            panels.append((start, count, offset, length))
        return panels

    def read(self) -> NDArray[np.float64]:
        h, panels = self.header, self._read_panel_index()
        scratch_bytes = 2 * self._codec.value_type.itemsize * h.rows * min(h.chunk_cols, h.cols)
        require_memory(8 * h.nnz + scratch_bytes, f"a dense {h.rows} x {h.cols} matrix")
        matrix = np.empty((h.rows, h.cols), order="F")
        for (start, count, *_), block in zip(panels if h.rows else [], self.iter_panels(), strict=False):
            with np.errstate(invalid="ignore"):  # widening a signalling NaN
                matrix[:, start : start + count] = block
        return matrix

    def iter_panels(self) -> Iterator[NDArray[np.floating]]:
        rows, itemsize = self.header.rows, self._codec.value_type.itemsize
        for _, count, offset, length in self._read_panel_index():
            require_memory(2 * itemsize * rows * count, f"a dense {rows} x {count} panel")
            yield self._codec.decode(self._file.read(offset, length), rows * count).reshape(count, rows).T

    @cached_property
    def metadata(self) -> Metadata:
        return Metadata(self._container.read_metadata(), (self.header.rows, self.header.cols))


def _encode_index(codec: PanelCodec, panels: Sequence[bytes], rows: int, cols: int, width: int) -> bytes:
    entries, offset, layout = [], 0, _get_entry_layout(codec)
    for start, panel in zip(range(0, cols, width), panels, strict=False):
        count = min(width, cols - start)
        raw_bytes = [4 * rows * count] if layout is _ENCODED_ENTRY else []
        entries.append(layout.pack(start, count, offset, len(panel), *raw_bytes))
        offset += len(panel)
    return b"".join(entries)


def write_dense(
    output: IO[bytes],
    shape: tuple[int, int],
    width: int,
    codec: PanelCodec,
    forward: Sequence[bytes],
    transpose: Sequence[bytes] | None,
    metadata: bytes,
) -> None:
    (rows, cols), transpose_panels = shape, transpose or []
    index = _encode_index(codec, forward, rows, cols, width)
    transpose_index = _encode_index(codec, transpose_panels, cols, rows, width)
    data_offset = HEADER_BYTES + len(index)
    transpose_offset = data_offset + sum(map(len, forward))
    transpose_data_offset = transpose_offset + len(transpose_index)
    header = DenseHeader(
        rows=rows,
        cols=cols,
        nnz=rows * cols,
        chunk_cols=width,
        chunk_count=len(forward),
        transpose_chunk_count=len(transpose_panels),
        value_code=(FLOAT64 if codec.is_float64 else FLOAT32).code,
        has_transpose=transpose is not None,
        index_offset=HEADER_BYTES,
        data_offset=data_offset,
        transpose_index_offset=0 if transpose is None else transpose_offset,
        transpose_data_offset=0 if transpose is None else transpose_data_offset,
        metadata_offset=transpose_data_offset + sum(map(len, transpose_panels)),
        codec_code=CODECS.index(codec.name),
        delta=codec.delta,
    )
    body = [index, *forward, transpose_index, *transpose_panels]
    write_container(output, DENSE, _HEADER_FIELDS.pack(*header), body, metadata, header.chunk_count)


def read_dense(container: Container) -> NamedArray:
    file = DenseFile(container)
    container.verify_checksum()
    metadata = file.metadata
    return attach_names(file.read(), metadata.get_names(0), metadata.get_names(1))
