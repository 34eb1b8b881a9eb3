"""A genes x cells view of an AnnData that does not import anndata."""

import sys
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py._arrays.named import attach_names
from rcppml_py._utils.types import Names


def is_anndata(data: object) -> bool:
    """Whether `data` is an AnnData or its `raw`, which also has X, `obs_names` and `var_names`."""
    anndata = sys.modules.get("anndata")
    return anndata is not None and isinstance(data, anndata.AnnData | anndata.Raw)


def get_layer_names(adata: Any) -> list[str]:
    """Return the keys of `adata.layers` except None, under which anndata stores X."""
    return [name for name in adata.layers if name is not None]


@dataclass(frozen=True)
class AnnDataLayer:
    """The transpose of X or of a layer, which may be on disk or a Dask array."""

    array: Any  # cells x genes
    names: tuple[Names, Names]
    genes: NDArray[np.intp] | None = None  # indices of the selected genes; None selects all

    @classmethod
    def from_anndata(
        cls, adata: Any, layer: str | None = None, genes: NDArray[np.intp] | None = None
    ) -> Self:
        if layer is not None and layer not in adata.layers:
            raise KeyError(f"the AnnData has no layer {layer!r}; its layers are {get_layer_names(adata)}")
        array = adata.X if layer is None else adata.layers[layer]
        if array is None:
            raise ValueError(f"the AnnData has no X; choose one of its layers, {get_layer_names(adata)}")
        if genes is None or len(genes) == adata.n_vars:
            return cls(array, (adata.var_names.tolist(), adata.obs_names.tolist()))
        return cls(array, (adata.var_names[genes].tolist(), adata.obs_names.tolist()), genes)

    @property
    def is_in_memory(self) -> bool:
        return isinstance(self.array, np.ndarray) or sparse.issparse(self.array)

    def to_memory(self) -> Any:
        """Return a named matrix: a view if the array is in memory and all genes are selected."""
        array = self.array
        if hasattr(array, "to_memory"):  # sparse, on disk
            array = array.to_memory()
        elif hasattr(array, "compute"):  # Dask
            array = array.compute()
        matrix: Any = array if sparse.issparse(array) else np.asarray(array)
        return attach_names(matrix.T if self.genes is None else matrix.T[self.genes, :], *self.names)
