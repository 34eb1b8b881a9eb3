"""Helpers common to `bipartition` and `dclust`."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rcppml_py import _core
from rcppml_py._arrays.convert import ValidatedMatrix
from rcppml_py._arrays.labels import Labels, get_axis_labels, require_same_order
from rcppml_py._arrays.named import AxisValues
from rcppml_py._clustering.strategy import ClusteringStrategy
from rcppml_py._utils.random import draw_splitmix_uniforms, parse_seed
from rcppml_py._utils.types import Floats, Names
from rcppml_py._utils.validation import check_flag, check_fraction, check_integer


def create_splitter(
    data: ValidatedMatrix,
    strategy: ClusteringStrategy,
    tol: float,
    maxit: int,
    nonneg: bool,
    seed: int | None,
    threads: int,
) -> _core.clustering.Splitter:
    options = (check_fraction("tol", tol), check_integer("maxit", maxit, 1), check_flag("nonneg", nonneg))
    if (stats := data.view.stats).missing_count or stats.infinities:
        raise ValueError(
            f"data contains {stats.missing_count} NaN and {stats.infinities} Inf, but must be finite; "
            "impute them, or cluster the h of an nmf fit that masks them"
        )
    start = draw_splitmix_uniforms(0 if seed is None else parse_seed("seed", seed), 2 * data.matrix.shape[0])
    return _core.clustering.Splitter(data.view, strategy.splits, start, *options, threads)


def resolve_sample_indices(samples: ArrayLike, column_count: int, names: Labels) -> NDArray[np.intp]:
    selector = np.atleast_1d(sorted(samples) if isinstance(samples, set) else samples)
    if selector.dtype == object and selector.ndim == 1:  # may contain numbers or booleans
        selector = pd.Series(selector).infer_objects().to_numpy()
    if selector.ndim != 1 or (selector.dtype == bool and len(selector) != column_count):
        raise ValueError(
            f"samples must be a list of columns, or True or False for each of the {column_count} columns"
        )
    if selector.dtype == bool:
        require_same_order("samples", get_axis_labels(samples), names)
        selector = np.flatnonzero(selector)
    if not len(selector):
        raise ValueError("samples selects no column")
    if selector.dtype.kind not in "iuf":
        if names is None or len(set(names)) < column_count:
            raise ValueError("samples can select by name only if the columns have unique names")
        indices = pd.Index(names).get_indexer(pd.Index(selector))
        if (indices < 0).any():
            raise ValueError(
                f"samples contains {selector.tolist()[indices.argmin()]!r}, which names no column"
            )
        return indices
    is_invalid = ~((selector >= 0) & (selector < column_count) & (selector == np.floor(selector)))
    if is_invalid.any():
        raise ValueError(
            f"samples must be column indices from 0 to {column_count - 1}, not {selector[is_invalid][0]}"
        )
    return selector.astype(np.intp)


def attach_center_index(centers: Floats, names: Names) -> list[AxisValues]:
    index = None if names is None else pd.Index(names)  # built once, because construction is slow
    return [center if index is None else pd.Series(center, index, copy=False) for center in centers]
