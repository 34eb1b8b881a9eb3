"""The observed entries of a matrix. Masks, NaN and hold-outs all mark entries as missing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py import _core
from rcppml_py._arrays.convert import get_dimnames
from rcppml_py._arrays.labels import Labels, find_default_indexes, restore_default_indexes
from rcppml_py._data.mask import Mask
from rcppml_py._data.open import StreamedMatrix, open_matrix
from rcppml_py._data.storage.base import Entries, Panel, PanelTransform, Storage
from rcppml_py._data.storage.device import open_device_matrix
from rcppml_py._utils.types import Floats, MatrixLike, Names, Resource, Streaming


@dataclass(frozen=True)
class Dataset:
    """A validated matrix in any storage, in which NaN marks a missing value."""

    storage: Storage
    stats: _core.ValueStats
    names: tuple[Names, Names]
    threads: int
    zeros: _core.ObservedZeros = _core.ObservedZeros.all
    training_stats: _core.ValueStats | None = None
    resource: Resource = "cpu"  # of the fits
    has_default_index: tuple[bool, bool] = (False, False)
    # Lets consecutive fits share a masked dataset, and so its back end. `replace` starts an empty cache.
    _masked: dict[tuple[bool, bool], tuple[Any, Any]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def from_matrix(
        cls,
        data: MatrixLike,
        threads: int,
        name: str = "data",
        streaming: Streaming = "auto",
        panel_cols: int = 0,
        resource: Resource = "cpu",
    ) -> Self:
        if isinstance(data, cls):
            return data
        create = partial(
            cls, threads=threads, resource=resource, has_default_index=find_default_indexes(data)
        )
        storage: Storage | None = open_device_matrix(name, data)
        if storage is None:
            data = open_matrix(data, streaming, panel_cols, threads)
            if isinstance(data, StreamedMatrix):
                return create(
                    data.storage, data.stats, get_dimnames(data), has_default_index=data.has_default_index
                )
            storage = Panel(data, threads, name=name)
        return create(storage, storage.compute_stats(threads), get_dimnames(data))

    @property
    def shape(self) -> tuple[int, int]:
        return self.storage.shape

    @property
    def labels(self) -> tuple[Labels, Labels]:
        """What other arguments are paired with: the names, or else the default index."""
        return restore_default_indexes(self.names, self.has_default_index, self.shape)

    @property
    def is_sparse(self) -> bool:
        return self.storage.is_sparse

    @property
    def is_in_memory(self) -> bool:
        return isinstance(self.storage, Panel)

    @cached_property
    def matrix(self) -> Any:
        """The full array. This loads streamed data, so use it only where the result is as large."""
        return self.storage.to_memory(self.stats.stored, self.threads).matrix

    @property
    def fitted_stats(self) -> _core.ValueStats:
        """The statistics of the training entries."""
        return self.training_stats or self.stats

    @property
    def count(self) -> int:
        if self.zeros == _core.ObservedZeros.none:
            return self.stats.nonzeros
        is_all = self.zeros == _core.ObservedZeros.all
        return (self.shape[0] * self.shape[1] if is_all else self.stats.stored) - self.stats.missing_count

    @property
    def is_counts(self) -> bool:
        return not (self.stats.has_non_integers or self.stats.negatives)

    def apply_mask(self, mask: Mask) -> Self:
        if not mask.zeros and mask.entries is None:
            return self
        key = mask.zeros, mask.entries is None
        if key not in self._masked or self._masked[key][0] is not mask.entries:
            result = replace(self, zeros=_core.ObservedZeros.none) if mask.zeros else self
            if mask.entries is not None:
                result = result.map_panels(partial(_set_missing, mask.entries))
            self._masked[key] = mask.entries, result
        masked: Self = self._masked[key][1]
        return masked

    def mask_nonzeros(self, excluding: Any = None) -> Self:
        """Masks the non-zeros, except those marked in a sparse boolean matrix."""

        def transform(panel: Panel) -> Any:
            is_missing = sparse.csc_array(abs(panel.matrix) > 0)
            return _set_missing(
                is_missing if excluding is None else is_missing > panel.slice_entries(excluding), panel
            )

        return self.map_panels(transform)

    def select_entries(self, entries: Any) -> Self:
        """Masks all entries except those marked in a sparse boolean matrix."""
        zeros = self.zeros if self.zeros == _core.ObservedZeros.none else _core.ObservedZeros.stored
        return replace(self.map_panels(partial(_select_stored, sparse.csc_array(entries))), zeros=zeros)

    def transposed(self) -> Self:
        storage, has_default_index = self.storage.transposed(self.threads), self.has_default_index[::-1]
        return replace(self, storage=storage, names=self.names[::-1], has_default_index=has_default_index)

    def with_training_set(self, training: _core.Holdout) -> Self:
        return replace(self, training_stats=self.storage.compute_stats(self.threads, training))

    def map_panels(self, transform: PanelTransform, row_count: int | None = None) -> Self:
        """Applies `transform` to each column panel. `row_count` is that of the result, if it changes."""
        storage = self.storage.map_panels(transform, row_count or self.shape[0], self.threads)
        return replace(self, storage=storage, stats=storage.compute_stats(self.threads))

    def load(
        self, data_scale: float = 1, single_precision: bool = False, layout: _core.Layout | None = None
    ) -> _core.Data:
        """The data divided by `data_scale`, on the CPU back end. By default the values decide the layout."""
        return self.storage.load(self._select_layout(data_scale, layout), single_precision, self.threads)

    def load_for_fit(self, data_scale: float, single_precision: bool) -> _core.Data:
        """Like `load`, on the back end that `resource` selects."""
        load = self.storage.load_on_gpu if self.resource == "gpu" else self.storage.load_for_fit
        return load(self._select_layout(data_scale, None), single_precision, self.threads)

    def _select_layout(self, data_scale: float, layout: _core.Layout | None) -> _core.LayoutOptions:
        entry_count = self.shape[0] * self.shape[1]
        return _core.select_layout(entry_count, self.fitted_stats, self.zeros, data_scale, layout)

    def iter_panels(self, axis: _core.Axis | None = None) -> Iterator[Panel]:
        return self.storage.iter_panels(axis, self.threads)

    def map[T](self, function: Callable[[Panel], T], axis: _core.Axis | None = None) -> Iterator[T]:
        """Applies `function` to each panel along `axis`. It may run in another process."""
        return self.storage.map(function, axis, self.threads)

    def iter_nonzeros(self) -> Iterator[Entries]:
        """The rows, columns and values of the observed non-zeros, a chunk at a time."""
        return chain.from_iterable(panel.iter_nonzeros() for panel in self.iter_panels())

    def describe_first_invalid(self, is_invalid: Callable[[Floats], NDArray[np.bool_]]) -> str:
        """The value and position of the first invalid non-zero, for an error message."""
        for rows, columns, values in self.iter_nonzeros():
            for position in np.flatnonzero(is_invalid(values))[:1]:
                row, column = (
                    repr(names[index]) if names else index
                    for names, index in zip(self.names, (rows[position], columns[position]), strict=True)
                )
                return f"{values[position]:g} at row {row}, column {column}"
        raise AssertionError("stats reports an invalid value, but the data contains none")

    def require_finite(self) -> None:
        if self.stats.infinities:
            raise ValueError(
                f"the data contains Inf ({self.describe_first_invalid(np.isinf)}); "
                "mask such entries or set them to NaN"
            )


def _set_missing(entries: Any, panel: Panel) -> Any:
    entries = panel.slice_entries(entries)
    if panel.is_sparse:
        return panel.matrix + entries.asformat(panel.matrix.format).astype(panel.matrix.dtype) * np.nan
    matrix = panel.matrix.copy()
    matrix[entries.nonzero()] = np.nan
    return matrix


def _select_stored(entries: Any, panel: Panel) -> Any:
    """A sparse matrix that stores these entries, zeros included, and no others."""
    selected = sparse.csc_array(panel.slice_entries(entries), dtype=np.float64)
    selected.sum_duplicates()
    if selected.nnz:
        columns = np.repeat(np.arange(panel.shape[1]), np.diff(selected.indptr))
        selected.data = np.asarray(panel.matrix[selected.indices, columns], dtype=np.float64)
    return selected
