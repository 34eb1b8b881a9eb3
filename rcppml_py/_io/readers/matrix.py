"""Selects the reader of a matrix file by its extension."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from rcppml_py._arrays.anndata_layer import AnnDataLayer
from rcppml_py._arrays.named import attach_names
from rcppml_py._io.paths import is_compressed, resolve_existing_path, select_object_name, wrap_read_errors
from rcppml_py._io.readers.annotations import transpose_matrix
from rcppml_py._io.readers.biom import read_biom
from rcppml_py._io.readers.hdf5 import read_hdf5
from rcppml_py._io.readers.table import read_sheet, read_table
from rcppml_py._io.readers.table_options import TableOptions
from rcppml_py._io.readers.tenx import FeatureType, read_tenx
from rcppml_py._io.spz.container import DENSE, open_container
from rcppml_py._io.spz.dense_file import read_dense
from rcppml_py._io.spz.read import read_slice
from rcppml_py._io.spz.sparse_file import SparseFile
from rcppml_py._utils.atomic_write import PathLike
from rcppml_py._utils.optional import import_optional

R_EXTENSIONS = ".rds", ".rda", ".rdata"
_WORKBOOK_EXTENSIONS = ".xlsx", ".xlsm"
_HDF5_EXTENSIONS = ".h5", ".hdf5", ".loom"
_BINARY_EXTENSIONS = ".spz", ".h5ad", ".npz", *R_EXTENSIONS, *_WORKBOOK_EXTENSIONS, *_HDF5_EXTENSIONS
_SINGLE_MATRIX_EXTENSIONS = ".spz", ".mtx", ".rds", ".biom"
_TEXT_TABLE = "table"
_UNSUPPORTED_EXTENSIONS = {
    ".zarr": "open it with anndata.read_zarr, anndata.experimental.read_lazy or zarr.open",
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "save it as .xlsx or .csv"),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".qza"), "extract the archive, and pass the matrix in it"),
}


def read_matrix_file(
    path: PathLike,
    name: str | None = None,
    feature_type: FeatureType = None,
    transpose: bool = False,
    is_sparse: bool = False,
    **table_options: Any,
) -> Any:
    """`table_options` are the fields of `TableOptions`; None means unspecified."""
    file = resolve_existing_path(path)
    extension = _get_format_extension(file)
    options: dict[str, Any] = {option: value for option, value in table_options.items() if value is not None}
    if options and extension not in (_TEXT_TABLE, *_WORKBOOK_EXTENSIONS):
        raise ValueError(f"{', '.join(options)} applies to text tables and workbooks, not to {file}")
    if name is not None and extension in _SINGLE_MATRIX_EXTENSIONS:
        raise ValueError(f"name={name!r} applies to files with several matrices, not to {file}")
    if feature_type is not None and extension not in (".mtx", *_HDF5_EXTENSIONS):
        raise ValueError(f"feature_type applies to 10x directories and .h5 files, not to {file}")
    if extension == ".spz":
        matrix = _read_spz(file)
    else:
        table = TableOptions(**options)
        with wrap_read_errors(file):
            matrix = _read_format(file, extension, name, feature_type, table, is_sparse)
    if transpose:
        matrix = transpose_matrix(matrix)
    if is_sparse and not sparse.issparse(matrix):
        return attach_names(sparse.csc_array(matrix), matrix.rownames, matrix.colnames, matrix.attrs)
    return matrix


def _read_format(
    path: Path,
    extension: str,
    name: str | None,
    feature_type: FeatureType,
    table: TableOptions,
    is_sparse: bool,
) -> Any:
    if extension == _TEXT_TABLE:
        return read_table(path, name, table, is_sparse)
    if extension in _WORKBOOK_EXTENSIONS:
        return read_sheet(path, name, table, is_sparse)
    if extension in R_EXTENSIONS:
        from rcppml_py._io.readers.r_data import read_r_matrix

        return read_r_matrix(path, name)
    if extension in _HDF5_EXTENSIONS:
        return read_hdf5(path, name, feature_type)
    if extension == ".mtx":
        return read_tenx(path, feature_type)
    if extension == ".biom":
        return read_biom(path)
    return _read_npz(path, name) if extension == ".npz" else _read_h5ad(path, name)


def _get_format_extension(path: Path) -> str:
    extension = (path.with_suffix("") if is_compressed(path) else path).suffix.lower()
    if path.is_dir() and extension != ".zarr":
        return ".mtx"
    if extension in _UNSUPPORTED_EXTENSIONS:
        raise ValueError(f"cannot read {path}: {_UNSUPPORTED_EXTENSIONS[extension]}")
    if is_compressed(path) and extension in _BINARY_EXTENSIONS:
        raise ValueError(f"cannot read {path}: only text formats may be compressed; decompress it")
    return extension if extension in (*_BINARY_EXTENSIONS, ".mtx", ".biom") else _TEXT_TABLE


def _read_spz(path: Path) -> Any:
    with open_container(path) as container:
        if container.version == DENSE:
            return read_dense(container)
        return read_slice(SparseFile(container), None, None, None)


def _read_h5ad(path: Path, layer: str | None) -> Any:
    anndata = import_optional("anndata", "anndata")
    try:
        adata = anndata.read_h5ad(path)
    except (OSError, KeyError, TypeError) as error:
        raise ValueError(f"it is not a readable AnnData file ({error})") from error
    return AnnDataLayer.from_anndata(adata, layer).to_memory()


def _read_npz(path: Path, name: str | None) -> Any:
    with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
        names = [arrays[axis].tolist() if axis in arrays else None for axis in ("rownames", "colnames")]
        if name is not None or not {"format", "shape", "data"} <= set(arrays):
            matrices = [key for key in arrays if key not in ("rownames", "colnames")]
            matrix: Any = arrays[select_object_name(name, matrices, "matrix")]
        else:
            matrix = sparse.load_npz(path)
    if matrix.ndim != 2:
        raise ValueError(f"it contains an array of shape {matrix.shape}, not a matrix")
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return attach_names(matrix, *names)
