"""R's `simulateNMF`."""

from dataclasses import dataclass

import numpy as np

from rcppml_py._utils.memory import require_memory
from rcppml_py._utils.random import create_r_stream, draw_r_normals, parse_seed
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import Floats
from rcppml_py._utils.validation import check_integer, check_number


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Result):
    A: Floats
    w: Floats
    h: Floats


def simulateNMF(
    nrow: int, ncol: int, k: int, noise: float = 0.5, dropout: float = 0, seed: int | None = None
) -> Simulation:
    """Simulate a dense matrix of k blocks, with the same values as R for the same seed.

    Args:
        nrow, ncol, k: The shape, and the number of blocks.
        noise: The standard deviation of Gaussian noise, as a multiple of the mean entry.
        dropout: The probability that an entry is set to 0.
        seed: As for R's ``set.seed``.
    """
    nrow, ncol, k = check_integer("nrow", nrow, 1), check_integer("ncol", ncol, 1), check_integer("k", k, 1)
    if k > min(nrow, ncol):
        raise ValueError(f"k = {k} blocks do not fit a {nrow} x {ncol} matrix")
    require_memory(8 * (nrow * ncol + k * (nrow + ncol)), f"a dense {nrow} x {ncol} matrix with k={k}")
    noise, keep_probability = check_number("noise", noise, 0), 1 - check_number("dropout", dropout, 0, 1)
    stream = create_r_stream(parse_seed("seed", seed))
    factors = []
    for size, order in ((nrow, "F"), (ncol, "C")):
        factor, indices = np.zeros((size, k)), np.arange(size)
        block_indices = np.minimum(indices // (size // k), k - 1)
        factor[indices, block_indices] = np.abs(1 + 0.3 * draw_r_normals(stream, size))
        factor += np.abs(0.05 * draw_r_normals(stream, size * k)).reshape((size, k), order=order)  # type: ignore[call-overload]
        factors.append(factor / factor.sum(axis=0))
    matrix = factors[0] @ factors[1].T
    if noise:
        normals = draw_r_normals(stream, matrix.size).reshape(ncol, nrow).T
        matrix = np.maximum(0, matrix + noise * matrix.mean() * normals)
    if keep_probability < 1:
        uniforms = stream.draw_uniforms(matrix.size).reshape(ncol, nrow).T
        matrix *= uniforms < keep_probability if keep_probability > 0.5 else uniforms >= 1 - keep_probability
    return Simulation(matrix, factors[0], factors[1].T)
