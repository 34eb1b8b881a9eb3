"""BIOM tables of observations x samples: JSON (version 1) and HDF5 (version 2)."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from rcppml_py._io.paths import open_binary
from rcppml_py._io.readers.annotations import attach_annotations
from rcppml_py._io.readers.hdf5 import read_hdf5

_HDF5_SIGNATURE = b"\x89HDF"


def read_biom(path: Path) -> Any:
    with open_binary(path) as file:
        if file.read(len(_HDF5_SIGNATURE)) == _HDF5_SIGNATURE:
            return read_hdf5(path, None, None)
        file.seek(0)
        table = json.load(file)
    try:
        return _convert_json(table)
    except (KeyError, TypeError, IndexError) as error:
        raise ValueError(f"it is not a valid BIOM table ({error!r})") from error


def _convert_json(table: dict[str, Any]) -> Any:
    axes = table["rows"], table["columns"]
    shape, data = (len(axes[0]), len(axes[1])), np.array(table["data"], np.float64)
    if table["matrix_type"] == "dense":
        matrix = sparse.csc_array(data.reshape(shape))
    else:
        rows, columns, values = data.reshape(len(data), 3).T
        matrix = sparse.csc_array((values, (rows.astype(np.int64), columns.astype(np.int64))), shape=shape)
    names = [[str(item["id"]) for item in axis] for axis in axes]
    metadata = [pd.DataFrame([item.get("metadata") or {} for item in axis]) for axis in axes]
    return attach_annotations(matrix, names, metadata)
