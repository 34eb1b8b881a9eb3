"""Reorders labelled matrix arguments to the labels of the data."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from rcppml_py._arrays.convert import validate_matrix
from rcppml_py._arrays.labels import (
    Coverage,
    Labels,
    get_axis_labels,
    has_common_labels,
    has_labels,
    is_paired_by_position,
    match_labels,
)
from rcppml_py._arrays.named import is_named
from rcppml_py._utils.types import MatrixLike
from rcppml_py._utils.warnings import warn


def is_labelled_matrix(values: object) -> bool:
    return isinstance(values, pd.DataFrame) or (is_named(values) and getattr(values, "ndim", 0) == 2)


def is_transposed_factor(
    names: tuple[Labels, Labels], shape: tuple[int, ...], features: Labels, feature_count: int
) -> bool:
    """Whether the features are the columns of a factor. Its `names` decide, and otherwise its `shape`."""
    in_rows, in_columns = (has_common_labels(labels, features) for labels in names)
    return in_columns if in_rows != in_columns else shape[0] != feature_count == shape[1]


@dataclass(frozen=True)
class LabelPairing:
    """Pairs arguments with a reference. Without `by_label` it keeps their order, as R does, and warns."""

    by_label: bool = True

    def match(
        self,
        name: str,
        labels: Labels,
        reference: Labels,
        coverage: Coverage = "superset",
        reference_name: str = "the data",
    ) -> Any:
        """An index that puts an axis with `labels` in the order of `reference`, or None to keep its order."""
        if self.by_label:
            return match_labels(name, labels, reference_name, reference, coverage)
        if not is_paired_by_position(labels, reference, coverage):
            warn(
                f'with compat="R" {name} and {reference_name} are paired by position, although their names '
                "differ"
            )
        return None

    def pair_matrix(
        self,
        name: str,
        values: MatrixLike,
        references: tuple[Labels, Labels],
        coverage: Coverage = "superset",
        reference_names: tuple[str, str] = ("the data", "the data"),
    ) -> MatrixLike:
        """A labelled matrix without its labels, in the order of `references`; any other value unchanged."""
        if not is_labelled_matrix(values):
            return values
        indices = [
            self.match(name, get_axis_labels(values, axis), references[axis], coverage, reference_names[axis])
            for axis in (0, 1)
        ]
        return _take_submatrix(name, values, *indices)

    def pair_graph(self, name: str, graph: MatrixLike, nodes: Labels) -> MatrixLike:
        """Extra nodes raise, since a submatrix of a Laplacian is not a Laplacian."""
        if not is_labelled_matrix(graph):
            return graph
        labels = [get_axis_labels(graph, axis) for axis in (0, 1)]
        if graph.shape[0] == graph.shape[1] and has_labels(labels[0]) != has_labels(labels[1]):
            labels = [labels[has_labels(labels[1])]] * 2  # both axes are the same nodes
        return _take_submatrix(name, graph, *(self.match(name, axis, nodes, "same") for axis in labels))


def _take_submatrix(name: str, values: MatrixLike, rows: Any, columns: Any) -> Any:
    matrix = validate_matrix(name, values, threads=1).matrix
    matrix = matrix if rows is None else matrix[rows]
    return matrix if columns is None else matrix[:, columns]
