"""Class labels as integer codes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rcppml_py._arrays.labels import Labels, get_axis_labels
from rcppml_py._arrays.pairing import LabelPairing
from rcppml_py._utils.types import Floats

type Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Classes:
    """`codes` has each sample's index in `values`, or -1 for a missing label. Every value occurs."""

    codes: Indices
    values: NDArray[Any]

    @classmethod
    def from_labels(
        cls, name: str, labels: Any, sample_count: int, sample_labels: Labels, pairing: LabelPairing
    ) -> Self:
        """The classes in sorted or category order, with the labels in the order of the samples."""
        series = convert_labels(name, labels)
        order = pairing.match(name, get_axis_labels(series), sample_labels, reference_name="the samples")
        series = series if order is None else series.iloc[order]
        if len(series) != sample_count:
            raise ValueError(f"{name} has {len(series)} values, but there are {sample_count} samples")
        codes, values = pd.factorize(series, sort=True)
        if not len(values):
            raise ValueError(f"every value of {name} is missing")
        return cls(codes, np.asarray(values.infer_objects()))

    @property
    def count(self) -> int:
        return len(self.values)

    @property
    def is_labelled(self) -> NDArray[np.bool_]:
        return self.codes >= 0

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.codes + 1, minlength=self.count + 1)[1:]

    def select(self, samples: Indices | NDArray[np.bool_]) -> Self:
        """The labels of `samples`, without the classes that no longer occur."""
        codes = self.codes[samples]
        is_present = np.isin(np.arange(self.count), codes)
        return type(self)(np.where(codes < 0, -1, np.cumsum(is_present)[codes] - 1), self.values[is_present])

    def iter_members(self) -> Iterator[Indices]:
        """The ascending indices of each class's samples."""
        order = np.argsort(self.codes, kind="stable")[np.count_nonzero(self.codes < 0) :]
        return iter(np.split(order, np.cumsum(self.sizes)[:-1]))

    def compute_means(self, h: Floats) -> Floats:
        """The mean column of `h` in each class."""
        sums = [np.bincount(self.codes + 1, row, self.count + 1)[1:] for row in h]
        return np.asarray(np.array(sums) / self.sizes)

    def expand_columns(self, columns: Floats) -> Floats:
        """Each sample's column of a matrix with one per class, and zeros for a missing label."""
        return np.pad(columns, ((0, 0), (0, 1))).take(self.codes, axis=1)


def convert_labels(name: str, labels: Any) -> "pd.Series[Any]":
    if isinstance(labels, pd.Series):
        return labels
    is_sequence = isinstance(labels, list | tuple)
    if not pd.api.types.is_list_like(labels, allow_sets=False):
        raise TypeError(f"{name} must be a sequence with a value for each sample, not {labels!r}")
    if getattr(labels, "ndim", 1) != 1 or (
        is_sequence and labels and isinstance(labels[0], list | np.ndarray)
    ):
        raise ValueError(f"{name} must be one-dimensional, with a value for each sample")
    if isinstance(labels, np.ma.MaskedArray):
        return convert_labels(name, labels.tolist())
    # The object dtype keeps integers among missing values from becoming floats.
    return pd.Series(labels, dtype=object if is_sequence else None)
