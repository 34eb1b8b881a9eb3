"""Writing a sparse file one block of columns at a time."""

from contextlib import ExitStack
from typing import Any, Self

import pandas as pd

from rcppml_py._api.modes import get_mode
from rcppml_py._data.open import load_matrix
from rcppml_py._io.spz.axes import ConcatenatedAxes
from rcppml_py._io.spz.input import convert_to_csc
from rcppml_py._io.spz.scratch import ScratchColumns
from rcppml_py._io.spz.tables import check_table_length
from rcppml_py._io.spz.write_plan import ChunkWidth, SparseWritten, WritePlan, encode_annotations
from rcppml_py._utils.atomic_write import PathLike
from rcppml_py._utils.options import Compat


class st_writer:
    """Write a sparse .spz file from blocks of columns, for a matrix that does not fit in memory.

    Call `write` for each block inside a ``with`` statement. The file is created when the statement exits
    without an exception, and is identical to the output of `st_write` for the concatenated blocks. Until
    then the columns are stored in a temporary directory next to it. The options are those of `st_write`.

    Attributes:
        obs: The table with one record per row. It may be set at any time before the writer closes.
        var: The table with one record per column of all blocks. It may also be set until then.
        result: The value that `st_write` would return; None until the file is written.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        obs: pd.DataFrame | None = None,
        var: pd.DataFrame | None = None,
        precision: str = "auto",
        include_transpose: bool = True,
        chunk_cols: int | None = None,
        chunk_bytes: float = 8e6,
        transp_chunk_cols: int | None = None,
        transp_chunk_bytes: float | None = None,
        threads: int | None = 0,
        verbose: bool | None = None,
        compat: Compat | None = None,
    ) -> None:
        self._plan = WritePlan(
            path,
            precision=precision,
            include_transpose=include_transpose,
            width=ChunkWidth("", chunk_cols, chunk_bytes),
            transpose_width=ChunkWidth("transp_", transp_chunk_cols, transp_chunk_bytes),
            threads=threads,
            verbose=verbose,
            strategy=get_mode(compat).spz_write,
        )
        self.obs, self.var = obs, var
        self.result: SparseWritten | None = None
        self._axes = ConcatenatedAxes()
        self._scratch: ScratchColumns | None = None
        self._cleanup = ExitStack()
        self._is_open = True

    def write(self, x: Any) -> None:
        """Append the columns of a matrix. An invalid matrix raises and leaves the writer unchanged."""
        self._require_open()
        x = load_matrix(x)
        block = convert_to_csc(x)
        axes = self._axes.validate_block(x, block.shape)
        if self.obs is not None:
            check_table_length(self.obs, "obs", block.shape[0])
        value_type = self._plan.select_value_type(block.data)
        try:
            if self._scratch is None:
                self._scratch = ScratchColumns(self._plan, block.shape[0], value_type, self._cleanup)
            self._scratch.append(block, value_type)
            self._axes.add(axes)
        except BaseException:
            self._discard()  # the block may be partially written
            raise

    def close(self) -> SparseWritten:
        """Write the file. If `obs` or `var` is invalid, this raises and the writer stays open."""
        if self.result is not None:
            return self.result
        self._require_open()
        if self._scratch is None:
            raise ValueError("no columns were written; call write() before close()")
        shape, names = self._axes.shape, self._axes.get_dimnames()
        annotations = encode_annotations(shape, names, self.obs, self.var)
        try:
            self.result = self._plan.commit(*self._scratch.finish_sections(shape), annotations, names)
        finally:
            self._discard()
        return self.result

    def _discard(self) -> None:
        """Close the writer and delete the temporary files, without modifying the output path."""
        self._is_open, self._scratch = False, None
        self._cleanup.close()

    def _require_open(self) -> None:
        if not self._is_open:
            raise ValueError("the writer is closed")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *error: object) -> None:
        try:
            if error_type is None:
                self.close()
        finally:
            self._discard()
