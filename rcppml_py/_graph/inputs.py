"""An input of a graph: its data and loss, and their copies on the back end."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from rcppml_py import _core
from rcppml_py._arrays.pairing import LabelPairing
from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._core.cuda import import_cuda
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask, pair_mask_argument
from rcppml_py._data.storage.base import Panel
from rcppml_py._data.storage.device import DeviceStorage
from rcppml_py._data.storage.disk import DiskStorage
from rcppml_py._fitting.losses import ScaledLoss
from rcppml_py._graph.arguments import LOSS_KEYWORDS, select_keywords
from rcppml_py._graph.samples import Indices
from rcppml_py._nmf import core_options
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.quasi_likelihood import estimate_count_scale
from rcppml_py._nmf.strategy import apply_fit_mask
from rcppml_py._utils.types import Floats, MatrixLike, Resource
from rcppml_py._utils.validation import check_flag

_COUNT_SCALE_RANK = 5


def open_input(data: MatrixLike, arguments: Mapping[str, Any], threads: int, resource: Resource) -> Dataset:
    """The data with its mask applied."""
    streaming, panel_cols = arguments.get("streaming", "auto"), arguments.get("panel_cols", 0)
    dataset = Dataset.from_matrix(data, threads, "data", streaming, panel_cols, resource)
    mask = Mask.parse(
        pair_mask_argument(arguments.get("mask"), dataset.labels, LabelPairing()), dataset.shape, threads
    )
    if any(check_flag(name, arguments.get(name, False)) for name in ("mask_zeros", "sparse")):
        mask = replace(mask, zeros=True)
    return apply_fit_mask(dataset, mask)


def compute_row_sds(data: Dataset) -> Floats:
    """Over the observed entries. A constant row has an sd of 1, as in `svd`."""
    loss = ScaledLoss.from_deviance("mse", 0, data)
    counts, _, totals, squares = loss.build_objective(data).get_moments(ROWS).T
    deviations = squares - totals**2 / np.maximum(counts, 1)
    sds = np.sqrt(np.maximum(deviations, 0) / np.maximum(counts, 1)) * loss.data_scale
    return np.asarray(np.where(deviations > 1e-12 * squares, sds, 1))


def divide_rows(data: Dataset, divisors: Floats) -> Dataset:
    return data.map_panels(lambda panel: sparse.diags_array(1 / divisors) @ panel.matrix)


def select_input_loss(data: Dataset, arguments: Mapping[str, Any]) -> tuple[NMFOptions, ScaledLoss]:
    options = NMFOptions.from_arguments(1, **select_keywords(arguments, LOSS_KEYWORDS))
    if options.zi == "col":
        raise NotImplementedError('zi="col" is not implemented in a graph of several nodes; zi="row" is')
    core_options.check_combination(data, options)
    needs_count_scale = core_options.needs_count_scale(data, options)
    core_options.warn_if_counts_unsupported(data, options, needs_count_scale)
    rank = max(min(_COUNT_SCALE_RANK, min(data.shape) // 4), 1)
    loss = core_options.select_scaled_loss(
        data, options, estimate_count_scale(data, rank, None) if needs_count_scale else None
    )
    dispersion = options.dispersion.with_data_bounds(data.stats, bool(options.huber_delta))
    return replace(options, dispersion=dispersion), loss


def create_backend(threads: int, resource: Resource) -> _core.Backend:
    backend: _core.Backend = (
        import_cuda().create_backend(threads=threads) if resource == "gpu" else _core.CpuBackend(threads)
    )
    return backend


@dataclass(frozen=True)
class GraphInput:
    """An input on a back end, in blocks of samples within which the multiplicative covariates are equal."""

    data: Dataset
    options: NMFOptions  # of its loss
    loss: ScaledLoss
    blocks: tuple[tuple[_core.Data, Indices], ...]  # each with its samples
    sample_count: int  # of the graph
    weight: float = 1
    noise_variance: float = 1
    has_sample_scale: bool = False
    holdout: _core.Holdout | None = None  # the training part
    test_holdout: _core.Holdout | None = None
    row_sds: Floats | None = None  # that the data has been divided by

    @classmethod
    def load(
        cls,
        data: Dataset,
        options: NMFOptions,
        loss: ScaledLoss,
        backend: _core.Backend,
        samples: Indices,
        levels: Indices,
    ) -> Self:
        """`samples` has the sample of each column, and `levels` the block of each of the graph's samples."""
        is_single_precision = core_options.uses_single_precision(data, options, loss)
        blocks = []
        for level in np.unique(levels[samples]):
            columns = np.flatnonzero(levels[samples] == level)
            block = _select_columns(data, columns)
            if isinstance(block.storage, Panel):
                layout = _core.select_layout(
                    math.prod(block.shape), block.stats, block.zeros, loss.data_scale, None
                )
                loaded = backend.load(block.storage.view, layout, is_single_precision)
            else:
                loaded = block.load_for_fit(loss.data_scale, is_single_precision)
            blocks.append((loaded, samples[columns]))
        return cls(data, options, loss, tuple(blocks), len(levels))

    @property
    def row_count(self) -> int:
        return self.data.shape[0]

    @property
    def is_additive(self) -> bool:
        """Whether covariates are added to the mean. Otherwise they multiply it."""
        return self.options.traits.is_signed

    @property
    def loss_unit(self) -> float:
        """The input's loss for each unit of the back end's, before `weight`."""
        return self.loss.loss_scale / self.noise_variance

    def map_blocks(self) -> _core.MappedData:
        """The input with a column for each of the graph's samples."""
        all_samples = np.arange(self.sample_count)
        blocks = [
            _core.ColumnBlock(
                data, np.empty(0) if np.array_equal(samples, all_samples) else samples.astype(float)
            )
            for data, samples in self.blocks
        ]
        return _core.MappedData(blocks, self.sample_count)

    def build_objective(self, data: _core.Data | None = None) -> _core.Objective:
        """On the training entries."""
        return _core.Objective(data or self.map_blocks(), self.loss.build_core_loss(holdout=self.holdout))

    def compute_row_moments(self) -> tuple[Floats, Floats]:
        """The mean and the mean square of each row, in the units of the data."""
        counts, _, totals, squares = self.build_objective().get_moments(ROWS).T
        counts, scale = np.maximum(counts, 1), self.loss.data_scale
        return totals / counts * scale, squares / counts * scale**2


def _select_columns(data: Dataset, columns: Indices) -> Dataset:
    """In memory or on disk, as the data is. Data on a cluster is written to disk."""
    storage, threads = data.storage, data.threads
    if isinstance(storage, DeviceStorage):
        storage = storage.to_memory(data.stats.stored, threads)
    if len(columns) == data.shape[1] and isinstance(storage, Panel | DiskStorage):
        return replace(data, storage=storage)

    def iter_blocks() -> Iterator[Any]:
        for panel in data.iter_panels(COLUMNS):
            first, end = np.searchsorted(columns, [panel.offset[1], panel.offset[1] + panel.shape[1]])
            if end > first:
                yield Panel(panel.matrix[:, columns[first:end] - panel.offset[1]], threads).matrix

    if isinstance(storage, Panel):
        storage = Panel(storage.matrix[:, columns], threads)
    else:
        shape = data.shape[0], len(columns)
        storage = DiskStorage.from_blocks(iter_blocks(), COLUMNS, shape, data.is_sparse, 0, threads)
    return replace(data, storage=storage, stats=storage.compute_stats(threads), names=(data.names[0], None))
