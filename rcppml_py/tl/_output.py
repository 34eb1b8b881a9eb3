"""Prepares the output AnnData, and converts values to types that .h5ad can store."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rcppml_py._arrays.anndata_layer import get_layer_names
from rcppml_py._arrays.named import is_named, strip_names
from rcppml_py._utils.optional import import_optional
from rcppml_py._utils.validation import check_flag
from rcppml_py.tl._input import AnnData, require_anndata


def validate_output_options(adata: AnnData, key_added: str | None, copy: bool) -> None:
    """Called before the fit, so that an invalid argument does not discard a finished fit."""
    require_anndata(adata)
    if key_added is not None and (not isinstance(key_added, str) or not key_added or "/" in key_added):
        raise ValueError(f'key_added must be a non-empty string without "/", not {key_added!r}')
    if not check_flag("copy", copy) and adata.isbacked and adata.is_view:
        raise ValueError("a view of a backed AnnData cannot be annotated; use copy=True or to_memory()")


def prepare_output(adata: AnnData, copy: bool) -> AnnData:
    if copy:
        adata = adata.to_memory(copy=True) if adata.isbacked else adata.copy()
    elif adata.is_view and not all(isinstance(table, pd.DataFrame) for table in (adata.obs, adata.var)):
        adata.uns = dict(adata.uns)  # ends the view, which assigning a column of a lazy table does not
    if not (adata.isbacked or adata.is_view):
        # anndata accepts named matrices, but can write only the base array types.
        if is_named(adata.X):
            adata.X = strip_names(adata.X)
        for name in get_layer_names(adata):
            if is_named(adata.layers[name]):
                adata.layers[name] = strip_names(adata.layers[name])
        if adata.raw is not None and is_named(adata.raw.X):
            raw, anndata = adata.raw, import_optional("anndata", "anndata")
            adata.raw = anndata.AnnData(strip_names(raw.X), var=raw.var, varm=dict(raw.varm))
    return adata


def drop_column(table: Any, name: str) -> None:
    """Remove a column of obs or var, if it exists. A table from `read_lazy` wraps an xarray Dataset."""
    if name in table:
        del (table if isinstance(table, pd.DataFrame) else table.ds)[name]


def scatter_rows(values: NDArray[Any], indices: NDArray[np.intp], row_count: int, fill: Any) -> NDArray[Any]:
    """Return `row_count` rows, with `values` at `indices` and `fill` elsewhere."""
    if len(indices) == row_count:
        return values
    result = np.full((row_count, *values.shape[1:]), fill, np.result_type(values, np.asarray(fill)))
    result[indices] = values
    return result


def select_h5ad_values(values: dict[str, Any]) -> dict[str, Any]:
    """Select the scalars and vectors, converted to the types that reading an .h5ad returns."""
    selected: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, str | int | float | np.generic):
            selected[name] = value
        elif _is_vector(value):
            selected[name] = np.array(value)
    return selected


def _is_vector(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim == 1
    return isinstance(value, list | tuple) and all(map(np.isscalar, value))


def convert_text_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Make the text columns categorical, since .h5ad cannot otherwise store their missing values."""
    columns = table.select_dtypes(exclude="number").astype(object)
    categories = {name: pd.Index(column.dropna().unique(), dtype=object) for name, column in columns.items()}
    return table.assign(**{str(name): pd.Categorical(columns[name], categories[name]) for name in categories})
