"""Fitting the modalities of a MuData with shared scores."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rcppml_py._api.models.graph import GraphModel
from rcppml_py._api.nmf import nmf as api_nmf
from rcppml_py._arrays.anndata_layer import is_anndata
from rcppml_py.tl._input import get_gene_indices, get_layer, reject_scanpy_options, resolve_auto_mask
from rcppml_py.tl._output import (
    drop_column,
    prepare_output,
    scatter_rows,
    select_h5ad_values,
    validate_output_options,
)

type MuData = Any


def is_mudata(data: object) -> bool:
    return "mudata" in sys.modules and isinstance(data, sys.modules["mudata"].MuData)


def fit_mudata(
    mdata: MuData,
    k: Any,
    layer: Any,
    mask_var: Any,
    key_added: str | None,
    copy: bool,
    options: dict[str, Any],
) -> MuData | None:
    """`tl.nmf` of a MuData."""
    names = _select_modalities(mdata, options.pop("modalities", None))
    layers = _expand_by_modality("layer", layer, names, None)
    masks = _expand_by_modality("mask_var", mask_var, names, "auto")
    for name in names:
        validate_output_options(mdata.mod[name], key_added, copy)
        reject_scanpy_options(mdata.mod[name], options, masks[name])
        masks[name] = resolve_auto_mask(mdata.mod[name], masks[name])
        if not mdata.mod[name].obs_names.isin(mdata.obs_names).all():
            raise ValueError(f"modality {name!r} has cells that mdata.obs lacks; call mdata.update()")
    model = api_nmf(
        {name: get_layer(mdata.mod[name], layers[name], masks[name]) for name in names}, k, **options
    )
    mdata = mdata.copy() if copy else mdata
    _store_model(mdata, model, key_added, masks, {"k": k, "modalities": names, **options})
    return mdata if copy else None


def _select_modalities(mdata: MuData, requested: Any) -> list[str]:
    names = (
        list(mdata.mod)
        if requested is None
        else [requested]
        if isinstance(requested, str)
        else list(requested)
    )
    if not names or not set(names) <= set(mdata.mod):
        raise ValueError(f"modalities must be among {list(mdata.mod)}, not {requested!r}")
    if mdata.axis != 0 or not all(is_anndata(mdata.mod[name]) for name in names):
        raise ValueError("the modalities of mdata must be AnnData objects that share their cells (axis=0)")
    return names


def _expand_by_modality(keyword: str, value: Any, names: list[str], default: Any) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        return dict.fromkeys(names, value)
    for name in value.keys() - set(names):
        raise ValueError(f"{keyword} has a value for {name!r}, but the modalities are {names}")
    return {name: value.get(name, default) for name in names}


def _store_model(
    mdata: MuData, model: GraphModel, key_added: str | None, masks: dict[str, Any], params: dict[str, Any]
) -> None:
    """A cell that is in none of the fitted modalities has scores of NaN."""
    key, layer = key_added or "nmf", model.layers["L1"]
    samples = pd.Index(model.samples or ())
    scores = np.asarray(layer.scores).T
    if not samples.equals(mdata.obs_names):
        scores = pd.DataFrame(scores, samples).reindex(mdata.obs_names).to_numpy()
    mdata.obsm[key_added or "X_nmf"] = scores
    for name, mask in masks.items():
        adata = prepare_output(mdata.mod[name], copy=False)
        genes = get_gene_indices(adata, mask)
        adata.varm[key] = scatter_rows(
            layer.W[name] if model.multi_modal else layer.W, genes, adata.n_vars, 0
        )
        for table, suffix in (
            (adata.var, "theta"),
            (adata.var, "pi_row"),
            (adata.obs, "theta"),
            (adata.obs, "sample_scale"),
        ):
            drop_column(table, f"{key}_{suffix}")
        for suffix in ("theta", "pi_row", "sample_scale"):
            if (values := layer[suffix].get(name)) is None:
                continue
            dispersion = params.get("dispersion")
            dispersion = dispersion.get(name) if isinstance(dispersion, Mapping) else dispersion
            if suffix == "sample_scale" or (suffix == "theta" and dispersion == "per_col"):
                adata.obs[f"{key}_{suffix}"] = pd.Series(np.asarray(values), samples)
            else:
                adata.var[f"{key}_{suffix}"] = scatter_rows(np.asarray(values), genes, adata.n_vars, np.nan)
    fields = {name: model[name] for name in ("total_loss", "total_iterations", "converged", "loss_history")}
    by_modality = {name: select_h5ad_values(x) for name, x in params.items() if isinstance(x, dict)}
    mdata.uns[key] = select_h5ad_values({"d": layer.d, **fields}) | {
        "noise_variance": dict(layer.noise_variance),
        "params": select_h5ad_values(params) | by_modality,
    }
