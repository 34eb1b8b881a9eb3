"""Stores an NMF model in an AnnData, in a layout that supports subsetting and `write_h5ad`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.program_results import Usage
from rcppml_py._arrays.convert import is_dask
from rcppml_py._arrays.named import attach_index
from rcppml_py._nmf.regularization import Prior
from rcppml_py._nmf.result import Misc
from rcppml_py._programs.consensus import build_rank_search
from rcppml_py.tl._input import AnnData, get_column, load_table, require_anndata
from rcppml_py.tl._output import drop_column, scatter_rows, select_h5ad_values

_AXIS_FIELDS = "theta", "dispersion", "pi_row", "pi_col", "poisson_weight", "overdispersion", "guided"
_MISC_FIELDS = Misc.__dataclass_fields__


def _get_keys(key: str | None) -> tuple[str, str]:
    """Return the key of obsm and the key of the other slots."""
    return ("X_nmf", "nmf") if key is None else (key, key)


def get_model_key(key: str | None) -> str:
    return _get_keys(key)[1]


def _get_usage_keys(key: str | None) -> dict[str, str]:
    """Return the key in obsm of each table of a `Usage`."""
    prefix = f"{get_model_key(key)}_usage"
    return {"usage": prefix, **{field: f"{prefix}_{field}" for field in ("se", "lower", "upper")}}


def store_usage(adata: AnnData, usage: Usage, key: str | None) -> None:
    for field, name in _get_usage_keys(key).items():
        adata.obsm[name] = usage[field].to_numpy(copy=True)  # HDF5 restricts the names of columns
    key = get_model_key(key)
    adata.obs[f"{key}_misfit"] = usage.misfit.to_numpy()
    adata.uns[key] = {**adata.uns[key], "usage_level": usage.level}


def _is_per_cell(field: str, dispersion_mode: str | None) -> bool:
    return field in ("pi_col", "guided") or (field != "pi_row" and dispersion_mode == "per_col")


def store_nmf_model(
    adata: AnnData,
    model: NMFModel,
    key_added: str | None,
    params: dict[str, Any],
    genes: NDArray[np.intp],
    rows: Any = slice(None),
) -> None:
    """`rows` of the model's w correspond to `genes` of `adata`, which are in ascending order."""
    (scores_key, key), misc = _get_keys(key_added), model.misc
    if "usage_level" in adata.uns.get(key, ()):  # stale output of a previous fit
        drop_column(adata.obs, f"{key}_misfit")
        for name in _get_usage_keys(key).values():
            adata.obsm.pop(name, None)
    adata.obsm[scores_key] = np.ascontiguousarray(model.h.T * model.d)
    adata.varm[key] = scatter_rows(model.w[rows].copy(), genes, adata.n_vars, 0.0)
    adata.var[f"{key}_used"] = scatter_rows(np.ones(len(genes), bool), genes, adata.n_vars, False)
    for field in _AXIS_FIELDS:
        name = f"{key}_{field}"
        for table in adata.obs, adata.var:
            drop_column(table, name)  # stale output of a previous fit
        if field in misc and _is_per_cell(field, misc.dispersion_mode):
            adata.obs[name] = np.asarray(misc[field])
        elif field in misc:
            adata.var[name] = scatter_rows(np.asarray(misc[field])[rows], genes, adata.n_vars, np.nan)
    record = {
        "params": select_h5ad_values(params),
        "d": model.d.copy(),
        "loading_sums": model.w.sum(axis=0),
        "factor_names": np.array(model.factor_names, object),
    }
    record |= select_h5ad_values({field: misc[field] for field in misc if field not in _AXIS_FIELDS})
    if misc.rank_search is not None and misc.rank_search.table is not None:
        record["ranks"] = pd.DataFrame(misc.rank_search.table).astype({"loss_type": object})
    if misc.rank_search is not None and misc.rank_search.min_support is not None:
        support = {name: misc.rank_search[name] for name in ("min_support", "mean_support")}
        record["rank_support"] = pd.DataFrame(support).reset_index()
    if misc.prior is not None:
        record["prior"] = dict(misc.prior)
    adata.uns[key] = record


def nmf_model(adata: AnnData, key: str | None = None) -> NMFModel:
    """Return the model that `tl.nmf` or `tl.project` stored in an AnnData, restricted to the fitted genes.

    Args:
        adata: The annotated AnnData. It may have been subsetted, or saved and reloaded.
        key: The `key_added` of that call.
    """
    require_anndata(adata)
    scores_key, key = _get_keys(key)
    if not (
        key in adata.uns and key in adata.varm and scores_key in adata.obsm and f"{key}_used" in adata.var
    ):
        raise KeyError(f"adata contains no model under key={key!r}; run rml.tl.nmf first, or pass its key")
    record, is_used = adata.uns[key], get_column(adata, "var", f"{key}_used").to_numpy(bool)
    genes, cells = adata.var_names[is_used].tolist(), adata.obs_names.tolist()
    fields = {name: _restore_field(name, record[name]) for name in _MISC_FIELDS if name in record}
    for field in _AXIS_FIELDS:
        is_per_cell = _is_per_cell(field, fields.get("dispersion_mode"))
        slot, names = ("obs", cells) if is_per_cell else ("var", genes)
        if f"{key}_{field}" in getattr(adata, slot):
            values = get_column(adata, slot, f"{key}_{field}").to_numpy()
            fields[field] = attach_index(values if is_per_cell else values[is_used], names)
    if "rank_support" in record:
        support = load_table(record["rank_support"]).set_index("k")
        fields["rank_search"] = build_rank_search(support["min_support"], support["mean_support"])
    w, d, ht = (np.array(array) for array in (adata.varm[key], record["d"], adata.obsm[scores_key]))
    h = np.divide(ht, d, out=np.zeros(ht.shape), where=d != 0).T
    return NMFModel(w[is_used], d, h, Misc(**fields), genes, cells, list(_load_value(record["factor_names"])))


def load_usage_model(adata: AnnData, key: str | None) -> NMFModel:
    """`nmf_model`, with one more row for the total weight of the model's genes that `adata` lacks.

    Usage is a fraction of the counts of all the genes, also after a projection or a subset of the genes.
    """
    model = nmf_model(adata, key)
    present = model.w.sum(axis=0)
    totals = _load_value(adata.uns[get_model_key(key)].get("loading_sums", present))
    if np.allclose(present, totals, atol=0):
        return model
    w = np.vstack([model.w, np.maximum(totals - present, 0)])
    return replace(model, w=w, rownames=[*(model.rownames or ()), None])


def _load_value(value: Any) -> Any:
    """`read_lazy` returns the arrays in uns as Dask arrays."""
    return np.asarray(value) if is_dask(value) else value


def _restore_field(field: str, value: Any) -> Any:
    if field == "prior":
        return Prior(**{name: _load_value(item) for name, item in value.items()})
    value = _load_value(value)
    if isinstance(_MISC_FIELDS[field].default, tuple):
        return tuple(value.tolist())
    return value.item() if isinstance(value, np.generic) else value
