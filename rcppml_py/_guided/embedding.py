"""The samples x features matrix that a model or a matrix argument is scored by."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from rcppml_py._arrays.convert import is_sparse, validate_matrix
from rcppml_py._arrays.labels import Labels, get_axis_labels, has_common_labels, restore_default_indexes
from rcppml_py._data.open import load_matrix
from rcppml_py._guided.training_log import stack_loadings
from rcppml_py._nmf.result import NMFResult, SampleMask
from rcppml_py._svd.result import SVDResult
from rcppml_py._utils.types import MatrixLike


@dataclass(frozen=True)
class Embedding:
    values: Any  # a float64 array, or a CSR array
    names: Labels
    guided: SampleMask | None = None

    @classmethod
    def from_matrix(cls, name: str, matrix: MatrixLike, guided: SampleMask | None = None) -> Self:
        if isinstance(matrix, NMFResult | SVDResult):
            raise TypeError(f"{name} must be a samples x features matrix; to score a model, call assess()")
        matrix = load_matrix(matrix)
        values, view = validate_matrix(name, matrix, threads=1)
        if view.stats.missing_count or view.stats.infinities:
            raise ValueError(f"{name} contains NaN or Inf")
        if is_sparse(values):
            values = sparse.csr_array(values, dtype=np.float64, copy=True)
            values.indices, values.indptr = sparse.safely_cast_index_arrays(values)  # for scikit-learn
        else:
            values = np.ascontiguousarray(values, dtype=np.float64)
        # No metric depends on a common scale. A power of 2 is exact, and keeps squared distances finite.
        return cls(
            values * 2.0 ** -np.frexp(view.stats.max_abs)[1].clip(-1000, 1000),
            get_axis_labels(matrix),
            guided,
        )

    @property
    def sample_count(self) -> int:
        return int(self.values.shape[0])


@dataclass(frozen=True)
class FactorAxis:
    """One factor matrix of a model, with a row for each of its samples or features."""

    factor: Any
    d: Any
    names: Labels
    guided: SampleMask | None = None

    def to_embedding(self) -> Embedding:
        values = Embedding.from_matrix("x", np.asarray(self.factor) * np.asarray(self.d)).values
        return Embedding(values, self.names, self.guided)


def list_factor_axes(x: Any) -> list[FactorAxis]:
    """The column axis and then the row axis of a model; nothing for a matrix."""
    if isinstance(x, NMFResult):
        return [
            FactorAxis(x.h.T, x.d, x._labels[1], x.misc.guided),
            FactorAxis(x.w, x.d, x._labels[0], x.misc.guided_features),
        ]
    if isinstance(x, SVDResult):
        rows, columns = restore_default_indexes(x.dimnames, x.has_default_index, (len(x.u), len(x.v)))
        return [FactorAxis(x.v, x.d, columns), FactorAxis(x.u, x.d, rows)]
    if not hasattr(x, "_sample_labels"):  # a fitted graph, whose package is not below this one
        return []
    if isinstance(x.model, NMFResult):  # of one layer on one input
        return list_factor_axes(x.model)
    layer = next(iter(x.layers.values()))
    feature_names = list(x.features.values())
    row_names = [name for names in feature_names for name in names] if all(feature_names) else None
    loadings = stack_loadings(layer)
    return [
        FactorAxis(layer.H.T, layer.d, x._sample_labels, x.guided),
        FactorAxis(loadings, layer.d, row_names if len(row_names or ()) == len(loadings) else None),
    ]


def select_labelled_axis(axes: list[FactorAxis], label_names: Labels, label_count: int) -> FactorAxis:
    """The axis that the labels' names match best, then one of their length, and otherwise the first."""

    def rank_axis(axis: FactorAxis) -> tuple[bool, bool]:
        return has_common_labels(label_names, axis.names), len(axis.factor) == label_count

    return max(axes, key=rank_axis)
