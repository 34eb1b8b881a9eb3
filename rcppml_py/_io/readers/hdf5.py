"""HDF5 matrices: Cell Ranger's .h5, loom and BIOM 2. The file's groups identify the format."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from rcppml_py._arrays.named import attach_names
from rcppml_py._io.paths import select_object_name
from rcppml_py._io.readers.annotations import attach_annotations
from rcppml_py._io.readers.tenx import FeatureType, deduplicate_names, label_features
from rcppml_py._utils.optional import import_optional

_ENTRIES_PER_BLOCK = 2**23
_LOOM_ROW_NAMES = "Gene", "var_names", "gene_names", "gene_name", "Accession"
_LOOM_COLUMN_NAMES = "CellID", "obs_names", "cell_names", "cell_id"


def read_hdf5(path: Path, name: str | None, feature_type: FeatureType) -> Any:
    h5py = import_optional("h5py", "hdf5")
    try:
        with h5py.File(path, "r") as file:
            groups = [
                key for key, item in file.items() if isinstance(item, h5py.Group) and "barcodes" in item
            ]
            if groups:  # Cell Ranger 2 has one group per genome
                return _read_tenx(file[select_object_name(name, groups, "matrix")], feature_type)
            if feature_type is not None:
                raise ValueError("feature_type applies to 10x files, and it is not one")
            if "matrix" in file and "row_attrs" in file:
                return _read_loom(file, name)
            if "observation/matrix" not in file:
                raise ValueError(f"it is not a 10x, loom or BIOM file; its top-level keys are {list(file)}")
            if name is not None:
                raise ValueError(f"name={name!r} does not apply to a BIOM file")
            return _read_biom(file)
    except PermissionError:
        raise
    except (OSError, KeyError) as error:
        raise ValueError(f"it is not a complete HDF5 matrix file ({error})") from error


def _read_list(dataset: Any) -> list[Any]:
    values = dataset.asstr("utf-8")[()] if dataset.dtype.kind in "SO" else dataset[()]
    return list(values.tolist())


def _read_table(group: Any, row_count: int, max_ndim: int = 1) -> pd.DataFrame:
    """Read the datasets that have one value per row."""
    datasets = {
        key: _read_list(item)
        for key, item in (group or {}).items()
        if getattr(item, "shape", ())[:1] == (row_count,)
        and item.ndim <= max_ndim
        and not key.startswith("_")
    }
    return pd.DataFrame(datasets)


def _read_csc(group: Any, shape: tuple[int, ...]) -> Any:
    arrays: Any = tuple(group[key][()] for key in ("data", "indices", "indptr"))
    matrix = sparse.csc_array(arrays, shape=(shape[0], shape[1]))
    matrix.check_format(full_check=True)
    matrix.sum_duplicates()  # also sorts the indices, which Cell Ranger can store in descending order
    return matrix


def _read_tenx(group: Any, feature_type: FeatureType) -> Any:
    matrix = attach_names(_read_csc(group, tuple(group["shape"][()])), None, _read_list(group["barcodes"]))
    if "features" not in group:
        attrs: dict[str, Any] = {"gene_ids": _read_list(group["genes"])}
        return label_features(matrix, _read_list(group["gene_names"]), attrs, feature_type)
    features = _read_table(group["features"], matrix.shape[0])
    names = features.pop("name").tolist()
    keys = {"gene_ids": "id", "feature_types": "feature_type"}
    attrs = {key: features.pop(column).tolist() for key, column in keys.items() if column in features}
    if features.shape[1]:
        attrs["row_annotations"] = features
    return label_features(matrix, names, attrs, feature_type)


def _read_loom(file: Any, layer: str | None) -> Any:
    layers = file.get("layers", {})
    dataset = file["matrix"] if layer is None else layers[select_object_name(layer, list(layers), "layer")]
    row_count, column_count = dataset.shape
    step = max(64, _ENTRIES_PER_BLOCK // max(row_count, 1) // 64 * 64)  # loom's chunks are 64 x 64
    dtype = np.float32 if dataset.dtype == np.float16 else dataset.dtype
    blocks = [
        sparse.csc_array(dataset[:, start : start + step].astype(dtype, copy=False))
        for start in range(0, max(column_count, 1), step)
    ]
    tables = [_read_table(file.get("row_attrs"), row_count), _read_table(file.get("col_attrs"), column_count)]
    rownames, colnames = (
        next((list(map(str, table.pop(key))) for key in keys if key in table), None)
        for table, keys in zip(tables, (_LOOM_ROW_NAMES, _LOOM_COLUMN_NAMES), strict=True)
    )
    names = [rownames and deduplicate_names(rownames), colnames]
    return attach_annotations(sparse.hstack(blocks, format="csc"), names, tables)


def _read_biom(file: Any) -> Any:
    axes = file["observation"], file["sample"]
    names = [_read_list(axis["ids"]) for axis in axes]
    tables = [_read_table(axis.get("metadata"), len(axis["ids"]), max_ndim=2) for axis in axes]
    matrix = _read_csc(file["observation/matrix"], (len(names[1]), len(names[0]))).T.tocsc()  # stored as CSR
    return attach_annotations(matrix, names, tables)
