"""`read_matrix`, `stream` and `load`: matrices and models from files."""

from collections.abc import Iterable
from typing import Any, Literal

from rcppml_py._api.models.consensus import CONSENSUS_RECORD_TYPES
from rcppml_py._api.models.graph import GRAPH_RECORD_TYPES
from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.program_results import PROGRAM_RECORD_TYPES
from rcppml_py._data.open import StreamedMatrix, open_matrix
from rcppml_py._fitting.losses import LOSSES, get_variance_power
from rcppml_py._io.model_file import is_model_file, read_model
from rcppml_py._io.paths import resolve_existing_path, wrap_read_errors
from rcppml_py._io.readers.matrix import R_EXTENSIONS, read_matrix_file
from rcppml_py._io.readers.table_options import ColumnSelector
from rcppml_py._nmf.result import Misc
from rcppml_py._utils.atomic_write import PathLike
from rcppml_py._utils.options import Compat, resolve_compat, resolve_thread_count
from rcppml_py._utils.types import MatrixLike
from rcppml_py._utils.validation import check_choice, check_flag
from rcppml_py._utils.warnings import warn

_RECORD_TYPES = {
    **GRAPH_RECORD_TYPES,  # which include those of the NMF, SVD and depth models
    **CONSENSUS_RECORD_TYPES,
    **PROGRAM_RECORD_TYPES,
}


def read_matrix(
    path: PathLike,
    *,
    name: str | None = None,
    header: bool | None = None,
    row_names: bool | str | None = None,
    columns: ColumnSelector | None = None,
    annotations: ColumnSelector | None = None,
    skip_lines: int | Iterable[int] | None = None,
    na_values: str | Iterable[str] | None = None,
    sep: str | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    feature_type: str | Iterable[str] | None = None,
    transpose: bool = False,
    sparse: bool = False,
) -> Any:
    """Read a matrix file as a NumPy or SciPy array with `rownames`, `colnames` and `attrs`.

    Every function that takes a matrix also accepts a path, which it reads with this function. Call it
    directly to read a file once for several calls, or to specify the layout of an ambiguous table.
    A table's annotation columns are in `attrs["row_annotations"]`, and its counter and total rows in
    `attrs["counters"]`.

    Args:
        path: A .spz, .mtx, .h5ad, .h5, .loom, .biom, .npz, .xlsx, .rds, .rda or .RData file, a 10x directory,
            or a text table with any other extension. Text files may be compressed (.gz, .bz2, .xz).
            An .h5ad or a mothur table is returned as features x samples, other formats as stored.
        name: The object in an .rda, the array in an .npz, the layer of an .h5ad or .loom, the sheet of a
            workbook, the genome of a Cell Ranger 2 .h5, or the label of a mothur table.
        header: Whether a table's first row contains the column names.
        row_names: Whether a table's first column contains the row names, or the name of the column that does.
        columns: A table's data columns: names, 0-based indices in the file, or a slice of either.
            The others are annotations.
        annotations: A table's annotation columns, in the same forms. It replaces their detection by name,
            so `[]` reads every numeric column as data.
        skip_lines: The number of leading lines of a table to skip, or a list of 1-based line numbers.
        na_values: Additional fields that denote a missing value in a table, such as "-".
        sep: A table's separator. By default, it is detected among tab, semicolon, comma, "|" and space.
        decimal: A table's decimal mark. The other mark then separates thousands.
        encoding: A table's encoding; UTF-8 by default.
        feature_type: The feature types to read from 10x data, or "all". By default "Gene Expression",
            or the only type in the file.
        transpose: Whether to transpose the result, as for a table of sites x species.
        sparse: Whether to return a sparse array for a dense format. A text table is converted in row blocks,
            without a dense copy.
    """
    return read_matrix_file(
        path,
        name,
        feature_type,
        check_flag("transpose", transpose),
        check_flag("sparse", sparse),
        header=header,
        row_names=row_names,
        columns=columns,
        annotations=annotations,
        skip_lines=skip_lines,
        na_values=na_values,
        sep=sep,
        decimal=decimal,
        encoding=encoding,
    )


def load(
    path: PathLike,
    *,
    name: str | None = None,
    compat: Compat | None = None,
    tweedie_power: float | None = None,
) -> Any:
    """Load a model, or any other result that has a `save` method. Loading executes no code from the file.

    Args:
        path: A file from a model's `save`, or an nmf model that R wrote with `saveRDS` or `save`.
        name: The name of the model in an .rda file.
        compat: The mode to assign to an R model; see `options`. A file from `save` stores its mode.
        tweedie_power: The power of an R model whose loss is "tweedie", which R does not store.
            Without it, a warning is issued and 1.5 is assumed.
    """
    file = resolve_existing_path(path)
    is_native = is_model_file(file)
    if is_native and (name, compat, tweedie_power) != (None, None, None):
        raise ValueError(
            f"name={name!r}, tweedie_power={tweedie_power!r} and compat={compat!r} must be None: "
            f"{file} is not an R file"
        )
    compat = resolve_compat(compat)
    with wrap_read_errors(file):
        if is_native:
            return read_model(file, _RECORD_TYPES)
        if file.suffix.lower() not in R_EXTENSIONS:
            raise ValueError("it is neither a file from a model's save() nor an .rds or .rda file")
        from rcppml_py._io.readers.r_model import read_r_model

        model_fields, misc_fields = read_r_model(file, name)
        _set_tweedie_power(misc_fields, tweedie_power)
        check_choice("the model's loss", misc_fields.get("loss_type", "mse"), tuple(LOSSES))
        return NMFModel(**model_fields, misc=Misc(**misc_fields, compat=compat))


def _set_tweedie_power(misc_fields: dict[str, Any], tweedie_power: float | None) -> None:
    loss = misc_fields.get("loss_type", "mse")
    if tweedie_power is not None:
        if loss != "tweedie":
            raise ValueError(f"tweedie_power={tweedie_power!r} does not apply to its loss, {loss!r}")
        misc_fields["tweedie_power"] = get_variance_power(loss, tweedie_power)
    elif loss == "tweedie" and "tweedie_power" not in misc_fields:
        warn("R does not store a model's tweedie_power, so 1.5 is assumed; pass tweedie_power= to load")


def stream(data: MatrixLike, *, panel_cols: int = 0, threads: int | None = None) -> StreamedMatrix:
    """Open a matrix without loading it, so that several calls share its validation and its transpose.

    A function's `streaming` argument does this for one call: always if True, never if False, and if "auto"
    when the data is not in memory and exceeds the available memory, or is a Dask array with an active client.

    Args:
        data: A .spz or .h5ad path, a backed AnnData, an HDF5, Zarr or Dask array, or any other matrix.
            Except for a sparse .spz file and data on a cluster, it is first copied to a compressed
            temporary file in ``TMPDIR``.
        panel_cols: The maximum number of columns that a thread holds at once; a panel of rows is the same
            fraction of the matrix. 0 selects it automatically.
        threads: See `options`.
    """
    result: StreamedMatrix = open_matrix(data, True, panel_cols, resolve_thread_count(threads))
    return result
