"""The cells on which a model is evaluated: their counts, depths and covariates."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from rcppml_py._arrays.convert import is_sparse
from rcppml_py._arrays.labels import Labels, get_axis_labels
from rcppml_py._arrays.selection import IndexSelector, resolve_indices
from rcppml_py._data.dataset import Dataset
from rcppml_py._depth.covariates import Covariates
from rcppml_py._depth.inputs import compute_cell_totals, require_counts_in_every_cell, validate_depth
from rcppml_py._depth.training import Training
from rcppml_py._utils.types import Floats, MatrixLike, Names


@dataclass(frozen=True)
class Cells:
    depth: Floats
    covariates: Any  # sparse, cells x columns
    names: Names = None
    counts: Any = None  # genes x cells
    labels: Labels = None  # what other arguments are paired with

    @classmethod
    def from_depth(cls, training: Training | None, depth: ArrayLike | None, covariates: MatrixLike) -> Self:
        """Returns the training cells if `depth` is None."""
        labels = get_axis_labels(depth)
        if depth is not None:
            depth = validate_depth(depth, names=labels)
        elif training is None:
            raise ValueError("depth is required because this model has no training data")
        elif covariates is None:
            return cls(training.depth, training.covariates.matrix)
        else:
            depth, labels = training.depth, training.cell_labels
        return cls(depth, _encode_covariates(training, covariates, len(depth), labels))

    @classmethod
    def from_counts(
        cls,
        training: Training | None,
        counts: Dataset,
        depth: ArrayLike | None,
        covariates: MatrixLike,
        selector: IndexSelector,
        *,
        labels: Labels,
        is_training_data: bool,
    ) -> Self:
        """`depth` and `covariates` are paired with `labels`. They default to those of `training` only if
        `is_training_data`."""
        cell_count, names = counts.shape[1], counts.names[1]
        defaults = training if is_training_data else None
        if depth is not None:
            depth = np.full(cell_count, depth) if np.ndim(depth) == 0 else depth
            depth = validate_depth(depth, cell_count, labels)
        else:
            depth = defaults.depth if defaults else _compute_depth_from_totals(training, counts)
        if defaults and covariates is None:
            design = defaults.covariates.matrix
        else:
            design = _encode_covariates(training, covariates, cell_count, labels)
        matrix = counts.matrix
        if selector is not None:
            indices = resolve_indices("cell", selector, cell_count, labels)
            depth, design, matrix = depth[indices], design[indices], matrix[:, indices]
            names = names and [names[j] for j in indices]
            labels = labels and [labels[j] for j in indices]
        return cls(depth, design, names, matrix, labels)

    def get_dense_counts(self, genes: slice) -> Floats:
        rows = self.counts[genes]
        return np.ascontiguousarray(rows.toarray() if is_sparse(rows) else rows, dtype=np.float64)


def _compute_depth_from_totals(training: Training | None, counts: Dataset) -> Floats:
    if training is None or not training.is_depth_from_totals:
        raise ValueError(
            "depth is required, on the scale of the model's depths, if counts is not the training matrix"
        )
    totals = compute_cell_totals(counts)
    require_counts_in_every_cell(totals, counts.names[1])
    return totals / float(training.totals.mean())


def _encode_covariates(
    training: Training | None, covariates: MatrixLike, cell_count: int, names: Labels
) -> Any:
    terms = training.covariates.terms if training else ()
    return Covariates.from_argument(covariates, cell_count, names, terms).matrix
