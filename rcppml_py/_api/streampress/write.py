"""Writing a sparse file from matrices in memory, and adding a transpose to one."""

import io
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from rcppml_py._api.modes import get_mode
from rcppml_py._arrays.named import attach_names
from rcppml_py._data.open import load_matrix
from rcppml_py._io.spz.axes import ConcatenatedAxes, get_string_dimnames
from rcppml_py._io.spz.chunks import Csc, concatenate_columns
from rcppml_py._io.spz.encoding import EncodedSection, narrow_dtypes
from rcppml_py._io.spz.input import convert_to_csc
from rcppml_py._io.spz.sparse_file import SparseHeader, open_sparse
from rcppml_py._io.spz.transpose import copy_with_transpose
from rcppml_py._io.spz.values import ValueType
from rcppml_py._io.spz.write_plan import ChunkWidth, SparseWritten, WritePlan, encode_annotations
from rcppml_py._utils.atomic_write import PathLike, open_atomic_write
from rcppml_py._utils.options import Compat, is_verbose
from rcppml_py._utils.validation import check_flag


def st_write(
    x: Any,
    path: PathLike,
    obs: pd.DataFrame | None = None,
    var: pd.DataFrame | None = None,
    delta: bool = True,
    value_pred: bool = False,
    verbose: bool | None = None,
    precision: str = "auto",
    row_sort: bool = False,
    include_transpose: bool = True,
    chunk_cols: int | None = None,
    chunk_bytes: float = 8e6,
    transp_chunk_cols: int | None = None,
    transp_chunk_bytes: float | None = None,
    threads: int | None = 0,
    *,
    compat: Compat | None = None,
) -> SparseWritten:
    """Write a matrix and its names as a sparse .spz file. An existing file is replaced atomically.

    Args:
        x: A sparse matrix, an array or a data frame.
        path: The file to create or replace.
        obs: A table with one record per row of ``x``.
        var: A table with one record per column of ``x``.
        delta: Has no effect, as in R.
        value_pred: Has no effect, as in R.
        verbose: Print the sizes and the elapsed time.
        precision: "auto" selects the smallest lossless type. "fp32" does the same for counts and otherwise
            rounds to float32. "fp16", "quant8" and "fp64" force that type.
        row_sort: Has no effect; rows are never permuted.
        include_transpose: Also store the matrix by rows, which approximately doubles the file size.
        chunk_cols: Columns per chunk. By default, the number that occupy ``chunk_bytes`` as dense float32.
        chunk_bytes: See ``chunk_cols``.
        transp_chunk_cols: Rows per chunk of the transpose. By default, equal to ``chunk_cols``.
        transp_chunk_bytes: Sets ``transp_chunk_cols`` as ``chunk_bytes`` sets ``chunk_cols``.
        threads: The maximum number of threads, which does not affect the output. 0 uses `options`.
        compat: "R" rounds real numbers to float32 under "auto", flushes float16 subnormals to zero and
            ignores the two ``transp_`` options.
    """
    for name, value in {"delta": delta, "value_pred": value_pred, "row_sort": row_sort}.items():
        check_flag(name, value)
    plan = WritePlan(
        path,
        precision=precision,
        include_transpose=include_transpose,
        width=ChunkWidth("", chunk_cols, chunk_bytes),
        transpose_width=ChunkWidth("transp_", transp_chunk_cols, transp_chunk_bytes),
        threads=threads,
        verbose=verbose,
        strategy=get_mode(compat).spz_write,
    )
    x = load_matrix(x)
    matrix, names = convert_to_csc(x), get_string_dimnames(x)
    annotations = encode_annotations(matrix.shape, names, obs, var)
    value_type = plan.select_value_type(matrix.data)
    header = plan.create_header(matrix.shape, matrix.nnz, value_type)
    forward, transpose = _encode_sections(narrow_dtypes(matrix, value_type), value_type, header, plan)
    return plan.commit(header, forward, transpose, annotations, names)


def _encode_sections(
    matrix: Csc, value_type: ValueType, header: SparseHeader, plan: WritePlan
) -> tuple[EncodedSection, EncodedSection | None]:
    forward = plan.create_encoder(io.BytesIO(), value_type, header.chunk_cols)
    if not plan.include_transpose:
        return forward.finish_section([matrix]), None
    # SciPy transposes on one thread, so the remaining threads encode the forward section concurrently.
    forward.threads = max(plan.threads - 1, 1)
    with ThreadPoolExecutor(min(plan.threads, 2)) as pool:
        forward_future = pool.submit(forward.finish_section, [matrix])
        transpose_future = pool.submit(matrix.T.tocsc)
    transpose = plan.create_encoder(io.BytesIO(), value_type, header.transpose_width)
    return forward_future.result(), transpose.finish_section([transpose_future.result()])


def st_write_list(
    x: Iterable[Any],
    path: PathLike,
    obs: pd.DataFrame | None = None,
    var: pd.DataFrame | None = None,
    chunk_bytes: float = 64e6,
    chunk_cols: int | None = None,
    include_transpose: bool = True,
    precision: str = "auto",
    threads: int | None = 0,
    verbose: bool | None = None,
    *,
    compat: Compat | None = None,
) -> SparseWritten:
    """Concatenate matrices with the same rows along the columns and write them. See `st_write` for options.

    ``var`` has one record per column of the concatenated matrix. `st_writer` uses less memory.
    """
    if sparse.issparse(x) or isinstance(x, pd.DataFrame | str) or (isinstance(x, np.ndarray) and x.ndim < 3):
        raise TypeError(f"x must be a list of matrices, not {type(x).__name__}; use st_write for one matrix")
    axes, blocks = ConcatenatedAxes(), []
    for item in map(load_matrix, x):
        blocks.append(convert_to_csc(item))
        axes.add(axes.validate_block(item, blocks[-1].shape))
    if not blocks:
        raise ValueError("x must contain at least one matrix")
    return st_write(
        attach_names(concatenate_columns(blocks), *axes.get_dimnames()),
        path,
        obs,
        var,
        verbose=verbose,
        precision=precision,
        include_transpose=include_transpose,
        chunk_cols=chunk_cols,
        chunk_bytes=chunk_bytes,
        threads=threads,
        compat=compat,
    )


def st_add_transpose(path: PathLike, verbose: bool | None = True) -> str:
    """Add a transpose section to a sparse file that has none, and return the file's absolute path.

    The other sections are copied unchanged, and the file is replaced atomically. The matrix need not fit
    in memory: it is transposed in a temporary file in the same directory.
    """
    resolved_path, verbose = Path(path).expanduser().resolve(), is_verbose(verbose)
    with open_sparse(resolved_path) as file:
        needs_transpose = not file.header.transpose_offset
    if needs_transpose:
        with open_atomic_write(resolved_path) as output, open_sparse(resolved_path) as file:
            copy_with_transpose(file, output)
    if verbose:
        print(f"{resolved_path}: {'added a' if needs_transpose else 'already has a'} transpose")
    return str(resolved_path)
