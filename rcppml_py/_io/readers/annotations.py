"""The annotation tables in the `attrs` of a matrix from a file."""

from typing import Any

import pandas as pd

from rcppml_py._arrays.named import attach_names, strip_names

_TRANSPOSED_KEYS = {"row_annotations": "column_annotations", "column_annotations": "row_annotations"}


def transpose_matrix(matrix: Any) -> Any:
    attrs = {_TRANSPOSED_KEYS.get(key, key): value for key, value in matrix.attrs.items()}
    return attach_names(strip_names(matrix).T, matrix.colnames, matrix.rownames, attrs)


def attach_annotations(matrix: Any, names: list[Any], tables: list[pd.DataFrame]) -> Any:
    """Attach the names and the non-empty tables of both axes. A list, such as a lineage, becomes a string."""
    result = attach_names(matrix, *names)
    for key, axis_names, table in zip(_TRANSPOSED_KEYS, names, tables, strict=True):
        if table.shape[1]:
            joined = table.map(lambda x: "; ".join(map(str, filter(None, x))) if isinstance(x, list) else x)
            result.attrs[key] = joined.set_axis(range(len(table)) if axis_names is None else axis_names)
    return result
