"""The validated options and the final write step common to the sparse writers."""

import time
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from rcppml_py._arrays.named import NameArray
from rcppml_py._io.spz.container import SPARSE, count_chunks
from rcppml_py._io.spz.encoding import Annotations, EncodedSection, SectionEncoder, write_sparse
from rcppml_py._io.spz.metadata import encode_metadata
from rcppml_py._io.spz.sparse_file import SparseHeader
from rcppml_py._io.spz.strategy import SpzWriteStrategy
from rcppml_py._io.spz.tables import encode_table
from rcppml_py._io.spz.values import (
    FLOAT16,
    FLOAT32,
    FLOAT64,
    QUANT8,
    ValueRange,
    ValueType,
    require_in_range,
)
from rcppml_py._utils.atomic_write import PathLike, open_atomic_write, resolve_writable_path
from rcppml_py._utils.options import is_verbose, resolve_thread_count
from rcppml_py._utils.result import Result
from rcppml_py._utils.validation import check_choice, check_flag, check_integer, check_positive

_FIXED_TYPES = {"fp16": FLOAT16, "quant8": QUANT8, "fp64": FLOAT64}


@dataclass(frozen=True, eq=False, repr=False)
class SparseWritten(Result):
    """The result of a sparse writer. ``raw_bytes`` is the size as uncompressed CSC."""

    raw_bytes: int
    compressed_bytes: int
    ratio: float
    compress_ms: float
    num_chunks: int
    version: int
    has_rownames: bool
    has_colnames: bool
    has_transpose: bool
    has_obs: bool
    has_var: bool


class ChunkWidth:
    """A chunk width, specified in columns or as the byte count of a dense float32 chunk."""

    def __init__(self, prefix: str, columns: int | None, byte_count: float | None) -> None:
        self._columns = None if columns is None else check_integer(f"{prefix}chunk_cols", columns, 1)
        self._byte_count = None if byte_count is None else check_positive(f"{prefix}chunk_bytes", byte_count)

    def resolve(self, rows: int, cols: int) -> int | None:
        if self._columns is not None or self._byte_count is None:
            return self._columns
        return max(1, min(cols, int(self._byte_count // (4 * max(rows, 1)))))


def encode_annotations(
    shape: tuple[int, int], names: tuple[NameArray | None, NameArray | None], obs: Any, var: Any
) -> Annotations:
    return Annotations(
        encode_table(obs, "obs", shape[0], names[0]),
        encode_table(var, "var", shape[1], names[1]),
        encode_metadata(*names),
    )


class WritePlan:
    def __init__(
        self,
        path: PathLike,
        *,
        precision: str,
        include_transpose: bool,
        width: ChunkWidth,
        transpose_width: ChunkWidth,
        threads: int | None,
        verbose: bool | None,
        strategy: SpzWriteStrategy,
    ) -> None:
        self._start_time = time.perf_counter()
        self.path = resolve_writable_path(path)
        self._precision = check_choice("precision", precision, ("auto", "fp32", *_FIXED_TYPES))
        self.include_transpose = check_flag("include_transpose", include_transpose)
        self._width, self._transpose_width = width, transpose_width
        self.threads, self._verbose = resolve_thread_count(threads), is_verbose(verbose)
        self.strategy = strategy
        self._value_range = ValueRange()

    def get_chunk_width(self, rows: int, cols: int) -> int:
        width = self._width.resolve(rows, cols)
        if width is None:
            raise ValueError("chunk_cols and chunk_bytes cannot both be None")
        return width

    def select_value_type(self, values: NDArray[Any]) -> ValueType:
        """Select the type for `values` and the values of all previous calls."""
        if value_type := _FIXED_TYPES.get(self._precision):
            require_in_range(values, value_type)
            return value_type
        value_range = self._value_range.include_values(values)
        value_type = value_range.get_integer_type()
        if value_type is None and self._precision == "fp32":
            require_in_range(values, value_type := FLOAT32)
        self._value_range = value_range
        return value_type or self.strategy.get_float_type(value_range.fits_float32)

    def create_header(self, shape: tuple[int, int], nnz: int, value_type: ValueType) -> SparseHeader:
        width = self.get_chunk_width(*shape)
        transpose_width = self.strategy.resolve_transpose_width(self._transpose_width.resolve(*shape[::-1]))
        fields = *shape, nnz, width, count_chunks(shape[1], width)
        return SparseHeader(*fields, value_code=value_type.code, transpose_cols=transpose_width or 0)

    def create_encoder(self, output: Any, value_type: ValueType, width: int) -> SectionEncoder:
        return SectionEncoder(output, value_type, width, self.strategy, self.threads)

    def commit(
        self,
        header: SparseHeader,
        forward: EncodedSection,
        transpose: EncodedSection | None,
        annotations: Annotations,
        names: tuple[NameArray | None, NameArray | None],
    ) -> SparseWritten:
        has_rownames, has_colnames = (axis is not None for axis in names)
        header = header._replace(has_names=has_rownames or has_colnames)
        with open_atomic_write(self.path) as output:
            write_sparse(output, header, forward, transpose, annotations)
            file_bytes = output.tell()
        result = SparseWritten(
            raw_bytes=header.raw_bytes,
            compressed_bytes=file_bytes,
            ratio=header.raw_bytes / file_bytes,
            compress_ms=1000 * (time.perf_counter() - self._start_time),
            num_chunks=header.chunk_count,
            version=SPARSE,
            has_rownames=has_rownames,
            has_colnames=has_colnames,
            has_transpose=transpose is not None,
            has_obs=bool(annotations.obs),
            has_var=bool(annotations.var),
        )
        if self._verbose:
            print(
                f"{self.path}: {result.raw_bytes:,} bytes stored in {file_bytes:,} "
                f"(ratio {result.ratio:.2f}) in {result.compress_ms:.0f} ms"
            )
        return result
