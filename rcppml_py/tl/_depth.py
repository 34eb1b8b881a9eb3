"""The depth model of an AnnData."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rcppml_py._api.depth import nb_depth_model as api_nb_depth_model
from rcppml_py._api.depth import size_factors
from rcppml_py._api.models.depth import DepthModel
from rcppml_py._data.open import open_matrix
from rcppml_py._depth.blocks import ResidualType, validate_clip
from rcppml_py._utils.options import resolve_thread_count
from rcppml_py._utils.types import Streaming
from rcppml_py.tl._input import AnnData, GeneMask, get_column, get_gene_indices, get_layer
from rcppml_py.tl._output import (
    drop_column,
    prepare_output,
    scatter_rows,
    select_h5ad_values,
    validate_output_options,
)


def nb_depth_model(
    adata: AnnData,
    *,
    depth: str | ArrayLike | None = None,
    slope: Literal["estimate", "offset"] = "estimate",
    covariates: str | Sequence[str] = (),
    alpha: ArrayLike | None = None,
    residuals: ResidualType | None = None,
    clip: float | None = None,
    layer: str | None = None,
    mask_var: GeneMask = None,
    key_added: str = "depth",
    copy: bool = False,
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    threads: int | None = None,
) -> AnnData | None:
    """Fit `rcppml_py.nb_depth_model` to an AnnData, and store its table in `var` as "depth_beta0", etc.

    `obs["depth_relative"]` stores the depths, `varm["depth"]` the covariates' coefficients, and
    `uns["depth"]` their names and the arguments.

    Args:
        adata: Cells x genes, as raw counts.
        depth: A column of `obs` by name, or a value for each cell. By default, the cell's total over all
            genes (regardless of `mask_var`) divided by the mean total.
        slope: "offset" fixes beta1 at 1.
        covariates: Columns of `obs`, by name.
        alpha: Fixes the dispersion, at one value or one for each fitted gene.
        residuals: The type of residuals to store in the dense ``layers["depth_residuals"]``.
        clip: The bound on Pearson residuals.
        layer: The layer to fit instead of X.
        mask_var: The genes to fit. The others have the status "not_fitted" and residuals of 0.
        key_added: Replaces "depth" in all these keys.
        copy: Return an annotated copy instead of modifying `adata`.
        streaming, panel_cols: See `stream`.
        threads: See `options`.
    """
    validate_output_options(adata, key_added or "", copy)
    if residuals is not None or clip is not None:
        validate_clip(residuals or "response", clip)
    names = [covariates] if isinstance(covariates, str) else list(covariates)
    params: dict[str, Any] = {"slope": slope, "covariates": names or None, "residuals": residuals}
    params |= {"clip": clip, "layer": layer}
    thread_count = resolve_thread_count(threads)
    counts = open_matrix(get_layer(adata, layer, mask_var), streaming, panel_cols, thread_count)
    genes = get_gene_indices(adata, mask_var)
    if isinstance(depth, str):
        params["depth"], depth = depth, get_column(adata, "obs", depth)
    elif depth is None and mask_var is not None:
        depth = size_factors(open_matrix(get_layer(adata, layer), streaming, panel_cols, thread_count))
    table = pd.DataFrame({name: get_column(adata, "obs", name) for name in names}) if names else None
    model = api_nb_depth_model(counts, depth, slope, table, alpha=alpha, threads=threads)
    values = None if residuals is None else model.residuals(counts, type=residuals, clip=clip)

    adata = prepare_output(adata, copy)
    _store_depth_model(adata, model, key_added, genes, params)
    if values is not None:
        adata.layers[f"{key_added}_residuals"] = scatter_rows(np.asarray(values), genes, adata.n_vars, 0.0).T
    return adata if copy else None


def _store_depth_model(
    adata: AnnData, model: DepthModel, key: str, genes: NDArray[np.intp], params: dict[str, Any]
) -> None:
    adata.obs[f"{key}_relative"] = model.depth
    # Remove the optional outputs of a previous fit, which would be stale.
    drop_column(adata.var, f"{key}_empty_level")
    adata.varm.pop(key, None)
    adata.layers.pop(f"{key}_residuals", None)
    for name in model.table.columns:
        kind = model[name].dtype.kind
        fill = {"b": False, "U": "not_fitted"}.get(kind, np.nan)
        values = scatter_rows(model[name], genes, adata.n_vars, fill)
        adata.var[f"{key}_{name}"] = pd.Categorical(values) if kind == "U" else values
    adata.uns[key] = {"params": select_h5ad_values(params)}
    if model.coefficients is not None:
        adata.varm[key] = scatter_rows(model.coefficients.to_numpy(copy=True), genes, adata.n_vars, np.nan)
        adata.uns[key]["coefficient_names"] = model.coefficients.columns.to_numpy(object)
