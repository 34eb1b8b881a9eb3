"""The temporary files of a sparse file that is written one block of columns at a time."""

from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from rcppml_py._core import spz
from rcppml_py._io.spz.chunks import ChunkReader, Csc, concatenate_columns, slice_columns
from rcppml_py._io.spz.container import MAX_EXTENT
from rcppml_py._io.spz.encoding import EncodedSection, narrow_dtypes
from rcppml_py._io.spz.sparse_file import SparseHeader
from rcppml_py._io.spz.transposer import Transposer
from rcppml_py._io.spz.values import ValueType
from rcppml_py._io.spz.write_plan import WritePlan


class ScratchColumns:
    """The columns written so far, encoded into temporary files next to the output path."""

    def __init__(self, plan: WritePlan, rows: int, value_type: ValueType, cleanup: ExitStack) -> None:
        self._plan, self._rows, self._cleanup = plan, rows, cleanup
        directory = TemporaryDirectory(".tmp", ".rcppml-", plan.path.parent)
        self._directory = Path(cleanup.enter_context(directory))
        width = plan.get_chunk_width(rows, MAX_EXTENT)
        self._forward = plan.create_encoder(self._open_file(value_type.name), value_type, width)
        self._transposer = Transposer(self._open_file("rows"), rows) if plan.include_transpose else None
        self._pending_blocks: list[Csc] = []  # columns that do not yet fill a chunk
        self._pending_columns = 0

    def _open_file(self, name: str) -> IO[bytes]:
        return self._cleanup.enter_context((self._directory / name).open("w+b"))

    def append(self, block: Csc, value_type: ValueType) -> None:
        if value_type != self._forward.value_type:
            self._reencode(value_type)
        block = narrow_dtypes(block, value_type).copy()  # the caller may reuse its arrays
        if self._transposer:
            self._transposer.extend([block])
        self._pending_blocks.append(block)
        self._pending_columns += block.shape[1]
        if self._pending_columns >= self._forward.width:
            joined = concatenate_columns(self._pending_blocks)
            self._pending_columns %= self._forward.width
            split = joined.shape[1] - self._pending_columns
            self._forward.append(slice_columns(joined, 0, split))
            self._pending_blocks = [slice_columns(joined, split, joined.shape[1]).copy()]

    def finish_sections(
        self, shape: tuple[int, int]
    ) -> tuple[SparseHeader, EncodedSection, EncodedSection | None]:
        """Return the header, the forward section and the transpose section."""
        forward = self._forward.finish_section([concatenate_columns(self._pending_blocks)])
        header = self._plan.create_header(shape, self._forward.nnz, self._forward.value_type)
        if self._transposer is None:
            return header, forward, None
        width = header.transpose_width
        encoder = self._plan.create_encoder(self._open_file("transpose"), self._forward.value_type, width)
        return header, forward, encoder.finish_section(self._transposer.iter_transposed(width))

    def _reencode(self, value_type: ValueType) -> None:
        """Re-encode the written chunks as `value_type`. Types only widen, so this runs at most four times."""
        previous = self._forward
        previous.output.close()
        self._forward = self._plan.create_encoder(
            self._open_file(value_type.name), value_type, previous.width
        )
        path = self._directory / previous.value_type.name
        with closing(spz.File(path)) as file:
            for batch in ChunkReader(
                previous.open_section(file, self._rows), self._plan.threads
            ).iter_batches():
                self._forward.append(batch)
        path.unlink()
