"""Selects the layer and the genes of an AnnData."""

import os
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rcppml_py._arrays.anndata_layer import AnnDataLayer, is_anndata
from rcppml_py._arrays.labels import get_axis_labels, match_labels
from rcppml_py._data.mask import split_mask_argument
from rcppml_py._utils.optional import import_optional
from rcppml_py._utils.warnings import warn

type AnnData = Any
# A boolean column of var (its name or `anndata.acc` reference), a boolean for each gene, or None for all.
type GeneMask = str | ArrayLike | None


def matrix(adata: AnnData, *, layer: str | None = None, mask_var: GeneMask = None) -> Any:
    """Return X or a layer as a named genes x cells matrix, for any function that takes a matrix.

    Args:
        adata: Cells x genes: an AnnData, or its `raw`.
        layer: The layer to read instead of X.
        mask_var: The genes to select: the name of a boolean column of `var`, or a boolean for each gene.
            If None, the result is a view.
    """
    return get_layer(adata, layer, mask_var).to_memory()


def get_layer(adata: AnnData, layer: str | None, mask_var: GeneMask = None) -> AnnDataLayer:
    """Like `matrix`, but does not load data that is on disk, so that it can be streamed."""
    if not is_raw(adata):
        require_anndata(adata)
    elif layer is not None:
        raise ValueError(f"adata.raw has no layers, so layer must be None, not {layer!r}")
    return AnnDataLayer.from_anndata(adata, layer, get_gene_indices(adata, mask_var))


def is_raw(adata: object) -> bool:
    return isinstance(adata, import_optional("anndata", "anndata").Raw)


def _is_reference(value: object) -> bool:
    return isinstance(value, import_optional("anndata.acc", "anndata").AdRef)


def require_anndata(adata: object) -> None:
    if is_raw(adata):
        raise TypeError("adata.raw has no obs, obsm or uns to store results in; pass adata.raw.to_adata()")
    if not is_anndata(adata):
        raise TypeError(f"adata must be an AnnData, not a {type(adata).__name__}")


def reject_scanpy_options(adata: AnnData, options: dict[str, Any], mask_var: GeneMask = None) -> None:
    """Rejects the scanpy keywords that would otherwise reach the fit with a different meaning."""
    if "use_raw" in options:
        raise TypeError("there is no argument use_raw; to use adata.raw, pass adata.raw.to_adata()")
    if "mask" not in options:
        return
    if any(_is_gene_mask(adata, item) for item in split_mask_argument(options["mask"])):
        raise ValueError(
            'mask excludes individual entries ("zeros", "NA" or a genes x cells matrix), unlike '
            "scanpy's mask; to select genes, pass mask_var= a boolean for each gene or the name of a "
            "column of adata.var, or subset adata"
        )
    is_auto = isinstance(mask_var, str) and mask_var == "auto"
    if options["mask"] is None and is_auto and "highly_variable" in adata.var:
        warn(
            "unlike in scanpy, mask=None does not select all genes, so only the highly_variable genes are "
            'used; pass mask_var=None for all genes, or mask_var="highly_variable"'
        )


def _is_gene_mask(adata: AnnData, mask: Any) -> bool:
    if isinstance(mask, str):
        is_column = mask in adata.var or mask.startswith(("var.", "varm."))
        return is_column and mask not in ("zeros", "NA") and not os.path.exists(mask)
    return _is_reference(mask) or len(mask.shape if hasattr(mask, "shape") else np.shape(mask)) == 1


def resolve_auto_mask(adata: AnnData, mask_var: GeneMask, uses_genes: bool = True) -> GeneMask:
    if isinstance(mask_var, str) and mask_var == "auto":
        return "highly_variable" if uses_genes and "highly_variable" in adata.var else None
    return mask_var


def get_gene_indices(adata: AnnData, mask_var: GeneMask) -> NDArray[np.intp]:
    if mask_var is None:
        return np.arange(adata.n_vars)
    values: Any = mask_var
    if isinstance(mask_var, str):
        values = get_column(adata, "var", mask_var).to_numpy()
    elif _is_reference(mask_var):
        if set(values.dims) != {"var"}:
            raise ValueError(f"mask_var must refer to a column of adata.var, not {mask_var!r}")
        values = adata[mask_var]
    if isinstance(values, pd.Series):
        order = match_labels("mask_var", get_axis_labels(values), "adata.var_names", adata.var_names.tolist())
        values = values if order is None else values.iloc[order]
    mask = np.asarray(values)
    if mask.dtype != bool or mask.shape != (adata.n_vars,):
        raise ValueError(
            f"mask_var must be True or False for each of {adata.n_vars} genes, "
            f"not {mask.dtype} values of shape {mask.shape}"
        )
    if not mask.any():
        raise ValueError("mask_var selects no genes")
    return np.flatnonzero(mask)


def get_column(adata: AnnData, slot: str, name: str) -> "pd.Series[Any]":
    """Return a column of obs or var. Of a table from `read_lazy`, only that column is loaded."""
    frame = getattr(adata, slot)
    if name not in frame:
        raise KeyError(f"adata.{slot} has no column {name!r}; its columns are {list(frame)}")
    column: pd.Series[Any] = load_table(frame[[name]] if hasattr(frame, "to_memory") else frame)[name]
    return column


def load_table(table: Any) -> Any:
    """Convert a table from `read_lazy` to a DataFrame, with its categories. Return any other unchanged."""
    return table.to_memory() if hasattr(table, "to_memory") else table
