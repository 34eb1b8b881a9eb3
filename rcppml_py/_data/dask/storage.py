"""A matrix as panels on the workers of a Dask cluster. Dask schedules tasks and recomputes lost ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import dask
import numpy as np
from distributed import Client

from rcppml_py import _core
from rcppml_py._core import COLUMNS, get_other_axis
from rcppml_py._data.dask.partition import Panels, PartitionedArray
from rcppml_py._data.dask.session import Session
from rcppml_py._data.dask.shards import ShardGroup
from rcppml_py._data.storage.base import Panel, PanelTransform, Storage


@dataclass(frozen=True)
class DaskStorage(Storage):
    shape: tuple[int, int]
    is_sparse: bool
    partitioned: PartitionedArray
    is_transposed: bool = False  # relative to the array on the workers
    # By axis and is_transposed. Copies share it, so that the workers' layouts serve later calls.
    shard_groups: dict[tuple[_core.Axis, bool], ShardGroup] = field(default_factory=dict, repr=False)

    @classmethod
    def from_array(cls, client: Client, array: Any, panel_cols: int) -> Self:
        partitioned = PartitionedArray(client, array, panel_cols)
        return cls(array.shape, partitioned.is_sparse, partitioned)

    def get_panels(self, axis: _core.Axis) -> Panels:
        return self.partitioned.get_panels(get_other_axis(axis) if self.is_transposed else axis)

    def _submit(self, function: Callable[[Panel], Any], axis: _core.Axis) -> list[Any]:
        """Futures of `function` on each panel."""
        client, panels = self.partitioned.client, self.get_panels(axis)
        task = partial(_call_on_panel, axis=axis, is_transposed=self.is_transposed, threads=panels.threads)
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
            # Each worker fetches this once. Unlike scattered data, it survives the loss of a worker.
            shared = client.submit(_OpaqueValue(function).get_value, pure=False)
        arguments = [shared] * len(panels.futures), panels.futures, panels.bounds[:-1]
        return list(client.map(task, *arguments, key="rcppml", pure=False))

    def map[T](self, function: Callable[[Panel], T], axis: _core.Axis | None, threads: int) -> Iterator[T]:
        futures = self._submit(function, COLUMNS if axis is None else axis)
        results: list[T] = self.partitioned.client.gather(futures)
        return iter(results)

    def iter_panels(self, axis: _core.Axis | None, threads: int) -> Iterator[Panel]:
        axis = COLUMNS if axis is None else axis
        panels = self.get_panels(axis)
        for future, offset in zip(panels.futures, panels.bounds, strict=False):
            yield Panel.from_offset(
                axis, offset, future.result().T if self.is_transposed else future.result(), threads
            )

    def map_panels(self, transform: PanelTransform, row_count: int, threads: int) -> Self:
        from dask import array

        widths = np.diff(self.get_panels(COLUMNS).bounds).tolist()
        blocks = [
            array.from_delayed(future, (row_count, width), float)
            for future, width in zip(self._submit(transform, COLUMNS), widths, strict=True)
        ]
        result = self.from_array(
            self.partitioned.client, array.concatenate(blocks, axis=1), self.partitioned.panel_cols
        )
        return replace(result, is_sparse=self.is_sparse)

    def transposed(self, threads: int) -> Self:
        return replace(self, shape=self.shape[::-1], is_transposed=not self.is_transposed)

    def load(self, layout_options: _core.LayoutOptions, single_precision: bool, threads: int) -> _core.Data:
        return self._connect(layout_options, single_precision, threads, has_resident_arrays=False)

    def load_for_fit(
        self, layout_options: _core.LayoutOptions, single_precision: bool, threads: int
    ) -> _core.Data:
        return self._connect(layout_options, single_precision, threads, has_resident_arrays=True)

    def _connect(
        self,
        layout_options: _core.LayoutOptions,
        single_precision: bool,
        threads: int,
        has_resident_arrays: bool,
    ) -> _core.Data:
        host, row_count = _core.CpuBackend(threads), self.shape[0]
        return _core.connect_shards(
            host, row_count, self._open_session, layout_options, single_precision, has_resident_arrays
        )

    def _open_session(self, axis: _core.Axis) -> Session:
        group = ShardGroup(self.partitioned.client, self.get_panels(axis), axis, self.is_transposed)
        return Session(self.shard_groups.setdefault((axis, self.is_transposed), group))


@dataclass(frozen=True)
class _OpaqueValue:
    """Keeps Dask from interpreting a value as a task graph."""

    value: Any

    def get_value(self) -> Any:
        return self.value


# This runs on the workers.
def _call_on_panel[T](
    function: Callable[[Panel], T],
    matrix: Any,
    offset: int,
    axis: _core.Axis,
    is_transposed: bool,
    threads: int,
) -> T:
    return function(Panel.from_offset(axis, offset, matrix.T if is_transposed else matrix, threads))
