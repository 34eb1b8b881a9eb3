"""Gene programs of an AnnData: their consensus, markers, usage, tests and names."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import pandas as pd

from rcppml_py._api import program_analysis
from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.program_results import Usage
from rcppml_py._api.programs import find_programs as api_find_programs
from rcppml_py._arrays.anndata_layer import is_anndata
from rcppml_py._utils.types import MatrixLike
from rcppml_py.tl._input import (
    AnnData,
    GeneMask,
    get_column,
    get_gene_indices,
    get_layer,
    load_table,
    reject_scanpy_options,
)
from rcppml_py.tl._output import convert_text_columns, prepare_output, validate_output_options
from rcppml_py.tl._stored import get_model_key, load_usage_model, nmf_model, store_nmf_model, store_usage


def find_programs(
    adata: AnnData,
    k: int | Sequence[int],
    *,
    layer: str | None = None,
    mask_var: GeneMask = None,
    key_added: str | None = None,
    copy: bool = False,
    **options: Any,
) -> AnnData | None:
    """Run `rcppml_py.find_programs` on an AnnData, and store the model under the keys of `tl.nmf`.

    `uns["nmf"]` also stores each program's `support`, and for several ranks the table `rank_support`.

    Args:
        adata: Cells x genes, as raw counts.
        k: The number of programs, or several to select from.
        layer, key_added, copy: As for `tl.nmf`.
        mask_var: The genes of the model; by default all, since the variable ones are selected internally.
        **options: Those of `rcppml_py.find_programs`.
    """
    validate_output_options(adata, key_added, copy)
    reject_scanpy_options(adata, options)
    model = api_find_programs(get_layer(adata, layer, mask_var), k, **options)
    params = {"k": list(k) if isinstance(k, range) else k, "layer": layer, **options}
    params["mask_var"] = mask_var if isinstance(mask_var, str) else None
    adata = prepare_output(adata, copy)
    store_nmf_model(adata, model, key_added, params, get_gene_indices(adata, mask_var))
    return adata if copy else None


def find_markers(
    adata: AnnData,
    *,
    key: str | None = None,
    layer: str | None = None,
    mask_var: GeneMask = None,
    copy: bool = False,
    **options: Any,
) -> AnnData | None:
    """Run `rcppml_py.find_markers` on a stored model, and store the table in ``uns["nmf"]["markers"]``.

    Args:
        adata: Cells x genes, as raw counts, annotated by `tl.find_programs`, `tl.nmf` or `tl.project`.
        key: The `key_added` of that call.
        layer, copy: As for `tl.nmf`.
        mask_var: The genes to use; by default all, including those that the model was not fitted to.
        **options: Those of `rcppml_py.find_markers`.
    """
    validate_output_options(adata, None, copy)
    reject_scanpy_options(adata, options)
    table = program_analysis.find_markers(nmf_model(adata, key), get_layer(adata, layer, mask_var), **options)
    return _store_tables(adata, key, copy, markers=table)


def estimate_usage(
    adata: AnnData, *, key: str | None = None, layer: str | None = None, copy: bool = False, **options: Any
) -> AnnData | None:
    """Run `rcppml_py.estimate_usage` on a stored model.

    `obsm` stores the arrays "nmf_usage", "nmf_usage_se", "nmf_usage_lower" and "nmf_usage_upper", and
    `obs["nmf_misfit"]` the misfit.

    Args:
        adata, key, layer, copy: As for `tl.find_markers`.
        **options: Those of `rcppml_py.estimate_usage`.
    """
    validate_output_options(adata, None, copy)
    reject_scanpy_options(adata, options)
    model = load_usage_model(adata, key)
    genes = get_layer(adata, layer, f"{get_model_key(key)}_used")
    usage = estimate_usage_quietly(model, genes, **options)
    adata = prepare_output(adata, copy)
    store_usage(adata, usage, key)
    return adata if copy else None


def estimate_usage_quietly(model: NMFModel, data: MatrixLike, **options: Any) -> Usage:
    """Omits the warning about absent genes, which a projection has reported."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"using the \d+ features")
        return program_analysis.estimate_usage(model, data, **options)


def compare_usage(
    adata: AnnData,
    covariate: str,
    donors: str,
    *,
    adjust_for: str | Sequence[str] = (),
    key: str | None = None,
    copy: bool = False,
) -> AnnData | None:
    """Run `rcppml_py.compare_usage` on a stored model, and store the table in ``uns["nmf"]["usage_test"]``.

    Args:
        adata, key, copy: As for `tl.find_markers`. To test within one cell type, subset the cells first.
        covariate, donors, adjust_for: Columns of `obs`, by name.
    """
    validate_output_options(adata, None, copy)
    names = [adjust_for] if isinstance(adjust_for, str) else adjust_for
    table = program_analysis.compare_usage(
        load_usage_model(adata, key),
        get_column(adata, "obs", covariate),
        get_column(adata, "obs", donors),
        adjust_for={name: get_column(adata, "obs", name) for name in names},
    )
    return _store_tables(adata, key, copy, usage_test=table)


def compare_factors(
    adata: AnnData,
    reference: AnnData | NMFModel | MatrixLike,
    method: Literal["cosine", "cor", "residual"] = "cosine",
    *,
    key: str | None = None,
    reference_key: str | None = None,
    copy: bool = False,
) -> AnnData | None:
    """Run `rcppml_py.compare_factors` on a stored model. `uns["nmf"]` stores `similarity` and `matches`.

    Args:
        adata, key, copy: As for `tl.find_markers`.
        reference: An annotated AnnData, or any reference of `rcppml_py.compare_factors`.
        method: The similarity measure.
        reference_key: The key of the model in an AnnData reference; by default `key`.
    """
    validate_output_options(adata, None, copy)
    if is_anndata(reference):
        reference = nmf_model(reference, reference_key or key)
    elif reference_key is not None:
        raise ValueError(f"reference_key={reference_key!r} applies only if reference is an AnnData")
    comparison = program_analysis.compare_factors(nmf_model(adata, key), reference, method)
    # A long table, since HDF5 restricts the names of columns.
    similarity = comparison.similarity.rename_axis(index="factor", columns="reference").stack()
    return _store_tables(
        adata,
        key,
        copy,
        similarity=similarity.reset_index(name="similarity"),  # type: ignore[call-overload]
        matches=comparison.matches.reset_index(names="factor"),
    )


def rename_factors(
    adata: AnnData, names: Mapping[str, str] | Sequence[str], *, key: str | None = None, copy: bool = False
) -> AnnData | None:
    """Rename the factors of a stored model, and in its stored markers, tests and comparisons.

    Args:
        adata, key, copy: As for `tl.find_markers`.
        names: As for `NMFModel.rename`.
    """
    validate_output_options(adata, None, copy)
    model = nmf_model(adata, key)
    mapping = dict(zip(model.factor_names, model.rename(names).factor_names, strict=True))
    record = dict(adata.uns[get_model_key(key)])
    tables = {name: load_table(value) for name, value in record.items()}
    renamed = {
        name: table.assign(factor=table["factor"].map(mapping))
        for name, table in tables.items()
        if isinstance(table, pd.DataFrame) and "factor" in table
    }
    adata = prepare_output(adata, copy)
    _store_tables(adata, key, False, **renamed)
    adata.uns[get_model_key(key)]["factor_names"] = pd.Series(mapping).to_numpy(object, copy=True)
    return adata if copy else None


def _store_tables(adata: AnnData, key: str | None, copy: bool, **tables: pd.DataFrame) -> AnnData | None:
    adata, key = prepare_output(adata, copy), get_model_key(key)
    # A new dict, since a view of an AnnData shares the nested ones with its parent.
    adata.uns[key] = {
        **adata.uns[key],
        **{name: convert_text_columns(table) for name, table in tables.items()},
    }
    return adata if copy else None
