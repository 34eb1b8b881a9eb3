"""Simulates counts with known factors, dispersion and dropout."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from rcppml_py._utils.memory import require_memory
from rcppml_py._utils.random import parse_seed
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import Floats
from rcppml_py._utils.validation import check_choice, check_integer, check_positive

_BLOCK_ENTRIES = 1 << 20


@dataclass(frozen=True, eq=False, repr=False)
class CountSimulation(Result):
    """Sparse counts `A` whose mean, before dropout, is ``w @ diag(d) @ h``."""

    A: Any
    w: Floats
    d: Floats
    h: Floats


def simulate_counts(
    nrow: int,
    ncol: int,
    k: int,
    *,
    mean: float = 1,
    loss: Literal["poisson", "gp", "nb"] = "nb",
    theta: ArrayLike | None = None,
    dispersion: Literal["per_row", "per_col"] = "per_row",
    dropout: ArrayLike = 0,
    zi: Literal["row", "col"] = "row",
    seed: int | None = None,
) -> CountSimulation:
    """Simulate counts from gamma-distributed factors, with log-normal row and column scales.

    Args:
        nrow, ncol, k: The shape and the rank.
        mean: The mean count, before dropout.
        loss, theta: The family, with nb's size or gp's theta. Without `theta` the counts are Poisson.
        dispersion: The axis of `theta`, if it is a vector.
        dropout, zi: The probability that a count is set to 0, and its axis if it is a vector.
        seed: For NumPy's generator.
    """
    nrow, ncol, k = check_integer("nrow", nrow, 1), check_integer("ncol", ncol, 1), check_integer("k", k, 1)
    require_memory(16 * k * (nrow + ncol), f"simulating a {nrow} x {ncol} matrix with k={k}")
    min_theta = 1e-12 if check_choice("loss", loss, ("poisson", "gp", "nb")) == "nb" else 0
    shape, thetas = (nrow, ncol), None
    is_per_row = check_choice("dispersion", dispersion, ("per_row", "per_col")) == "per_row"
    if theta is not None and loss == "poisson":
        raise ValueError('theta needs loss="gp" or "nb"')
    if theta is not None:
        thetas = _broadcast_parameter("theta", theta, shape, is_per_row, min_theta, 1e15)
    is_per_row = check_choice("zi", zi, ("row", "col")) == "row"
    dropouts = _broadcast_parameter("dropout", dropout, shape, is_per_row, 0, 1)
    rng = np.random.default_rng(parse_seed("seed", seed) % 2**32)
    w, ht = (
        rng.gamma(1, size=(size, k)) * rng.lognormal(0, sigma, (size, 1))
        for size, sigma in ((nrow, 0.5), (ncol, 0.3))
    )
    d = w.sum(axis=0) * ht.sum(axis=0)
    w, h = w / w.sum(axis=0), (ht / ht.sum(axis=0)).T
    d = d / d.sum() * check_positive("mean", mean) * nrow * ncol
    blocks, step = [], max(1, _BLOCK_ENTRIES // nrow)
    for columns in (slice(start, start + step) for start in range(0, ncol, step)):
        block_thetas = None if thetas is None else thetas[:, columns]
        counts = _draw_counts(rng, w * d @ h[:, columns], loss, block_thetas)
        is_retained = rng.random(counts.shape) >= dropouts[:, columns]
        blocks.append(sparse.csc_array(counts * is_retained, dtype=np.float64))
    return CountSimulation(sparse.hstack(blocks, format="csc"), w, d, h)


def _broadcast_parameter(
    name: str, values: ArrayLike, shape: tuple[int, int], is_per_row: bool, min_value: float, max_value: float
) -> Floats:
    """Validate a scalar or a per-row or per-column vector, and broadcast it to `shape`."""
    vector, length = np.asarray(values, dtype=np.float64), shape[not is_per_row]
    if vector.shape not in ((), (length,)) or not np.all((vector >= min_value) & (vector <= max_value)):
        raise ValueError(f"{name} must be 1 or {length} values in [{min_value:g}, {max_value:g}]: {vector}")
    return np.broadcast_to(vector.reshape((-1, 1) if is_per_row else (1, -1)), shape)


def _draw_counts(rng: np.random.Generator, mu: Floats, loss: str, theta: Floats | None) -> Any:
    if theta is None or loss == "nb":
        return rng.poisson(mu if theta is None else mu * rng.gamma(theta, 1 / theta))
    # A generalized Poisson count is the total progeny of a Poisson branching process.
    generation = total = rng.poisson(mu / (1 + theta))
    while generation.any():
        generation = rng.poisson(generation * (theta / (1 + theta)))
        total = total + generation
    return total
