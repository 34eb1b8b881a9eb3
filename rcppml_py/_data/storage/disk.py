"""A matrix as encoded chunks on disk: those of a .spz file, or of scratch files."""

import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse

from rcppml_py import _core
from rcppml_py._core import COLUMNS, ROWS, get_other_axis, spz
from rcppml_py._data.storage.base import Panel, PanelTransform, Storage
from rcppml_py._data.storage.cache_file import open_cache_file
from rcppml_py._io.spz.chunks import ChunkReader, Csc
from rcppml_py._io.spz.encoding import SectionEncoder, narrow_dtypes
from rcppml_py._io.spz.strategy import SpzWriteStrategy
from rcppml_py._io.spz.transposer import Transposer
from rcppml_py._io.spz.values import ValueRange, ValueType

# A thread needs about 20 bytes per chunk entry. A file's chunks are reused up to _MAX_CHUNK_ENTRIES.
_MAX_CHUNK_ENTRIES, _CHUNK_ENTRIES = 1 << 22, 1 << 18
_SIMD_WIDTH = 16


class _AxisSections:
    """The rows or the columns of a matrix, as the columns of sections that are written on demand."""

    def __init__(
        self, minor_count: int, max_chunk_width: int, file_section: spz.Section | None = None
    ) -> None:
        self.minor_count, self.max_chunk_width, self.file_section = minor_count, max_chunk_width, file_section
        self.sections = [file_section] if file_section and self._is_usable(file_section) else []
        self.lock = threading.Lock()

    def _is_usable(self, section: spz.Section) -> bool:
        if self.max_chunk_width:
            return min(section.chunk_columns, section.columns) <= self.max_chunk_width
        return section.chunk_columns == 1 or int(section.count_chunk_entries().max()) <= _MAX_CHUNK_ENTRIES

    @property
    def is_available(self) -> bool:
        return bool(self.sections or self.file_section)

    def iter_blocks(self, threads: int) -> Iterator[Csc]:
        for section in self.sections or filter(None, [self.file_section]):
            yield from ChunkReader(section, threads).iter_batches()

    def iter_transposed_blocks(self, threads: int) -> Iterator[Csc]:
        with tempfile.TemporaryFile() as scratch:
            transposer = Transposer(scratch, self.minor_count)
            transposer.extend(
                narrow_dtypes(block, _select_lossless_type(block)) for block in self.iter_blocks(threads)
            )
            yield from transposer.iter_transposed(1)

    def write(self, blocks: Iterable[Any], threads: int) -> None:
        """Each block becomes a section of a scratch file, to avoid the size limits of one section."""
        directory, layouts = Path(tempfile.mkdtemp(prefix="rcppml_py-")), []
        try:
            with (directory / "chunks").open("wb") as stream:
                for array in blocks:
                    block: Csc = sparse.csc_array(array)
                    value_type, width = _select_lossless_type(block), self._select_chunk_width(block)
                    encoder = SectionEncoder(stream, value_type, width, SpzWriteStrategy(), threads)
                    begin = stream.tell()
                    encoder.append(block)
                    layouts.append((begin, encoder))
            file = spz.File(directory / "chunks")
        finally:
            # The open file stays readable after the unlink, so a killed process leaks no file.
            shutil.rmtree(directory, ignore_errors=True)
        if directory.exists():  # Windows and NFS retain a file while it is open
            weakref.finalize(self, _close_and_remove, file, directory)
        self.sections = [encoder.open_section(file, self.minor_count, begin) for begin, encoder in layouts]

    def _select_chunk_width(self, block: Csc) -> int:
        per_column = max(block.nnz / block.shape[1], 1)
        aligned_width = _SIMD_WIDTH * max(1, min(int(_CHUNK_ENTRIES / per_column), 4096) // _SIMD_WIDTH)
        return self.max_chunk_width or min(aligned_width, max(1, int(_MAX_CHUNK_ENTRIES / per_column)))


def _close_and_remove(file: spz.File, directory: Path) -> None:
    file.close()
    shutil.rmtree(directory, ignore_errors=True)


def _select_lossless_type(block: Csc) -> ValueType:
    value_range = ValueRange().include_values(block.data)
    return value_range.get_integer_type() or SpzWriteStrategy().get_float_type(value_range.fits_float32)


@dataclass(frozen=True)
class DiskStorage(Storage):
    shape: tuple[int, int]
    is_sparse: bool
    preferred_axis: _core.Axis
    by_axis: tuple[_AxisSections, _AxisSections]  # the rows, and the columns

    @classmethod
    def from_sections(cls, forward: spz.Section, transpose: spz.Section | None, panel_cols: int) -> Self:
        shape = forward.rows, forward.columns
        return cls(shape, True, COLUMNS, _create_axis_sections(shape, panel_cols, transpose, forward))

    @classmethod
    def from_blocks(
        cls,
        blocks: Iterable[Any],
        axis: _core.Axis,
        shape: tuple[int, int],
        is_sparse: bool,
        panel_cols: int,
        threads: int,
    ) -> Self:
        """The blocks are validated panels along `axis`."""
        by_axis = _create_axis_sections(shape, panel_cols)
        by_axis[axis.value].write((block.T if axis == ROWS else block for block in blocks), threads)
        return cls(shape, is_sparse, axis, by_axis)

    def _get_sections(self, axis: _core.Axis, threads: int) -> list[spz.Section]:
        target, source = self.by_axis[axis.value], self.by_axis[get_other_axis(axis).value]
        with target.lock:  # concurrent fits share one copy
            if not target.sections:
                read_blocks = target.iter_blocks if target.is_available else source.iter_transposed_blocks
                target.write(read_blocks(threads), threads)
        return target.sections

    def iter_panels(self, axis: _core.Axis | None, threads: int) -> Iterator[Panel]:
        axis, offset = self.preferred_axis if axis is None else axis, 0
        if not self.by_axis[axis.value].is_available:
            self._get_sections(axis, threads)
        for block in self.by_axis[axis.value].iter_blocks(threads):
            yield Panel.from_offset(axis, offset, block.T if axis == ROWS else block, threads)
            offset += block.shape[1]

    def map_panels(self, transform: PanelTransform, row_count: int, threads: int) -> Self:
        blocks = (Panel(matrix, threads).matrix for matrix in self.map(transform, COLUMNS, threads))
        panel_cols = self.by_axis[COLUMNS.value].max_chunk_width
        return self.from_blocks(
            blocks, COLUMNS, (row_count, self.shape[1]), self.is_sparse, panel_cols, threads
        )

    def transposed(self, threads: int) -> Self:
        return replace(
            self,
            shape=self.shape[::-1],
            preferred_axis=get_other_axis(self.preferred_axis),
            by_axis=self.by_axis[::-1],
        )

    def load(self, layout_options: _core.LayoutOptions, single_precision: bool, threads: int) -> _core.Data:
        return _core.open_spz_data(
            _core.CpuBackend(threads),
            self.shape,
            self.preferred_axis,
            lambda axis: self._get_sections(axis, threads),
            *open_cache_file(),
            layout_options,
            single_precision,
        )


def _create_axis_sections(
    shape: tuple[int, int],
    panel_cols: int,
    rows: spz.Section | None = None,
    columns: spz.Section | None = None,
) -> tuple[_AxisSections, _AxisSections]:
    """A row panel covers the same fraction of the matrix as a column panel."""
    panel_rows = int(np.ceil(min(panel_cols / shape[1], 1) * shape[0]))
    return _AxisSections(shape[1], panel_rows, rows), _AxisSections(shape[0], panel_cols, columns)
