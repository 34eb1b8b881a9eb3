"""Writing a dense file."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcppml_py._api.modes import get_mode
from rcppml_py._data.open import load_matrix
from rcppml_py._io.spz.axes import get_string_dimnames
from rcppml_py._io.spz.container import DENSE
from rcppml_py._io.spz.dense_file import write_dense
from rcppml_py._io.spz.input import convert_to_dense
from rcppml_py._io.spz.metadata import encode_metadata
from rcppml_py._io.spz.panels import CODECS, PanelCodec
from rcppml_py._io.spz.strategy import SpzWriteStrategy
from rcppml_py._io.spz.values import FLOAT64, is_lossless_cast, require_in_range
from rcppml_py._utils.atomic_write import PathLike, open_atomic_write, resolve_writable_path
from rcppml_py._utils.options import Compat, is_verbose, resolve_thread_count
from rcppml_py._utils.result import Result
from rcppml_py._utils.validation import check_choice, check_flag, check_integer


@dataclass(frozen=True, eq=False, repr=False)
class DenseWritten(Result):
    """The result of `st_write_dense`. ``raw_bytes`` is the size as uncompressed float32."""

    raw_bytes: int
    file_bytes: int
    version: int
    rows: int
    cols: int
    num_chunks: int
    has_transpose: bool
    codec: str
    delta: bool


def st_write_dense(
    x: Any,
    path: PathLike,
    include_transpose: bool = False,
    chunk_cols: int = 2048,
    codec: str = "raw",
    delta: bool = False,
    verbose: bool | None = None,
    *,
    compat: Compat | None = None,
) -> DenseWritten:
    """Write a matrix and its names as a dense .spz file. An existing file is replaced atomically.

    Args:
        x: An array or a data frame.
        path: The file to create or replace.
        include_transpose: Also store the matrix by rows, which doubles the file size.
        chunk_cols: Columns per panel.
        codec: "raw" is lossless. "fp32_rans" rounds to float32, and "fp16" and "fp16_rans" to float16;
            "rans" adds entropy coding. "quant8" quantizes each panel to 256 levels.
        delta: XOR each byte with the preceding byte. Has no effect for "raw" and "quant8", as in R.
        verbose: Print the sizes.
        compat: "R" rounds to float32 under "raw" and flushes float16 subnormals to zero.
    """
    path, strategy, verbose = resolve_writable_path(path), get_mode(compat).spz_write, is_verbose(verbose)
    include_transpose = check_flag("include_transpose", include_transpose)
    panel_width = check_integer("chunk_cols", chunk_cols, 1)
    panel_codec = PanelCodec(check_choice("codec", codec, CODECS), check_flag("delta", delta), False)
    x = load_matrix(x)
    matrix, names = convert_to_dense(x), get_string_dimnames(x)
    if codec == "raw":
        float_type = strategy.get_float_type(is_lossless_cast(matrix, np.float32))
        panel_codec = panel_codec._replace(is_float64=float_type == FLOAT64)
    else:
        require_in_range(matrix, panel_codec.value_type)
    metadata = b"" if all(axis is None for axis in names) else encode_metadata(*names)
    forward = _encode_panels(matrix, panel_width, panel_codec, strategy)
    transpose = _encode_panels(matrix.T, panel_width, panel_codec, strategy) if include_transpose else None
    rows, cols = matrix.shape
    with open_atomic_write(path) as output:
        write_dense(output, (rows, cols), panel_width, panel_codec, forward, transpose, metadata)
        file_bytes = output.tell()
    if verbose:
        print(f"{path}: {rows} x {cols} stored in {file_bytes:,} bytes with the codec {codec}")
    codec_name = "raw_fp32" if codec == "raw" else codec  # R's name, at either precision
    return DenseWritten(
        4 * matrix.size, file_bytes, DENSE, rows, cols, len(forward), include_transpose, codec_name, delta
    )


def _encode_panels(
    matrix: NDArray[Any], panel_width: int, codec: PanelCodec, strategy: SpzWriteStrategy
) -> list[bytes]:
    panels = [matrix[:, offset : offset + panel_width] for offset in range(0, matrix.shape[1], panel_width)]
    with ThreadPoolExecutor(resolve_thread_count(None)) as pool:
        return list(pool.map(lambda panel: codec.encode(panel, strategy), panels))
