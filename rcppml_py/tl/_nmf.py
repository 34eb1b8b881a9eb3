"""Fitting and projecting an AnnData."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.nmf import nmf as api_nmf
from rcppml_py._api.projection import predict as api_predict
from rcppml_py._utils.types import LossName
from rcppml_py._utils.validation import check_flag
from rcppml_py.tl._graph import fit_mudata, is_mudata
from rcppml_py.tl._input import (
    AnnData,
    GeneMask,
    get_gene_indices,
    get_layer,
    reject_scanpy_options,
    resolve_auto_mask,
)
from rcppml_py.tl._output import prepare_output, validate_output_options
from rcppml_py.tl._programs import estimate_usage_quietly
from rcppml_py.tl._stored import nmf_model, store_nmf_model, store_usage


def nmf(
    adata: AnnData,
    k: int | Literal["auto"],
    *,
    loss: LossName | Literal["auto"] = "mse",
    seed: Any = 0,
    layer: str | None = None,
    mask_var: GeneMask = "auto",
    key_added: str | None = None,
    copy: bool = False,
    **options: Any,
) -> AnnData | None:
    """Fit `rcppml_py.nmf` to an AnnData, so that its mean is ``obsm["X_nmf"] @ varm["nmf"].T``.

    `uns["nmf"]` stores d and the fit's `misc`, and `var` or `obs` the dispersion and dropout parameters.

    The modalities of a MuData share their scores, as in `rcppml_py.nmf` of a dict. The scores are stored in
    its `obsm`, and the loadings in each modality's `varm`. `loss`, `layer`, `mask_var` and the keywords of
    `factor_input` may then be dicts by modality, and ``modalities=`` lists those to fit.

    Args:
        adata: Cells x genes, or a MuData.
        k: The number of factors, or "auto".
        loss: The noise model.
        seed: As for `rcppml_py.nmf`, but fixed by default, as scanpy's are.
        layer: The layer to fit instead of X.
        mask_var: The genes to fit: a boolean column of `var` by name, a boolean for each gene, or None
            for all. "auto" uses "highly_variable" if `var` has it. The other genes have loadings of 0.
        key_added: The key in `obsm`, `varm` and `uns`, and the prefix of the new columns.
        copy: Return an annotated copy instead of modifying `adata`.
        **options: Those of `rcppml_py.nmf`, for which rows are genes and columns are cells. Its `mask`
            excludes individual entries; the equivalent of scanpy's `mask` is `mask_var`.
    """
    if is_mudata(adata):
        return fit_mudata(adata, k, layer, mask_var, key_added, copy, {"loss": loss, "seed": seed, **options})
    validate_output_options(adata, key_added, copy)
    reject_scanpy_options(adata, options, mask_var)
    if np.ndim(k):
        raise ValueError(f'pass one k or "auto", not k={k!r}; to compare ranks, call rml.nmf(adata, k)')
    mask_var = resolve_auto_mask(adata, mask_var)
    data = get_layer(adata, layer, mask_var)
    model = api_nmf(data, k, loss=loss, seed=seed, **options)
    params = {"k": k, "loss": loss, "seed": seed, "layer": layer, **options}
    params["mask_var"] = mask_var if isinstance(mask_var, str) else None
    adata = prepare_output(adata, copy)
    store_nmf_model(adata, model, key_added, params, get_gene_indices(adata, mask_var))
    return adata if copy else None


def project(
    adata: AnnData,
    reference: AnnData | NMFModel,
    *,
    key: str | None = None,
    layer: str | None = None,
    usage: bool | None = None,
    key_added: str | None = None,
    copy: bool = False,
    **options: Any,
) -> AnnData | None:
    """Project new cells onto a fitted model, matching genes by name. It writes the same keys as `tl.nmf`.

    Args:
        adata: The new cells.
        reference: An AnnData that `tl.nmf` annotated, or a model.
        key: The `key_added` under which the reference was fitted.
        layer: The layer of `adata` to read instead of X.
        usage: Whether to store the fields of `tl.estimate_usage` too, which needs raw counts. By default,
            for a model from `find_programs`.
        key_added: As for `tl.nmf`; by default `key`.
        copy: Return an annotated copy instead of modifying `adata`.
        **options: Those of `rcppml_py.predict`.
    """
    validate_output_options(adata, key_added, copy)
    reject_scanpy_options(adata, options)
    model = reference if isinstance(reference, NMFModel) else nmf_model(reference, key)
    has_usage = model.misc.support is not None if usage is None else check_flag("usage", usage)
    if has_usage and options.get("mask") is not None:
        raise ValueError("the usage is estimated from every entry, so mask= requires usage=False")
    projected = api_predict(model, get_layer(adata, layer), **options)
    rows = np.arange(adata.n_vars)
    if model.rownames not in (None, adata.var_names.tolist()):
        row_by_name = {name: row for row, name in enumerate(model.rownames or ())}
        rows = pd.Series(row_by_name).reindex(adata.var_names, fill_value=-1).to_numpy()
    estimate = None
    if has_usage:
        shared = {name: options[name] for name in ("streaming", "panel_cols", "threads") if name in options}
        estimate = estimate_usage_quietly(model, get_layer(adata, layer), **shared)
    genes, adata = np.flatnonzero(rows >= 0), prepare_output(adata, copy)
    store_nmf_model(adata, projected, key_added or key, {"layer": layer, **options}, genes, rows[genes])
    if estimate is not None:
        store_usage(adata, estimate, key_added or key)
    return adata if copy else None
