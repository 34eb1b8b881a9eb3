"""Principal components of an AnnData."""

from typing import Any, Literal

import numpy as np

from rcppml_py._api.svd import svd as api_svd
from rcppml_py._utils.validation import check_flag
from rcppml_py.tl._input import (
    AnnData,
    GeneMask,
    get_gene_indices,
    get_layer,
    reject_scanpy_options,
    resolve_auto_mask,
)
from rcppml_py.tl._output import prepare_output, scatter_rows, select_h5ad_values, validate_output_options


def pca(
    adata: AnnData,
    k: int | Literal["auto"] | None = None,
    *,
    zero_center: bool = True,
    layer: str | None = None,
    mask_var: GeneMask = "auto",
    key_added: str | None = None,
    copy: bool = False,
    **options: Any,
) -> AnnData | None:
    """Run `rcppml_py.pca` on an AnnData, and store the result under the keys of ``scanpy.pp.pca``.

    `obsm["X_pca"]` stores the cells' scores, `varm["PCs"]` the genes' loadings, and `uns["pca"]` the
    `variance` and `variance_ratio` of each component.

    Args:
        adata: Cells x genes.
        k: The number of components, or "auto". By default 50, or the smaller dimension minus 1 if less.
        zero_center: False computes the uncentered SVD, with `variance` and its ratio measured about 0.
        layer, mask_var, copy: As for `tl.nmf`.
        key_added: The key in `obsm`, `varm` and `uns`.
        **options: Those of `rcppml_py.svd`, for which rows are genes and columns are cells.
    """
    validate_output_options(adata, key_added, copy)
    reject_scanpy_options(adata, options, mask_var)
    for alias, parameter in (("n_comps", "k"), ("center", "zero_center")):
        if alias in options:
            raise TypeError(f"tl.pca has no argument {alias}; use {parameter}")
    mask_var = resolve_auto_mask(adata, mask_var)
    genes = get_gene_indices(adata, mask_var)
    k = max(min(50, len(genes) - 1, adata.n_obs - 1), 1) if k is None else k
    data = get_layer(adata, layer, mask_var)
    model = api_svd(data, k, center=check_flag("zero_center", zero_center), **options)
    params = {"k": k, "zero_center": model.misc.centered, "layer": layer, **options}
    params["mask_var"] = mask_var if isinstance(mask_var, str) else None
    scores_key, loadings_key, key = ("X_pca", "PCs", "pca") if key_added is None else (key_added,) * 3
    adata = prepare_output(adata, copy)
    adata.obsm[scores_key] = np.ascontiguousarray(model.v * model.d)
    adata.varm[loadings_key] = scatter_rows(model.u, genes, adata.n_vars, 0.0)
    record = {
        "variance": model.d**2 / max(adata.n_obs - 1, 1),
        "variance_ratio": model.variance_explained(),
        "test_loss": model.misc.test_loss,
    }
    adata.uns[key] = {"params": select_h5ad_values(params), **select_h5ad_values(record)}
    return adata if copy else None
