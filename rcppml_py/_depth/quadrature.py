"""Replaces a sum over cells by a sum over a few weighted log depths.

A zero's term is analytic in the log depth within pi / slope of the real line. So on a panel no wider than
6 / slope, a 16-point Gauss rule for the panel's cells gives their sum to about 1e-13. Its weights are
positive, which keeps the likelihood concave in the coefficients.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rcppml_py._utils.types import Floats

_NODE_COUNT = 16
_SLOPE_TIMES_WIDTH = 6.0
_MAX_PANEL_WIDTH = 3.5  # so that the coarsest rule is accurate for typical slopes
_SUBDIVISIONS = 64, 16, 4, 1  # of the coarsest panels; each rule is derived from the previous one


class Points(NamedTuple):
    """Sorted by group, and then by log depth."""

    group: NDArray[np.intp]
    log_depth: Floats
    weight: Floats


def find_run_starts(*keys: NDArray[Any]) -> NDArray[np.intp]:
    """Returns the indices at which any key changes."""
    return np.flatnonzero(np.r_[True, np.any([key[1:] != key[:-1] for key in keys], axis=0)])


def generate_rules(group: NDArray[np.intp], log_depth: Floats) -> Iterator[tuple[Points, float]]:
    """Yields rules of decreasing size, each with its maximum slope. The first is exact."""
    points = _merge_duplicates(Points(group, log_depth, np.ones(len(group))))
    yield points, np.inf
    lower, span = log_depth.min(), np.ptp(log_depth) * (1 + 1e-9) + 1e-9
    for subdivisions in _SUBDIVISIONS:
        width = span / np.ceil(span / _MAX_PANEL_WIDTH) / subdivisions
        points = _compress_panels(points, np.floor((points.log_depth - lower) / width))
        yield points, _SLOPE_TIMES_WIDTH / width


def _merge_duplicates(points: Points) -> Points:
    order = np.lexsort((points.log_depth, points.group))
    group, log_depth, weight = points.group[order], points.log_depth[order], points.weight[order]
    starts = find_run_starts(group, log_depth)
    return Points(group[starts], log_depth[starts], np.add.reduceat(weight, starts))


def _compress_panels(points: Points, panel: Floats) -> Points:
    starts = find_run_starts(points.group, panel)
    sizes = np.diff(starts, append=len(panel))
    is_large = sizes > _NODE_COUNT
    if not is_large.any():
        return points
    is_replaced = np.repeat(is_large, sizes)
    nodes, weights = _compute_gauss_rules(
        points.log_depth[is_replaced], points.weight[is_replaced], sizes[is_large]
    )
    gauss_points = (np.repeat(points.group[starts[is_large]], _NODE_COUNT), nodes.ravel(), weights.ravel())
    columns = (np.r_[old[~is_replaced], new] for old, new in zip(points, gauss_points, strict=True))
    return _merge_duplicates(Points._make(columns))


def _compute_gauss_rules(x: Floats, weight: Floats, sizes: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """Returns each panel's Golub-Welsch nodes and weights, by Lanczos steps on all panels at once."""
    starts = np.cumsum(sizes) - sizes
    lower, upper, mass = x[starts], x[starts + sizes - 1], np.add.reduceat(weight, starts)
    x = (x - np.repeat(lower, sizes)) / np.repeat(upper - lower, sizes)
    jacobi = np.zeros((len(sizes), _NODE_COUNT + 1, _NODE_COUNT))
    vector, previous = np.sqrt(weight / np.repeat(mass, sizes)), np.zeros(len(x))
    for step in range(_NODE_COUNT):
        residual = x * vector - previous
        jacobi[:, step, step] = np.add.reduceat(residual * vector, starts)
        residual -= np.repeat(jacobi[:, step, step], sizes) * vector
        jacobi[:, step + 1, step] = np.sqrt(np.add.reduceat(residual * residual, starts))
        norm = np.repeat(jacobi[:, step + 1, step], sizes)
        vector, previous = residual / np.maximum(norm, 1e-100), norm * vector
    nodes, vectors = np.linalg.eigh(jacobi[:, :_NODE_COUNT], "L")
    nodes = lower[:, None] + np.clip(nodes, 0, 1) * (upper - lower)[:, None]
    return nodes, mass[:, None] * vectors[:, 0] ** 2
