"""Header information of a .spz file."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rcppml_py._io.spz.container import SPARSE, open_container
from rcppml_py._io.spz.dense_file import DenseFile
from rcppml_py._io.spz.sparse_file import SparseFile, SparseHeader
from rcppml_py._io.spz.values import VALUE_TYPES
from rcppml_py._utils.atomic_write import PathLike
from rcppml_py._utils.result import Result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FileInfo(Result):
    """A file's shape, size and layout. Fields specific to sparse files are None for a dense file."""

    rows: int
    cols: int
    nnz: int
    density_pct: float
    file_bytes: int
    raw_bytes: int
    ratio: float
    version: int
    value_type: str
    chunk_cols: int
    num_chunks: int
    row_sorted: bool | None = None
    has_transpose: bool
    has_metadata: bool = True
    has_obs: bool | None = None
    has_var: bool | None = None
    transp_chunk_cols: int | None = None
    transpose_offset: int | None = None


def st_info(path: PathLike) -> FileInfo:
    """Describe a sparse or dense .spz file, reading only its header and footer."""
    with open_container(path) as container:
        header = SparseFile(container).header if container.version == SPARSE else DenseFile(container).header
    value_type = VALUE_TYPES[header.value_code]
    sparse_fields: dict[str, Any] = {}
    if isinstance(header, SparseHeader):
        density, raw_bytes, has_transpose = header.density, header.raw_bytes, header.transpose_offset
        sparse_fields = {
            "row_sorted": bool(header.row_sorted),
            "has_obs": bool(header.obs_offset),
            "has_var": bool(header.var_offset),
            "transp_chunk_cols": header.transpose_width,
            "transpose_offset": header.transpose_offset,
        }
    else:
        density, raw_bytes, has_transpose = 1.0, header.nnz * value_type.itemsize, header.has_transpose
    return FileInfo(
        rows=header.rows,
        cols=header.cols,
        nnz=header.nnz,
        file_bytes=container.file.size,
        density_pct=100 * density,
        raw_bytes=raw_bytes,
        ratio=raw_bytes / container.file.size,
        version=container.version,
        value_type=value_type.name,
        chunk_cols=header.chunk_cols,
        num_chunks=header.chunk_count,
        has_transpose=bool(has_transpose),
        **sparse_fields,
    )


def st_chunk_ranges(path: PathLike) -> pd.DataFrame:
    """Return the column range ``start:end`` of each chunk of a sparse or dense .spz file."""
    info = st_info(path)
    start = np.arange(0, info.cols, info.chunk_cols, dtype=np.int64)
    return pd.DataFrame({"start": start, "end": np.minimum(start + info.chunk_cols, info.cols)})
