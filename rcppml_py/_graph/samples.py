"""Matches the samples of a graph's inputs and covariates."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet

from rcppml_py._arrays.labels import Labels, get_axis_labels, has_common_labels, has_labels, match_labels
from rcppml_py._data.dataset import Dataset
from rcppml_py._depth.covariates import Covariates, Term
from rcppml_py._utils.types import Floats, MatrixLike, Names

type Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Samples:
    count: int
    names: Names
    columns: dict[str, Indices]  # the sample of each column, by input
    has_default_index: bool = False

    @property
    def labels(self) -> Labels:
        return self.names or (range(self.count) if self.has_default_index else None)

    @classmethod
    def from_inputs(cls, inputs: Mapping[str, Dataset], requires_overlap: bool = True) -> Self:
        """By name if several inputs all have column names, and otherwise by position."""
        names = {name: data.names[1] for name, data in inputs.items()}
        if len(inputs) > 1 and all(names.values()):
            samples = cls._from_names({name: _build_index(labels) for name, labels in names.items()})
            if requires_overlap:
                samples._require_overlap()
            return samples
        default_input = next((name for name, data in inputs.items() if data.has_default_index[1]), None)
        if default_input is not None:
            default_index = inputs[default_input].labels[1]
            for name, labels in names.items():  # raises if the pairing is ambiguous
                match_labels(f"input {name!r}", labels, f"input {default_input!r}", default_index)
        counts = {name: data.shape[1] for name, data in inputs.items()}
        if len(set(counts.values())) > 1:
            described = ", ".join(f"input {name!r} has {count}" for name, count in counts.items())
            raise ValueError(
                f"the inputs differ in their numbers of samples ({described}); samples are columns, and are "
                "matched by name only if every input has column names"
            )
        count, labelled = max(counts.values()), [name for name, labels in names.items() if labels]
        for name in labelled[1:]:
            if names[name] != names[labelled[0]]:
                raise ValueError(
                    f"inputs {labelled[0]!r} and {name!r} differ in their column names, but samples are "
                    "matched by name only if every input has them; name the columns of the others"
                )
        columns = dict.fromkeys(inputs, np.arange(count))
        return cls(count, names[labelled[0]] if labelled else None, columns, default_input is not None)

    @classmethod
    def _from_names(cls, indices: Mapping[str, "pd.Index[Any]"]) -> Self:
        for name, index in indices.items():
            if index.has_duplicates:
                raise ValueError(f"input {name!r} has several columns named {index[index.duplicated()][0]!r}")
        union = _build_index([label for index in indices.values() for label in index]).unique()
        return cls(len(union), union.tolist(), {name: union.get_indexer(x) for name, x in indices.items()})

    def _require_overlap(self) -> None:
        groups = DisjointSet(self.columns)
        for name, columns in self.columns.items():
            for other in self.columns:
                if self.is_present(other)[columns].any():
                    groups.merge(name, other)
        first, *others = self.columns
        for name in others:
            if not groups.connected(first, name):
                raise ValueError(f"no common column name connects input {name!r} with input {first!r}")

    def is_present(self, *inputs: str) -> NDArray[np.bool_]:
        """Whether any of the inputs has each sample."""
        result = np.zeros(self.count, dtype=bool)
        for name in inputs:
            result[self.columns[name]] = True
        return result


def _build_index(labels: Any) -> "pd.Index[Any]":
    return pd.Index(labels, dtype=object, tupleize_cols=False)


def orient_covariates(covariates: MatrixLike, sample_count: int, names: Labels = None) -> MatrixLike:
    """The covariates with a row for each sample. Names decide, and otherwise the shape."""
    if isinstance(covariates, Mapping) or np.ndim(covariates) != 2:
        return covariates
    covariates = covariates if hasattr(covariates, "shape") else np.asarray(covariates)
    in_rows, in_columns = (has_common_labels(get_axis_labels(covariates, axis), names) for axis in (0, 1))
    row_count, column_count = covariates.shape
    is_transposed = in_columns if in_rows != in_columns else row_count != sample_count == column_count
    return covariates.T if is_transposed else covariates


@dataclass(frozen=True)
class Condition:
    """The encoded covariates of a `factor_condition`. A sample that is not below it has their means."""

    terms: tuple[Term, ...]
    means: Floats
    ranges: Floats
    values: Floats  # samples x columns, centred

    @classmethod
    def from_argument(
        cls, covariates: MatrixLike, samples: Samples, inputs: list[str], fitted: Self | None = None
    ) -> Self:
        """`inputs` are those below the condition. With `fitted`, new samples are encoded as its own were."""
        indices = (
            samples.columns[inputs[0]] if len(inputs) == 1 else np.flatnonzero(samples.is_present(*inputs))
        )
        names = [samples.names[index] for index in indices] if samples.names else samples.labels
        covariates = orient_covariates(covariates, len(indices), names)
        labels = get_axis_labels(covariates)
        if samples.names and has_labels(labels) and set(samples.names) <= set(labels or ()):
            indices, names = np.arange(samples.count), samples.names
        encoded = Covariates.from_argument(covariates, len(indices), names, fitted.terms if fitted else None)
        matrix = encoded.matrix.toarray()
        if fitted is None:
            fitted = cls(encoded.terms, matrix.mean(axis=0), np.ptp(matrix, axis=0), matrix)
            if not (fitted.ranges.size and fitted.ranges.all()):
                constant = [label for label, x in zip(fitted.labels, fitted.ranges, strict=True) if not x]
                raise ValueError(f"Z{f' column {constant[0]!r}' if constant else ''} does not vary")
        values = np.zeros((samples.count, matrix.shape[1]))
        values[indices] = matrix - fitted.means
        return replace(fitted, values=values)

    @property
    def labels(self) -> list[str]:
        return [label for term in self.terms for label in term.labels]
