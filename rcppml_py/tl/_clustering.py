"""Clustering the cells of an AnnData."""

from typing import Any

import numpy as np
import pandas as pd

from rcppml_py._api.clustering import dclust as api_dclust
from rcppml_py.tl._input import (
    AnnData,
    GeneMask,
    load_table,
    matrix,
    reject_scanpy_options,
    resolve_auto_mask,
)
from rcppml_py.tl._output import prepare_output, select_h5ad_values, validate_output_options


def dclust(
    adata: AnnData,
    min_samples: int,
    min_dist: float = 0,
    *,
    use_rep: str | None = None,
    layer: str | None = None,
    mask_var: GeneMask = "auto",
    key_added: str | None = None,
    copy: bool = False,
    **options: Any,
) -> AnnData | None:
    """Cluster the cells with `rcppml_py.dclust`, and store each cell's leaf id in ``obs["dclust"]``.

    `uns["dclust"]` stores the arguments, and a `splits` table with the `id` and `dist` of each split.

    Args:
        adata: Cells x genes.
        min_samples, min_dist: The minimum size of a cluster, and the minimum `dist` of a split.
        use_rep: A key of `obsm`, such as "X_nmf", to cluster instead of the genes.
        layer: The layer to cluster instead of X.
        mask_var: The genes to use, as for `tl.nmf`.
        key_added: The key in `obs` and `uns`.
        copy: Return an annotated copy instead of modifying `adata`.
        **options: Those of `rcppml_py.dclust`.
    """
    validate_output_options(adata, key_added, copy)
    reject_scanpy_options(adata, options)
    mask_var = resolve_auto_mask(adata, mask_var, uses_genes=use_rep is None)
    if use_rep is None:
        data = matrix(adata, layer=layer, mask_var=mask_var)
    elif layer is not None or mask_var is not None:
        raise ValueError(f"use_rep replaces the genes, so use_rep={use_rep!r} excludes layer and mask_var")
    elif use_rep not in adata.obsm:
        raise KeyError(f"adata.obsm has no {use_rep!r}; its keys are {list(adata.obsm)}")
    else:
        data = load_table(adata.obsm[use_rep]).T
    tree = api_dclust(data, min_samples, min_dist, **options)
    params = {"min_samples": min_samples, "min_dist": min_dist, "use_rep": use_rep, "layer": layer, **options}
    params["mask_var"] = mask_var if isinstance(mask_var, str) else None
    ids, dists = pd.Series(list(tree.splits), dtype=object), np.array(list(tree.splits.values()))
    adata, key = prepare_output(adata, copy), key_added or "dclust"
    adata.obs[key] = tree.labels.array
    splits = pd.DataFrame({"id": ids, "dist": dists})
    adata.uns[key] = {"params": select_h5ad_values(params), "splits": splits}
    return adata if copy else None
